package diag

// destructiveTool is a tool that may ask before some of its calls.
func destructiveTool(askOnKeys string) Example {
	return tool(`"properties": {"force": {"type": "boolean"}}`, `"askOnKeys": `+askOnKeys).
		replacing(`"category": "read"`, `"category": "write", "destructiveHint": true`)
}

// Rules of tools/*.json. One error in one tool makes the host refuse the whole package.
var (
	ToolName = define(Rule{
		ID: "tool/name", Validate: Error, Check: Error,
		Summary:     "A tool's name is not safe to send to a model",
		Explanation: "The name is the file's. Model providers take 1 to 64 ASCII letters, digits, underscores and hyphens, and no dots.",
		Failing:     tool("", "").at("tools/notes.search.json"),
		Passing:     tool("", "").at("tools/notes_search.json"),
	})
	ToolDraft = define(Rule{
		ID: "tool/draft", Validate: Error, Check: Error,
		Summary:     "A tool does not declare JSON Schema draft-07",
		Explanation: "The host reads no other draft. `neuralis check --fix` writes the line; the keywords of a later draft, such as prefixItems, are yours to rewrite.",
		Failing:     tool("", "").replacing("http://json-schema.org/draft-07/schema#", "https://json-schema.org/draft/2020-12/schema"),
		Passing:     tool("", ""),
	})
	ToolTitle = define(Rule{
		ID: "tool/title", Validate: Error, Check: Error,
		Summary:     "A tool has no title",
		Explanation: "The host demands one, though the tool's name comes from its file. `neuralis check --fix` uses that name.",
		Failing:     tool("", "").replacing(`"title": "echo", `, ""),
		Passing:     tool("", ""),
	})
	ToolRoot = define(Rule{
		ID: "tool/root", Validate: Error, Check: Error,
		Summary:     "A tool's input is not a closed object",
		Explanation: "The file is the input schema itself, with \"type\": \"object\" and \"additionalProperties\": false at its root.",
		Failing:     tool("", "").replacing("false", "true"),
		Passing:     tool("", ""),
	})
	ToolLegacyExtension = define(Rule{
		ID: "tool/legacy-extension", Validate: Error, Check: Error,
		Summary:     "A tool has x-tool, x-output or x-validation",
		Explanation: "x-neuralis has taken their place.",
		Failing:     tool(`"x-output": {}`, ""),
		Passing:     tool("", ""),
	})
	ToolReservedInputKey = define(Rule{
		ID: "tool/reserved-input-key", Validate: Error, Check: Error,
		Summary:     "A root input is named like a field of the session",
		Explanation: "Who is calling comes from the verified session, never from the model. The same names are allowed within a nested object.",
		Failing:     tool(`"properties": {"priority": {"type": "integer"}}`, ""),
		Passing:     tool(`"properties": {"urgency": {"type": "integer"}}`, ""),
	})
	ToolExtension = define(Rule{
		ID: "tool/extension", Validate: Error, Check: Error,
		Summary: "x-neuralis is missing or malformed",
		Explanation: "It needs a dotted operation, a transport and annotations. Its only other keys are family, ui, defaults, requires, " +
			"askOnKeys and concurrencySafe.",
		Failing: tool("", `"timeout": 5`),
		Passing: tool("", ""),
	})
	ToolCategory = define(Rule{
		ID: "tool/category", Validate: Error, Check: Error,
		Summary:     "A tool has no risk category, or an unknown one",
		Explanation: "The host decides by it which calls need a person's consent.",
		Failing:     tool("", "").replacing(`"read"`, `"query"`),
		Passing:     tool("", ""),
	})
	ToolAskOnKeys = define(Rule{
		ID: "tool/ask-on-keys", Validate: Error, Check: Error,
		Summary: "askOnKeys is malformed, or could have no effect",
		Explanation: "It lists 1 to 8 root inputs whose presence makes a call ask for approval. " +
			"The tool needs \"destructiveHint\": true, and the category write, execute, network or machine.",
		Failing: destructiveTool(`["forced"]`),
		Passing: destructiveTool(`["force"]`),
	})
	ToolConcurrencySafe = define(Rule{
		ID: "tool/concurrency-safe", Validate: Error, Check: Error,
		Summary:     "concurrencySafe is not true, or the tool is not read-only",
		Explanation: "Calls may overlap only for a tool with \"readOnlyHint\": true and no askOnKeys.",
		Failing:     tool("", `"concurrencySafe": true`),
		Passing:     tool("", `"concurrencySafe": true`).replacing(`"read"`, `"read", "readOnlyHint": true`),
	})
	ToolDoubtful = define(Rule{
		ID: "tool/doubtful", Validate: Warning, Check: Warning,
		Summary:     "A tool is nearly as the host's documentation asks",
		Explanation: "How exactly the host compares this value is not public, so it may refuse the package.",
		Failing:     tool("", "").replacing("demo.echo", "echo"),
		Passing:     tool("", ""),
	})
)
