package scenario

import (
	"slices"

	"neuralis/internal/diag"
	"neuralis/internal/document"
)

// RecordingEdits change an expectation, in its file, so that it matches. What matches already is left as it was written,
// and so is every matcher if KeepsMatchers is true.
func RecordingEdits(expected, actual *document.Value) []diag.Edit {
	if actsAsMatcher(expected, actual) {
		return nil
	}
	lacksKey := slices.ContainsFunc(expected.Keys(), func(key string) bool { return actual.Get(key) == nil })
	if lacksKey || !sameOutline(expected, actual) {
		return []diag.Edit{expected.Replace(document.Compact(Narrow(expected, actual)))}
	}
	var edits []diag.Edit
	for i, item := range expected.Items() {
		edits = append(edits, RecordingEdits(item, actual.Items()[i])...)
	}
	for _, member := range expected.Members() {
		edits = append(edits, RecordingEdits(member, actual.Get(member.Key))...)
	}
	return edits
}
