package kernel

import (
	"slices"

	"neuralis/internal/document"
	"neuralis/internal/schema"
)

// safeKeyPattern keeps an open object from taking keys that pollute prototypes, or that the host reserves.
const safeKeyPattern = `^(?!__|\$|constructor$|prototype$)`

// normalise gives a tool's input schema: its document without the extension, and with "propertyNames" on each
// nested object that is open and has none.
func normalise(root *document.Value) *document.Value {
	bags := map[*document.Value]bool{}
	schema.Walk(root, func(node *schema.Node) {
		if node.Parent != nil && node.Value.Get("additionalProperties").IsTrue() && node.Value.Get("propertyNames") == nil {
			bags[node.Value] = true
		}
	})
	input := *root
	input.Children = slices.DeleteFunc(slices.Clone(root.Children), func(member *document.Value) bool { return member.Key == extensionKey })
	if len(bags) == 0 {
		return &input
	}
	return guardBags(&input, bags)
}

func guardBags(value *document.Value, bags map[*document.Value]bool) *document.Value {
	if len(value.Children) == 0 {
		return value
	}
	guarded := *value
	guarded.Children = make([]*document.Value, len(value.Children))
	for i, child := range value.Children {
		guarded.Children[i] = guardBags(child, bags)
	}
	if bags[value] {
		pattern := &document.Value{Kind: document.String, Key: "pattern", Text: safeKeyPattern, Place: value.Place}
		guarded.Children = append(guarded.Children, &document.Value{Kind: document.Object, Key: "propertyNames", Children: []*document.Value{pattern}, Place: value.Place})
	}
	return &guarded
}
