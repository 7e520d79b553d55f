package bundle

import (
	"bytes"
	"slices"
	"strings"

	"neuralis/internal/bundler"
	"neuralis/internal/jsast"
)

// AuthorsCode is the bundle with spaces in place of the dependencies, the dispatcher and esbuild's helpers, so that its
// offsets suit PlaceOf. The entry's calls, which register the handlers, stay.
type AuthorsCode struct {
	Text   []byte
	Script *jsast.Script // parsed from Text
	// Refused has the files that the parser refuses, in the same form. They are not in Text. It is nil if there are none.
	Refused []byte
}

// AuthorsCode returns the code for a lint to read. Unlike Source, it is there when only uninstalled dependencies are missing.
func (p *Program) AuthorsCode() AuthorsCode { return p.authorsCode() }

func (l layout) parseAuthorsCode() AuthorsCode {
	authors := slices.DeleteFunc(slices.Clone(l.sections), func(file section) bool { return !file.isAuthors() })
	code := AuthorsCode{Text: l.only(authors)}
	var err error
	if code.Script, err = jsast.Parse(code.Text); err == nil {
		return code
	}
	refused := slices.DeleteFunc(slices.Clone(authors), func(file section) bool { return !namesIn(l.text[file.start:file.end]).Guessed })
	code.Text, code.Refused = l.only(slices.DeleteFunc(authors, func(file section) bool { return slices.Contains(refused, file) })), l.only(refused)
	code.Script, _ = jsast.Parse(code.Text) // each of these files parses
	return code
}

// only returns the text with spaces in place of all other sections.
func (l layout) only(sections []section) []byte {
	text := bytes.Repeat([]byte(" "), len(l.text))
	for _, file := range sections {
		copy(text[file.start:], l.text[file.start:file.end])
	}
	return text
}

// isAuthors is true for the entry too. It is false for what esbuild makes up, such as "(disabled):fs" and "<define:global>".
func (s section) isAuthors() bool {
	return s.name == entryName || strings.IndexAny(s.name, "(<") != 0 && s.name != "" && !isOwnFile(s.name) && !bundler.IsDependency(s.name)
}

// Declares reports whether a file, perhaps a dependency's, declares name at the top level of the bundle.
// If so, no code uses the global of that name: esbuild would have renamed the declaration.
func (p *Program) Declares(name string) bool {
	return slices.ContainsFunc(p.sections, func(file section) bool {
		code := p.text[file.start:file.end]
		return !file.isCommonJS && bytes.Contains(code, []byte(name)) && slices.Contains(namesIn(code).Declared, name)
	})
}
