package bundle

import (
	"bytes"
	"regexp"
	"strings"
	"sync"

	"neuralis/internal/bundler"
)

// AuthorsText is Text with spaces in place of the dependencies, the dispatcher and esbuild's helpers, so that its
// offsets suit PlaceOf. The entry's calls, which register the handlers, stay. It needs no source map.
func (p *Program) AuthorsText() []byte {
	text := bytes.Repeat([]byte(" "), len(p.text))
	copy(text, p.text[:bytes.IndexByte(p.text, '\n')+1]) // the first line opens the bundle's scope
	for _, file := range p.sections() {
		if file.isAuthors {
			copy(text[file.start:], p.text[file.start:file.end])
		}
	}
	return text
}

// A section is one file's code in the bundle. The entry counts as the author's.
type section struct {
	start, end int
	isAuthors  bool
}

func (p *Program) sections() []section {
	// esbuild writes an empty line and the file's name before each file's code.
	const mark = "\n\n// "
	var sections []section
	for current := (section{}); ; {
		next := bytes.Index(p.text[current.start:], []byte(mark))
		if next < 0 {
			current.end = len(p.text)
			return append(sections, current)
		}
		current.end = current.start + next + len("\n\n")
		sections = append(sections, current)
		name, _, _ := bytes.Cut(p.text[current.end+len("// "):], []byte("\n"))
		current = section{start: current.end, isAuthors: p.keepsCodeAfter(string(name), current.isAuthors)}
	}
}

// keepsCodeAfter returns current for a comment that names no file, such as a line of a template literal.
func (p *Program) keepsCodeAfter(comment string, current bool) bool {
	withoutQuery, _, _ := strings.Cut(comment, "?")
	switch {
	case comment == entryName:
		return true
	case isOwnFile(comment), bundler.IsDependency(comment):
		return false
	}
	return current || bundler.IsOutside(comment) || p.Hashes[comment] != "" || p.Hashes[withoutQuery] != ""
}

// topLevelBindings matches what a declaration binds. esbuild starts each top-level one at the margin.
var topLevelBindings = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(?:async )?function\*? [\w$]+|var (?:[{[]\n(?: .*\n)*|[{[].*[}\]] =|[\w$, ]+))`)
})

// Declares reports whether a file, perhaps a dependency's, declares name at the top level of the bundle.
// If so, no code uses the global of that name: esbuild would have renamed the declaration.
func (p *Program) Declares(name string) bool {
	bound := regexp.MustCompile(`[ [](?:\.\.\.)?` + regexp.QuoteMeta(name) + `(?:[^\w$:]|$)`)
	offset := 0
	for line := range bytes.Lines(p.text) {
		if line[0] != ' ' && bound.Match(topLevelBindings().Find(p.text[offset:])) {
			return true
		}
		offset += len(line)
	}
	return false
}
