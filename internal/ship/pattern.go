package ship

import (
	"fmt"
	"slices"
	"strings"

	"neuralis/internal/archive"
	"neuralis/internal/diag"
	"neuralis/internal/vfs"
)

// maxPatternLength is in bytes.
const maxPatternLength = 4096

// A pattern is a line of an ignore file, as npm reads it. It takes no notice of case.
type pattern struct {
	globs []vfs.Glob
	keeps bool // it starts with !
	loose bool // it has no slash but a last one, so it holds in the folders below too

	isWholeFolder bool // its last name is *
}

type patterns []pattern

// parsePatterns reads the lines of an ignore file.
func parsePatterns(lines ...string) (patterns, error) {
	var list patterns
	for _, line := range lines {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		text := strings.TrimLeft(line, "!")
		p := pattern{keeps: (len(line)-len(text))%2 == 1, isWholeFolder: text == "*" || strings.HasSuffix(text, "/*")}
		if strings.HasPrefix(text, "./") && !p.keeps {
			text = text[1:] // npm matches nothing with this, and packs what the author meant to leave out
		}
		texts, ok := vfs.ExpandBraces(text[:min(len(text), maxPatternLength)])
		if !ok || len(text) > maxPatternLength {
			return nil, archive.Refuse(archive.TooLarge, "the pattern %s is too large: the limits are %d bytes, and %d choices in braces; split it",
				diag.Quote(text), maxPatternLength, vfs.MaxAlternatives)
		}
		for _, text := range texts {
			g := vfs.NewGlob(text)
			p.globs, p.loose = append(p.globs, g), p.loose || g.IsLoose()
		}
		list = append(list, p)
	}
	return list, nil
}

// builtIn is parsePatterns for the program's own lines.
func builtIn(lines ...string) patterns {
	list, err := parsePatterns(lines...)
	if err != nil {
		panic(fmt.Sprintf("a built-in pattern: %v", err))
	}
	return list
}

// A subject is a path in the spellings that a pattern may have: with a slash before it and, for a folder, after it.
type subject struct {
	name      []string // the last name alone
	bare      [][]string
	spellings [][]string
}

func newSubject(path string, isFolder bool) subject {
	names := strings.Split("/"+strings.ToLower(path), "/")
	s := subject{name: names[len(names)-1:], bare: [][]string{names, names[1:]}}
	if s.name[0] == "" {
		s.name = names[len(names)-2 : len(names)-1]
	}
	if s.spellings = s.bare; isFolder {
		slashed := append(slices.Clip(names), "")
		s.spellings = [][]string{names, names[1:], slashed, slashed[1:]}
	}
	return s
}

// names reports whether the pattern names the subject itself.
func (p pattern) names(s subject) bool {
	return slices.ContainsFunc(p.globs, func(g vfs.Glob) bool {
		if len(g) == 1 {
			return g.Matches(s.name)
		}
		return slices.ContainsFunc(s.spellings, g.Matches)
	})
}

// matches is names, but a pattern that keeps also matches the folders on its way.
func (p pattern) matches(s subject) bool {
	isFolder := len(s.spellings) > len(s.bare)
	return p.names(s) || p.keeps && isFolder && slices.ContainsFunc(p.globs, func(g vfs.Glob) bool {
		return len(g) != 1 && slices.ContainsFunc(s.bare, g.LeadsInto)
	})
}

// match reports whether any pattern matches a path.
func (list patterns) match(path string, isFolder bool) bool {
	s := newSubject(path, isFolder)
	return slices.ContainsFunc(list, func(p pattern) bool { return p.matches(s) })
}
