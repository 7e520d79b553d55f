// Package bundler is what every use of esbuild shares: the guest's way of resolving imports,
// esbuild's messages as findings, and its source maps.
package bundler

import (
	"cmp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/evanw/esbuild/pkg/api"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
	"neuralis/internal/vfs"
)

// A Reporter turns esbuild's messages into findings. It is not safe for concurrent use.
type Reporter struct {
	files   *vfs.Files
	dir     string
	sources map[string]*diag.Source
}

// NewReporter serves a run of esbuild whose working directory is dir.
func NewReporter(files *vfs.Files, dir string) *Reporter {
	return &Reporter{files: files.Confined(dir), dir: dir, sources: map[string]*diag.Source{}}
}

// Error converts one of esbuild's errors. A plugin may put a *diag.Rule in the message's Detail, and its hint in a note.
func (r *Reporter) Error(message api.Message) diag.Finding {
	if finding, ok := r.inWithheldFile(message); ok {
		return finding
	}
	place := r.Place(message.Location)
	if rule, ok := message.Detail.(*diag.Rule); ok {
		return rule.At(place, "%s", message.Text).WithHint("%s", advice(message))
	}
	if specifier, ok := Unresolved(message); ok {
		return RuleBuildUnresolvedImport.At(place, "cannot find %s", diag.Quote(specifier)).WithHint("%s", unresolvedHint(specifier, message))
	}
	return RuleBuildSyntax.At(place, "%s", message.Text).WithHint("%s", cmp.Or(advice(message), "correct the code at the marker"))
}

// Warning converts one of esbuild's warnings.
func (r *Reporter) Warning(message api.Message) diag.Finding {
	if finding, ok := r.inWithheldFile(message); ok {
		return finding
	}
	return RuleBuildSuspiciousCode.At(r.Place(message.Location), "%s", message.Text).
		WithHint("%s", cmp.Or(advice(message), "it builds, but probably does not do what was meant"))
}

// inWithheldFile replaces a message that could quote a file which esbuild has opened itself.
func (r *Reporter) inWithheldFile(message api.Message) (diag.Finding, bool) {
	if message.Location != nil {
		path := pathOf(r.dir, message.Location.File)
		if withheld := r.files.CheckReference(path, vfs.AsCode); withheld != nil {
			return document.Unreadable(path, withheld), true
		}
	}
	return diag.Finding{}, false
}

// Place converts a location. A message without one is about the package as a whole.
func (r *Reporter) Place(location *api.Location) diag.Place {
	if location == nil {
		return diag.InFile(r.dir)
	}
	source := r.Source(location.File)
	start, _ := source.ScriptLine(location.Line)
	if location.Line == 1 {
		start = 0 // esbuild counts the bytes of a BOM
	}
	return source.Span(start+location.Column, start+location.Column+location.Length)
}

// Source gives a file by esbuild's name for it. One that cannot be read has no text.
func (r *Reporter) Source(name string) *diag.Source {
	path := pathOf(r.dir, name)
	if r.sources[path] == nil {
		text, _ := r.files.ReadReferenced(path, maxImportSize)
		r.sources[path] = diag.NewSource(path, text)
	}
	return r.sources[path]
}

// Unresolved gives the import that a message says cannot be found.
func Unresolved(message api.Message) (specifier string, ok bool) {
	quoted, ok := strings.CutPrefix(message.Text, "Could not resolve ")
	specifier, err := strconv.Unquote(quoted)
	return specifier, ok && err == nil
}

// PackageName gives the npm package of an import such as "@scope/name/file", or "" for a path.
func PackageName(specifier string) string {
	if specifier == "" || strings.ContainsAny(specifier[:1], "./#") {
		return ""
	}
	parts := strings.SplitN(specifier, "/", 3)
	if strings.HasPrefix(specifier, "@") && len(parts) > 1 {
		return parts[0] + "/" + parts[1]
	}
	return parts[0]
}

func unresolvedHint(specifier string, message api.Message) string {
	// The other notes advise on esbuild's own options, which are not the author's to set.
	for _, note := range message.Notes {
		if note.Location != nil || strings.HasPrefix(note.Text, "Use the relative path") {
			return strings.TrimSuffix(note.Text, ":")
		}
	}
	if name := PackageName(specifier); name != "" {
		return "run `npm install` if package.json lists " + diag.Quote(name) + "; otherwise add it there first"
	}
	return "check the spelling and the letter case; the path starts at the importing file"
}

func advice(message api.Message) string {
	var sentences []string
	for _, note := range message.Notes {
		text := note.Text
		if lead, ok := strings.CutSuffix(text, ":"); ok {
			text = lead + "."
			if note.Location != nil {
				text = lead + " (" + note.Location.File + ":" + strconv.Itoa(note.Location.Line) + ")."
			}
		}
		if text != "" {
			sentences = append(sentences, text)
		}
	}
	if at := message.Location; at != nil && at.Suggestion != "" && utf8.ValidString(at.Suggestion) {
		sentences = append(sentences, "try "+diag.Quote(at.Suggestion)+" at the marker")
	}
	return strings.Join(sentences, " ")
}

var (
	RuleBuildSyntax = diag.Define(diag.Rule{
		ID: "build/syntax", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error, Command: "build",
		Summary:     "The source cannot be bundled",
		Explanation: "The code has a syntax error, or imports a name that is not exported. Types are not checked; `neuralis check --types` does that.",
		Failing:     example.ToolSource("export default () => ({ content: [ });"),
		Passing:     example.ToolSource(example.EchoHandler),
	})
	RuleBuildSuspiciousCode = diag.Define(diag.Rule{
		ID: "build/suspicious-code", Basis: diag.Advice, Validate: diag.Warning, Check: diag.Warning, Command: "build",
		Summary:     "The bundler doubts a piece of code",
		Explanation: "The code is legal, but is almost always a slip: a key written twice, or a comparison that is never true.",
		Failing:     example.ToolSource("export default () => ({ content: [], content: [] });"),
		Passing:     example.ToolSource(example.EchoHandler),
	})
	RuleBuildUnresolvedImport = diag.Define(diag.Rule{
		ID: "build/unresolved-import", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error, Command: "build",
		Summary:     "An import cannot be found",
		Explanation: "Everything that the code imports is bundled, so each file must exist and each dependency must be installed.",
		Failing:     example.ToolSource("import './setup.js';\n" + example.EchoHandler),
		Passing:     example.ToolSource("import './setup.js';\n" + example.EchoHandler).And(example.File("src/tools/setup.js", "export {};")),
	})
)
