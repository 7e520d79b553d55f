package registry

import (
	"cmp"
	"strings"

	"neuralis/internal/capability"
	"neuralis/internal/document"
)

// outline rewrites a manifest so that each thing has one place, found by name: lists become
// objects, and logic is grouped by tool, in whichever form it was written.
func outline(manifest capability.Manifest) *document.Value {
	root := document.Clone(manifest.Value)
	tools, addresses, logic := document.NewObject(), document.NewObject(), document.NewObject()
	for _, tool := range manifest.Tools() {
		document.SetMember(tools, tool.Name(), outlineTool(tool))
		for _, host := range tool.Hosts() {
			document.SetMember(document.EnsureMember(addresses, tool.Name(), document.Object), host, document.NewString(host))
		}
	}
	for _, field := range manifest.ToolLogic() {
		document.SetMember(document.EnsureMember(logic, field.Tool, document.Object), field.Key, field.Value)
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
	object := document.NewObject()
	for _, item := range items {
		key := cmp.Or(item.Get(member).Str(), document.TextOf(item))
		if object.Get(key) != nil {
			key = document.TextOf(item)
		}
		document.SetMember(object, strings.TrimPrefix(key, capability.RefPrefix), document.Clone(item))
	}
	return object
}
