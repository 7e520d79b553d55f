package registry

import (
	"cmp"
	"slices"

	"neuralis/internal/capability"
	"neuralis/internal/document"
)

// The kinds of change.
const (
	added   = "added"
	removed = "removed"
	changed = "changed"
)

// A Change is one difference between two manifests.
type Change struct {
	Kind string          `json:"kind"`
	Path []string        `json:"path"` // by name, such as logic, find_order, available_when
	Old  *document.Value `json:"old,omitempty"`
	New  *document.Value `json:"new,omitempty"`
	// Mark says how the change lets the capability do more, or is "".
	Mark string `json:"mark,omitempty"`
}

// Diff lists the changes, the marked ones first. There are none only if publishing would add no version.
func Diff(old, updated capability.Manifest) []Change {
	c := comparison{old: outline(old), updated: outline(updated), changes: []Change{}, oldReads: map[string]bool{}}
	for _, read := range old.Reads() {
		c.oldReads[read.Root()] = true
	}
	c.compare(nil, c.old, c.updated)
	if len(c.changes) == 0 && !document.Equal(old.Value, updated.Value) {
		return []Change{{Kind: changed, Path: []string{"only the order or the form of its parts"}}}
	}
	slices.SortStableFunc(c.changes, func(a, b Change) int { return cmp.Compare(rank(a), rank(b)) })
	return c.changes
}

func rank(change Change) int {
	switch change.Mark {
	case gateRemoved, addressAdded:
		return 0
	case "":
		return 2
	default:
		return 1
	}
}

// Marked counts the changes that have a mark.
func Marked(changes []Change) int {
	return len(slices.DeleteFunc(slices.Clone(changes), func(change Change) bool { return change.Mark == "" }))
}

type comparison struct {
	old, updated *document.Value // outlines
	oldReads     map[string]bool // the variables that the old logic reads
	changes      []Change
}

func (c *comparison) compare(path []string, old, updated *document.Value) {
	change := Change{Kind: changed, Path: path, Old: old, New: updated}
	both, one := document.Present(old) && document.Present(updated), old
	switch {
	case old == nil && updated == nil, old != nil && updated != nil && document.Equal(old, updated):
		return
	case !document.Present(old) && updated != nil:
		change.Kind, one = added, updated
	case !document.Present(updated):
		change.Kind = removed
	}
	if both && old.Is(document.Object) && updated.Is(document.Object) || !both && one.Is(document.Object) && isGroup(path) {
		for _, member := range slices.Concat(old.Members(), updated.MembersExcept(old.Keys()...)) {
			c.compare(append(slices.Clip(path), member.Key), old.Get(member.Key), updated.Get(member.Key))
		}
		return
	}
	change.Mark = c.mark(change)
	c.changes = append(c.changes, change)
}

// isGroup reports whether an object that comes or goes is listed member by member, so that each can be marked.
func isGroup(path []string) bool {
	switch path[0] {
	case "logic":
		return len(path) <= 3
	case "addresses", "constraints", "config_schema":
		return len(path) <= 2
	default:
		return len(path) == 1
	}
}
