package diff

import (
	"cmp"
	"strings"

	"neuralis/internal/capability"
	"neuralis/internal/document"
	"neuralis/internal/document/jsontree"
)

// outline rewrites a manifest so that each thing has one place, found by name: lists become
// objects, and logic is grouped by tool, in whichever form it was written.
func outline(manifest capability.Manifest) *document.Value {
	root := jsontree.Clone(manifest.Value)
	tools, addresses, logic := jsontree.Object(), jsontree.Object(), jsontree.Object()
	for _, tool := range manifest.Tools() {
		jsontree.Set(tools, tool.Name(), outlineTool(tool))
		for _, host := range tool.Hosts() {
			jsontree.Set(jsontree.Ensure(addresses, tool.Name(), document.Object), host, jsontree.String(host))
		}
	}
	for _, field := range manifest.ToolLogic() {
		jsontree.Set(jsontree.Ensure(logic, field.Tool, document.Object), field.Key, field.Value)
	}
	jsontree.Set(root, "tools", tools)
	jsontree.Set(root, "logic", logic)
	jsontree.Set(root, "addresses", addresses)
	jsontree.Set(root, "triggers", keyed(manifest.Triggers(), "id"))
	for section, key := range map[string]string{"variables": "name", "integration_requirements": "id", "action_capture": "", "egress_domains": ""} {
		if list := root.Get(section); list.Is(document.Array) {
			jsontree.Set(root, section, keyed(list.Items(), key))
		}
	}
	for _, key := range []string{"requires", "expressions", "checks"} {
		if list := root.Get("constraints", key); list.Is(document.Array) {
			jsontree.Set(root.Get("constraints"), key, keyed(list.Items(), "expression"))
		}
	}
	if prompt := root.Get("prompt"); prompt.Is(document.String) {
		jsontree.Delete(root, "prompt")
		jsontree.Set(jsontree.Ensure(root, "prompt", document.Object), "fragment", prompt)
	}
	return root
}

func outlineTool(tool capability.Tool) *document.Value {
	value := jsontree.Clone(tool.Value)
	if !value.Is(document.Object) {
		return value
	}
	jsontree.Delete(value, "capture") // it is part of the tool's logic
	if parameters := value.Get("parameters"); parameters.Is(document.Array) {
		jsontree.Set(value, "parameters", keyed(parameters.Items(), "name"))
	}
	return value
}

// keyed makes an object of items, each under one of its members, or else under its own text.
func keyed(items []*document.Value, member string) *document.Value {
	object := jsontree.Object()
	for _, item := range items {
		key := cmp.Or(item.Get(member).Str(), jsontree.Text(item))
		if object.Get(key) != nil {
			key = jsontree.Text(item)
		}
		jsontree.Set(object, strings.TrimPrefix(key, capability.RefPrefix), jsontree.Clone(item))
	}
	return object
}
