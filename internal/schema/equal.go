package schema

import (
	"cmp"
	"slices"
	"strconv"

	"neuralis/internal/document"
)

// canonical is the same text for any two values that JSON Schema holds equal: 1 and 1.0, or objects in any order.
func canonical(value *document.Value) string {
	return string(appendCanonical(nil, value))
}

func appendCanonical(out []byte, value *document.Value) []byte {
	out = append(out, byte(value.Kind))
	if number, ok := value.Float(); ok {
		return append(strconv.AppendFloat(out, cmp.Or(number, 0), 'g', -1, 64), ';') // -0 is 0
	}
	out = appendCounted(out, value.Text)
	children := value.Children
	if value.Kind == document.Object {
		children = slices.SortedFunc(slices.Values(children), func(a, b *document.Value) int { return cmp.Compare(a.Key, b.Key) })
	}
	for _, child := range children {
		out = appendCanonical(appendCounted(out, child.Key), child)
	}
	return append(out, ';')
}

func appendCounted(out []byte, text string) []byte {
	return append(append(strconv.AppendInt(out, int64(len(text)), 10), ':'), text...)
}

// repeats gives the values that equal an earlier one.
func repeats(values []*document.Value) []*document.Value {
	var repeated []*document.Value
	seen := map[string]bool{}
	for _, value := range values {
		key := canonical(value)
		if seen[key] {
			repeated = append(repeated, value)
		}
		seen[key] = true
	}
	return repeated
}
