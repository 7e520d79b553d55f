package diag

// The workspaces and drafts from which the capability rules build their examples.

func afterComma(members string) string {
	if members == "" {
		return ""
	}
	return ", " + members
}

// workspace is a capability.json with more members, which may be empty.
func workspace(members string) Example {
	return file("capability.json", `{"slug": "orders", "name": "Orders"`+afterComma(members)+`}`)
}

func constrained(members string) Example {
	return workspace("").and(file("constraints.json", "{"+members+"}"))
}

func configurable() Example {
	return workspace("").and(file("config-schema.json", `{"type": "object", "properties": {"shop": {"type": "string"}}}`)).
		and(file("prompt.md", "You work for {{capability_config.shop}}."))
}

func orderVariable() Example {
	return file("variables.json", `[{"name": "order_id", "type": "string"}]`)
}

// manualTool has a tool find_order with more members in its config, which may be empty.
func manualTool(config string) Example {
	return workspace(`"egress_domains": ["shop.example.com"]`).and(file("tools.json", `[{
  "kind": "manual", "name": "find_order",
  "parameters": [{"name": "id", "type": "string"}],
  "config": {"url": "https://shop.example.com/orders/{id}"`+afterComma(config)+`}
}]`))
}

func integrated(id string) Example {
	return workspace(`"integration_requirements": [{"id": "shop_api", "type": "openapi"}]`).
		and(file("tools.json", `[{"kind": "openapi", "name": "shop", "integration_requirement": "`+id+`"}]`))
}

func gated(expression string) Example {
	return manualTool("").and(orderVariable()).and(file("logic.json", `[{"kind": "available_when", "tool": "find_order", "expression": "`+expression+`"}]`))
}

func capturing(path string) Example {
	return manualTool("").and(orderVariable()).and(file("logic.json", `[{"kind": "tool_logic", "tool": "find_order", "capture": {"order_id": "`+path+`"}}]`))
}

func mocked(data string) Example {
	return capturing("$.data.id").and(file("testing.json", `{
  "schema_version": 1,
  "tools": {"find_order": {"variants": {"found": {"response": {"status": 200, "data": `+data+`}}}}},
  "scenarios": {"usual": {"tool_variants": {"find_order": "found"}}}
}`))
}

func pythonTool(sourceFile string) Example {
	return workspace("").and(file("tools.json", `[{
  "kind": "python_sandboxed", "name": "total",
  "parameters": [{"name": "count", "type": "integer"}],
  "config": {"source_file": "`+sourceFile+`"}
}]`)).and(file("tools/total.py", "def handler(args):\n    return 2 * args['count']"))
}

func implementationTest(count, expected string) Example {
	return pythonTool("tools/total.py").and(file("testing.json", `{
  "schema_version": 1,
  "implementation_tests": [{"tool": "total", "input": {"count": `+count+`}, "expected": `+expected+`}]
}`))
}

// draft enables the capability in one stage, with more members in its config, which may be empty.
func draft(config string) Example {
	return file("draft.json", `{"stages": [{
  "id": "main", "type": "conversational",
  "config": {"tools": ["capability:orders"]`+afterComma(config)+`}
}]}`)
}

func sharedRegistry(slug string) Example {
	return file("registry/registry.json", `{"format": 1, "capabilities": {"`+slug+`": {"scope": "shared", "versions": [{"version": 1}]}}}`)
}
