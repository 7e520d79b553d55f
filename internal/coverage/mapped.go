package coverage

import (
	"cmp"

	"neuralis/internal/bundler"
)

// A mapped is an outline with the places of its tokens in one source file.
type mapped struct {
	*outline
	// origins has the zero value for a token without a place of its own, such as a semicolon.
	origins []bundler.Origin
}

// newMapped outlines the code of a file, which starts at an offset of the source map's output.
func newMapped(code []byte, offset int, sourceMap bundler.SourceMap, isOfFile func(bundler.Origin) bool) mapped {
	m := mapped{outline: newOutline(code)}
	offsets := make([]int, len(m.tokens))
	for i, token := range m.tokens {
		offsets[i] = offset + token.Start
	}
	m.origins = sourceMap.AtOffsets(offsets)
	var previous bundler.Origin
	for i, origin := range m.origins {
		if origin == previous || !isOfFile(origin) {
			m.origins[i] = bundler.Origin{}
		}
		m.origins[i].File, previous = "", origin
	}
	return m
}

func compareOrigins(a, b bundler.Origin) int {
	return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
}

// firstOrigin returns the first place in a range of tokens, or the zero value.
func (m mapped) firstOrigin(first, end int) bundler.Origin {
	for _, origin := range m.origins[max(first, 0):min(end, len(m.origins))] {
		if origin.Line > 0 {
			return origin
		}
	}
	return bundler.Origin{}
}

// lastOrigin returns the last place in a range of tokens, or the zero value.
func (m mapped) lastOrigin(first, end int) bundler.Origin {
	for i := min(end, len(m.origins)) - 1; i >= max(first, 0); i-- {
		if m.origins[i].Line > 0 {
			return m.origins[i]
		}
	}
	return bundler.Origin{}
}

// A landmark recognises a region in any output of its file.
type landmark struct {
	kind  kind
	start bundler.Origin
}

func (m mapped) landmark(r region) landmark {
	return landmark{r.kind, m.firstOrigin(r.first, r.end)}
}
