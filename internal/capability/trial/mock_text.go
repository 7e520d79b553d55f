package trial

import (
	"cmp"
	"regexp/syntax"
	"slices"
	"strings"

	"neuralis/internal/document"
	"neuralis/internal/schema"
)

// text makes a string: a readable one if the schema allows that, and else one built from its pattern.
func text(node *document.Value, name string) *document.Value {
	sample := []rune(cmp.Or(formatted(node.Get("format").Str()), "example-"+name))
	sample = append(sample, []rune(strings.Repeat("x", max(bound(node, "minLength", 0)-len(sample), 0)))...)
	readable := document.NewString(string(sample[:min(len(sample), bound(node, "maxLength", len(sample)))]))

	pattern, err := syntax.Parse(node.Get("pattern").Str(), syntax.Perl)
	if node.Get("pattern") == nil || err != nil { // Go reads no lookaround and no back-reference
		return readable
	}
	compiled := schema.New(node)
	candidate := readable
	for repeats := 1; repeats <= maxLength; repeats++ {
		if compiled.Check(node, candidate) == nil {
			return candidate
		}
		candidate = document.NewString(matching(pattern, repeats))
	}
	return readable
}

func formatted(format string) string {
	return map[string]string{
		"date":      "2025-01-01",
		"date-time": "2025-01-01T00:00:00Z",
		"email":     "user@example.com",
		"time":      "00:00:00Z",
		"uri":       "https://example.com/",
		"uuid":      "00000000-0000-4000-8000-000000000000",
	}[format]
}

// matching writes a text that a pattern matches, with each repetition as near to repeats times as it allows.
func matching(pattern *syntax.Regexp, repeats int) string {
	times, parts := 1, pattern.Sub
	switch pattern.Op {
	case syntax.OpLiteral:
		return string(pattern.Rune)
	case syntax.OpCharClass:
		return memberOf(pattern.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "x"
	case syntax.OpAlternate:
		parts = parts[:1]
	case syntax.OpStar, syntax.OpPlus:
		times = repeats
	case syntax.OpRepeat:
		if times = max(repeats, pattern.Min); pattern.Max >= 0 {
			times = min(times, pattern.Max)
		}
	default: // a group or a sequence is its parts, and an anchor has none
	}
	var once strings.Builder
	for _, part := range parts {
		once.WriteString(matching(part, repeats))
	}
	if once.Len()*times > maxValues {
		return once.String()
	}
	return strings.Repeat(once.String(), times)
}

// memberOf chooses a character of a class, which is given as the two ends of each range. Letters and digits come first.
func memberOf(class []rune) string {
	for _, wanted := range "aA1" {
		for ends := range slices.Chunk(class, 2) {
			if ends[0] <= wanted && wanted <= ends[1] {
				return string(wanted)
			}
		}
	}
	return string(class[:min(len(class), 1)])
}
