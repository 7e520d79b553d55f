package bundle

import (
	"bytes"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"neuralis/internal/bundler"
	"neuralis/internal/compiler"
	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/jsast"
)

// reportRegExps adds a finding for each literal that a host cannot run. The runtime layer refuses the other patterns.
func (p *Program) reportRegExps() {
	for _, offset := range p.regExps {
		pattern, flags, isCall := regExpAt(p.text[offset:])
		if !strings.ContainsAny(pattern, "({") {
			continue
		}
		refusal := diag.Printable(patternRefusal(pattern, flags))
		if refusal == "" {
			continue
		}
		frame := FrameAt(p.text, offset)
		origin, _ := p.originOf(frame)
		// A call that someone wrote may be a test for the feature, inside a try.
		if isCall && !strings.Contains(bundler.NewReporter(p.files, p.dir).Source(origin.File).Text, "/"+pattern+"/") {
			continue
		}
		culprit, ok := p.Blame([]compiler.Frame{frame})
		if !ok {
			culprit.Place = diag.InFile(p.dir)
		}
		if culprit.Dependency == "" {
			p.Findings.Add(ruleBuildRegExp.At(culprit.Place, "a host's engine cannot run a regular expression with %s", refusal).WithHint("%s", insteadOfPattern(refusal)))
			continue
		}
		p.Findings.Add(ruleBuildRegExp.At(culprit.Place, "the dependency %s has a regular expression with %s, which a host's engine cannot run", diag.Quote(culprit.Dependency), refusal).
			WithHint("use an earlier version of it, or another package"))
	}
}

func insteadOfPattern(refusal string) string {
	switch {
	case strings.HasPrefix(refusal, "the modifiers"):
		return "put the flag on the whole pattern, or write each case, as in [Aa]"
	case strings.HasPrefix(refusal, "two groups"):
		return "give each group its own name"
	case strings.HasPrefix(refusal, "the property"):
		return `use properties of single characters, such as \p{Extended_Pictographic} or \p{Assigned}`
	case strings.HasPrefix(refusal, "a reference"):
		return "put the reference after its group, in the same alternative"
	}
	return "split it into smaller patterns"
}

// regExpAt reads the literal that code starts with, or the `new RegExp("…", "v")` that esbuild writes for one with the flag d or v.
func regExpAt(code []byte) (pattern, flags string, isCall bool) {
	line, _, _ := bytes.Cut(code, []byte("\n"))
	var arguments []string
	for token := range jsast.Tokens(line) {
		if token.Kind == js.RegExpToken && token.Start == 0 {
			end := bytes.LastIndexByte(token.Text, '/')
			return string(token.Text[1:end]), string(token.Text[end+1:]), false
		}
		if jsast.IsQuoted(token.Text) {
			arguments = append(arguments, jsast.Unquote(token.Text))
		} else if token.Start > len("new RegExp") && !token.Is(",") {
			break
		}
	}
	arguments = append(arguments, "", "")
	return arguments[0], arguments[1], true
}

var ruleBuildRegExp = diag.Define(diag.Rule{
	ID: "build/regexp", Basis: diag.HostSource, Validate: diag.Error, Check: diag.Error, Command: "build",
	Summary: "A regular expression has something that a host's engine cannot run",
	Explanation: "A host builds with extism-js, whose engine is older than ours. It refuses modifiers such as (?i:a), a group name that is used twice " +
		"and properties of strings such as \\p{RGI_Emoji}, and it matches some references inside loops wrongly. " +
		"The same pattern throws a SyntaxError when it is given to RegExp.",
	Failing: example.ToolSource("export default (args) => ({ content: [], isError: /^(?i:no)$/.test(args.text) });"),
	Passing: example.ToolSource("export default (args) => ({ content: [], isError: /^no$/i.test(args.text) });"),
})
