package example

import "neuralis/internal/diag"

const (
	ValidateCapability = "capability validate"
	TestCapability     = "capability test --no-isolation"
	ExpandDraft        = "capability expand draft.json --workspace . --check"
)

func afterComma(members string) string {
	if members == "" {
		return ""
	}
	return ", " + members
}

// Workspace is a capability.json with more members, which may be empty.
func Workspace(members string) diag.Example {
	return File("capability.json", `{"slug": "orders", "name": "Orders"`+afterComma(members)+`}`)
}

func Constrained(members string) diag.Example {
	return Workspace("").And(File("constraints.json", "{"+members+"}"))
}

func Configurable() diag.Example {
	return Workspace("").And(File("config-schema.json", `{"type": "object", "properties": {"shop": {"type": "string"}}}`)).
		And(File("prompt.md", "You work for {{capability_config.shop}}."))
}

func OrderVariable() diag.Example {
	return File("variables.json", `[{"name": "order_id", "type": "string"}]`)
}

// ManualTool has a tool find_order with more members in its config, which may be empty.
func ManualTool(config string) diag.Example {
	return Workspace(`"egress_domains": ["shop.example.com"]`).And(File("tools.json", `[{
  "kind": "manual", "name": "find_order",
  "parameters": [{"name": "id", "type": "string"}],
  "config": {"url": "https://shop.example.com/orders/{id}"`+afterComma(config)+`}
}]`))
}

func Integrated(id string) diag.Example {
	return Workspace(`"integration_requirements": [{"id": "shop_api", "type": "openapi"}]`).
		And(File("tools.json", `[{"kind": "openapi", "name": "shop", "integration_requirement": "`+id+`"}]`))
}

func Gated(expression string) diag.Example {
	return ManualTool("").And(OrderVariable()).And(File("logic.json", `[{"kind": "available_when", "tool": "find_order", "expression": "`+expression+`"}]`))
}

func Capturing(path string) diag.Example {
	return ManualTool("").And(OrderVariable()).And(File("logic.json", `[{"kind": "tool_logic", "tool": "find_order", "capture": {"order_id": "`+path+`"}}]`))
}

func Mocked(data string) diag.Example {
	return Capturing("$.data.id").And(File("testing.json", `{
  "schema_version": 1,
  "tools": {"find_order": {"variants": {"found": {"response": {"status": 200, "data": `+data+`}}}}},
  "scenarios": {"usual": {"tool_variants": {"find_order": "found"}}}
}`))
}

func PythonTool(sourceFile string) diag.Example {
	return Workspace("").And(File("tools.json", `[{
  "kind": "python_sandboxed", "name": "total",
  "parameters": [{"name": "count", "type": "integer"}],
  "config": {"source_file": "`+sourceFile+`"}
}]`)).And(File("tools/total.py", "def handler(args):\n    return 2 * args['count']"))
}

func ImplementationTest(count, expected string) diag.Example {
	return PythonTool("tools/total.py").And(File("testing.json", `{
  "schema_version": 1,
  "implementation_tests": [{"tool": "total", "input": {"count": `+count+`}, "expected": `+expected+`}]
}`))
}

// Draft enables the capability in one stage, with more members in its config, which may be empty.
func Draft(config string) diag.Example {
	return File("draft.json", `{"stages": [{
  "id": "main", "type": "conversational",
  "config": {"tools": ["capability:orders"]`+afterComma(config)+`}
}]}`)
}

func SharedRegistry(slug string) diag.Example {
	return File("registry/registry.json", `{"format": 1, "capabilities": {"`+slug+`": {"scope": "shared", "versions": [{"version": 1}]}}}`)
}
