package registry

import (
	"cmp"
	"slices"
	"strings"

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
	c := comparison{old: outline(old), updated: outline(updated), changes: []Change{}, oldReads: map[string]bool{}, index: document.Index{}}
	for _, read := range old.Reads() {
		c.oldReads[read.Root()] = true
	}
	c.compare(nil, c.old, c.updated)
	if len(c.changes) == 0 && !document.Equal(old.Value, updated.Value) {
		return []Change{{Kind: changed, Path: []string{"only the order or the form of its parts"}}}
	}
	slices.SortStableFunc(c.changes, func(a, b Change) int { return cmp.Compare(markRanks[a.Mark], markRanks[b.Mark]) })
	return c.changes
}

// markRanks put the gravest marks before the others, and no mark last.
var markRanks = map[string]int{gateRemoved: -1, addressAdded: -1, "": 1}

// Marked counts the changes that have a mark.
func Marked(changes []Change) int {
	return len(slices.DeleteFunc(slices.Clone(changes), func(change Change) bool { return change.Mark == "" }))
}

type comparison struct {
	old, updated *document.Value // outlines
	oldReads     map[string]bool // the variables that the old logic reads
	index        document.Index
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
		for _, key := range c.index.KeysOfBoth(old, updated) {
			c.compare(append(slices.Clip(path), key), c.index.Member(old, key), c.index.Member(updated, key))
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

// outline rewrites a manifest so that each thing has one place, found by name: lists become
// objects, and logic is grouped by tool, in whichever form it was written.
func outline(manifest capability.Manifest) *document.Value {
	root, index := document.Clone(manifest.Value), document.Index{}
	tools, addresses, logic := document.NewObject(), document.NewObject(), document.NewObject()
	for _, tool := range manifest.Tools() {
		index.Set(tools, tool.Name(), outlineTool(tool))
		for _, host := range tool.Hosts() {
			document.SetMember(index.Ensure(addresses, tool.Name(), document.Object), host, document.NewString(host))
		}
	}
	for _, field := range manifest.ToolLogic() {
		document.SetMember(index.Ensure(logic, field.Tool, document.Object), field.Key, field.Value)
	}
	document.SetMember(root, "tools", tools)
	document.SetMember(root, "logic", logic)
	document.SetMember(root, "addresses", addresses)
	document.SetMember(root, "triggers", keyed(manifest.Triggers(), "id"))
	for section, key := range map[string]string{"variables": "name", "integration_requirements": "id", "action_capture": "", "egress_domains": ""} {
		if list := root.Get(section); list.Is(document.Array) {
			document.SetMember(root, section, keyed(list.Items(), key))
		}
	}
	for key, list := range map[string]*document.Value{"requires": root.Get("constraints", "requires"), "expressions": manifest.Expressions()} {
		if list.Is(document.Array) {
			if list.Key != key {
				document.DeleteMember(root.Get("constraints"), list.Key)
			}
			document.SetMember(root.Get("constraints"), key, keyed(list.Items(), "expression"))
		}
	}
	if prompt := root.Get("prompt"); prompt.Is(document.String) {
		document.DeleteMember(root, "prompt")
		document.SetMember(document.EnsureMember(root, "prompt", document.Object), "fragment", prompt)
	}
	return root
}

func outlineTool(tool capability.Tool) *document.Value {
	value := document.Clone(tool.Value)
	if !value.Is(document.Object) {
		return value
	}
	document.DeleteMember(value, "capture") // it is part of the tool's logic
	if parameters := value.Get("parameters"); parameters.Is(document.Array) {
		document.SetMember(value, "parameters", keyed(parameters.Items(), "name"))
	}
	return value
}

// keyed makes an object of items, each under one of its members, or else under its own text.
func keyed(items []*document.Value, member string) *document.Value {
	object, index := document.NewObject(), document.Index{}
	for _, item := range items {
		key := cmp.Or(item.Get(member).Str(), document.TextOf(item))
		if index.Get(object, key) != nil {
			key = document.TextOf(item)
		}
		index.Set(object, strings.TrimPrefix(key, capability.RefPrefix), document.Clone(item))
	}
	return object
}
