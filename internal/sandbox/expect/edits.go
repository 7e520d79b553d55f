package expect

import (
	"slices"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/document/jsontree"
)

// Edits change an expectation, in its file, so that it matches. What matches already is left as it was written.
func Edits(expected, actual *document.Value) []diag.Edit {
	lacksKey := slices.ContainsFunc(expected.Keys(), func(key string) bool { return actual.Get(key) == nil })
	if lacksKey || !actual.Is(expected.Kind) || len(actual.Items()) != len(expected.Items()) || !sameScalar(expected, actual) {
		return []diag.Edit{expected.Replace(jsontree.Compact(Narrow(expected, actual)))}
	}
	var edits []diag.Edit
	for i, item := range expected.Items() {
		edits = append(edits, Edits(item, actual.Items()[i])...)
	}
	for _, member := range expected.Members() {
		edits = append(edits, Edits(member, actual.Get(member.Key))...)
	}
	return edits
}
