package bundle

import (
	"bytes"
	"path"
	"path/filepath"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"neuralis/internal/bundler"
	"neuralis/internal/document"
	"neuralis/internal/jsast"
	"neuralis/internal/vfs"
)

// The depths of a bundle's tokens: its own statements, and the method in `var a = __commonJS({ "a.js"(exports) { … } })`.
const (
	topDepth     = 2
	wrapperDepth = topDepth + 2
)

// A layout is a bundle with the offsets of its parts. They come from its tokens, so no string or template can fake one.
type layout struct {
	text     []byte
	lines    int
	sections []section // the first has esbuild's helpers; together they are the body of the bundle's function
	regExps  []int     // each literal, and each `new RegExp`
}

// A section is whole statements of one file.
type section struct {
	name       string
	start, end int
	// The method in which esbuild wraps a file that loads on demand: its quoted name, the end of that, and its own end.
	label, labelEnd, wrapperEnd int
	isCommonJS                  bool
}

// commentEscapes are what esbuild does to a file's name in a comment.
var commentEscapes = strings.NewReplacer("\r", `\r`, "\n", `\n`, "\u2028", `\u2028`, "\u2029", `\u2029`)

// newLayout reads esbuild's output, and renames each file in its comment and in its label. No code moves to another line.
func newLayout(output []byte, rename func(string) string) layout {
	l := layout{text: make([]byte, 0, len(output)), sections: []section{{start: len(scopeStart)}}}
	copied := 0
	offset := func(inOutput int) int { return len(l.text) + inOutput - copied }
	replace := func(start, end int, text string) {
		l.text, copied = append(append(l.text, output[copied:start]...), text...), end
	}
	var name string // the current file's, as esbuild has it
	var callee jsast.Token
	file := &l.sections[0]
	for _, mark := range landmarksOf(output) {
		previous, token := mark.previous, mark.token
		for _, comment := range token.Comments {
			// Of the comments between statements, only the one that names a file follows an empty line.
			if token.Depth <= topDepth && bytes.HasSuffix(output[:comment], []byte("\n\n")) {
				line, _, _ := bytes.Cut(output[comment:], []byte("\n"))
				name, file.end = strings.TrimPrefix(string(line), "// "), offset(comment)
				l.sections = append(l.sections, section{name: rename(name), start: file.end})
				file = &l.sections[len(l.sections)-1]
				replace(comment, comment+len(line), "// "+file.name)
			}
		}
		switch {
		case token.Kind == js.RegExpToken:
			l.regExps = append(l.regExps, offset(token.Start))
		case token.Is("RegExp") && previous.Is("new"):
			l.regExps = append(l.regExps, offset(previous.Start))
		case token.Depth == topDepth && token.Is("("):
			callee = previous
		case token.Depth != wrapperDepth:
		case token.Is("}"):
			file.wrapperEnd = offset(token.End())
		// A dependency that was itself bundled has such wrappers too, with other files' names.
		case token.Is("(") && previous.Kind == js.StringToken && commentEscapes.Replace(jsast.Unquote(previous.Text)) == name:
			file.label, file.isCommonJS = offset(previous.Start), bytes.HasPrefix(callee.Text, []byte("__commonJS"))
			if file.name != name {
				replace(previous.Start, previous.End(), document.QuoteJSON(file.name))
			}
			file.labelEnd = offset(token.Start)
		}
	}
	l.text = append(l.text, output[copied:]...)
	file.end, l.lines = bytes.LastIndex(l.text, []byte(scopeEnd)), bytes.Count(l.text, []byte("\n"))
	return l
}

// portableNames returns a function that renames the files outside the package, which links lead to.
// Their relative paths would make the bundle depend on where the package lies.
func portableNames(root string) func(string) string {
	modules := bundler.RelativeName(root, vfs.RealPath(filepath.Join(root, "node_modules")))
	return func(name string) string {
		file := strings.TrimPrefix(name, "(disabled):") // esbuild's mark on a file that a "browser" field turns off
		mark := strings.TrimSuffix(name, file)
		if _, rest, ok := strings.Cut(file, ".zip/node_modules/"); ok { // Yarn's cache, wherever it is
			return mark + "node_modules/" + rest
		} else if !bundler.IsOutside(file) {
			return name
		} else if rest, ok := strings.CutPrefix(file, modules+"/"); ok {
			return mark + "node_modules/" + rest
		} else if _, rest, ok := strings.Cut(file, "/node_modules/"); ok {
			return mark + "node_modules/" + rest
		}
		return mark + "../" + path.Base(file)
	}
}
