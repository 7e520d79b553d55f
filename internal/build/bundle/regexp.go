package bundle

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"neuralis/internal/bundler"
	"neuralis/internal/compiler"
	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/jsast"
)

// A refusedRegExp is a literal in the bundle that a host cannot run.
type refusedRegExp struct {
	offset           int
	pattern, refusal string
	// isCall is true for `new RegExp("…", "v")`, which is how esbuild writes a literal with the flag d or v.
	isCall bool
}

// reportRegExps adds a finding for each literal that a host cannot run. The runtime layer refuses the other patterns.
func (p *Program) reportRegExps() {
	suspects := slices.Concat(suspectLiterals(p.text), suspectCalls(p.text))
	if len(suspects) == 0 {
		return
	}
	literals := literalOffsets(p.text)
	reporter := bundler.NewReporter(p.files, p.dir)
	for _, suspect := range suspects {
		if !suspect.isCall && !literals[suspect.offset] {
			continue
		}
		before := p.text[:suspect.offset]
		frame := compiler.Frame{Line: bytes.Count(before, []byte("\n")) + 1, Column: len(before) - bytes.LastIndexByte(before, '\n')}
		origin, _ := p.originOf(frame)
		// A call that someone wrote may be a test for the feature, inside a try.
		if suspect.isCall && !strings.Contains(reporter.Source(origin.File).Text, "/"+suspect.pattern+"/") {
			continue
		}
		culprit, ok := p.Blame([]compiler.Frame{frame})
		if !ok {
			culprit.Place = diag.InFile(p.dir)
		}
		refusal := diag.Printable(suspect.refusal)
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

// suspectLiterals judges the text between each slash and the next as a pattern, so that a sound bundle needs no parse.
func suspectLiterals(text []byte) (suspects []refusedRegExp) {
	for start := 0; ; start++ {
		next := bytes.IndexByte(text[start:], '/')
		if next < 0 {
			return suspects
		}
		start += next
		pattern, closed := patternAt(text[start+1:])
		if !closed || !bytes.Contains(pattern, []byte("(")) && !bytes.Contains(pattern, []byte("{")) {
			continue
		}
		if refusal := patternRefusal(string(pattern), flagsAt(text[start+len(pattern)+2:])); refusal != "" {
			suspects = append(suspects, refusedRegExp{offset: start, pattern: string(pattern), refusal: refusal})
		}
	}
}

// maxLiteralLength bounds the work for each slash in a long line of data.
const maxLiteralLength = 1 << 16

// patternAt returns the text up to the slash that would end a literal.
func patternAt(text []byte) (pattern []byte, closed bool) {
	inClass := false
	for at := 0; at < min(len(text), maxLiteralLength) && text[at] != '\n'; at++ {
		switch text[at] {
		case '\\':
			at++
		case '[', ']':
			inClass = text[at] == '['
		case '/':
			if !inClass {
				return text[:at], true
			}
		}
	}
	return nil, false
}

func flagsAt(text []byte) string {
	return string(text[:len(text)-len(bytes.TrimLeft(text, "dgimsuvy"))])
}

func suspectCalls(text []byte) (suspects []refusedRegExp) {
	const call = "new RegExp("
	for start := 0; ; start += len(call) {
		next := bytes.Index(text[start:], []byte(call))
		if next < 0 {
			return suspects
		}
		start += next
		pattern, rest := stringAt(text[start+len(call):])
		flags, _ := stringAt(bytes.TrimPrefix(rest, []byte(", ")))
		if refusal := patternRefusal(pattern, flags); refusal != "" {
			suspects = append(suspects, refusedRegExp{offset: start, pattern: pattern, refusal: refusal, isCall: true})
		}
	}
}

// stringAt reads the string literal that text starts with, if any. In a pattern, esbuild escapes only quotes and backslashes.
func stringAt(text []byte) (value string, rest []byte) {
	if len(text) == 0 || strings.IndexByte("\"'`", text[0]) < 0 {
		return "", nil
	}
	var plain []byte
	for at := 1; at < len(text)-1; at++ {
		switch text[at] {
		case text[0]:
			return string(plain), text[at+1:]
		case '\\':
			at++
		}
		plain = append(plain, text[at])
	}
	return "", nil
}

// literalOffsets returns where the script's regular expressions start.
func literalOffsets(text []byte) map[int]bool {
	script, err := jsast.Parse(text)
	if err != nil {
		return nil // the compiler reports it
	}
	finder := literalFinder{script, map[int]bool{}}
	js.Walk(finder, script.Tree)
	return finder.offsets
}

type literalFinder struct {
	script  *jsast.Script
	offsets map[int]bool
}

func (f literalFinder) Enter(node js.INode) js.IVisitor {
	if literal, ok := node.(*js.LiteralExpr); ok && literal.TokenType == js.RegExpToken {
		offset, _ := f.script.Offset(literal.Data)
		f.offsets[offset] = true
	}
	return f
}

func (literalFinder) Exit(js.INode) {}

var ruleBuildRegExp = diag.Define(diag.Rule{
	ID: "build/regexp", Basis: diag.HostSource, Validate: diag.Error, Check: diag.Error, Command: "build",
	Summary: "A regular expression has something that a host's engine cannot run",
	Explanation: "A host builds with extism-js, whose engine is older than ours. It refuses modifiers such as (?i:a), a group name that is used twice " +
		"and properties of strings such as \\p{RGI_Emoji}, and it matches some references inside loops wrongly. " +
		"The same pattern throws a SyntaxError when it is given to RegExp.",
	Failing: example.ToolSource("export default (args) => ({ content: [], isError: /^(?i:no)$/.test(args.text) });"),
	Passing: example.ToolSource("export default (args) => ({ content: [], isError: /^no$/i.test(args.text) });"),
})
