package diag

const (
	validateCapability = "capability validate"
	testCapability     = "capability test --no-isolation"
	expandDraft        = "capability expand draft.json --workspace . --check"
)

// Rules of a capability's manifest.
var (
	CapabilityShape = define(Rule{
		ID: "capability/shape", Validate: Error, Check: Error, Command: validateCapability,
		Summary:     "A field of a capability is missing or has the wrong form",
		Explanation: "The message names the field, and the hint says what would pass. Keys that the contract does not know pass through.",
		Failing:     workspace("").and(file("variables.json", `{"order_id": "string"}`)),
		Passing:     workspace("").and(orderVariable()),
	})
	CapabilityMisspeltKey = define(Rule{
		ID: "capability/misspelt-key", Validate: Note, Check: Note, Command: validateCapability,
		Summary:     "An unknown key looks like a known one",
		Explanation: "It passes through and has no effect, so a misspelt gate or constraint guards nothing.",
		Failing:     constrained(`"singelton": true`),
		Passing:     constrained(`"singleton": true`),
	})
	CapabilitySlug = define(Rule{
		ID: "capability/slug", Validate: Error, Check: Error, Command: validateCapability,
		Summary:     "A slug has characters that a ref cannot hold",
		Explanation: "A slug names the capability in every draft and in the registry's files: up to 64 lower-case letters, digits, hyphens and underscores.",
		Failing:     workspace("").replacing("orders", "My Orders"),
		Passing:     workspace(""),
	})
	CapabilitySlugChanged = define(Rule{
		ID: "capability/slug-changed", Validate: Error, Check: Error, Command: validateCapability,
		Summary:     "The slug differs from the one that was published",
		Explanation: "Drafts refer to a capability by its slug, so it is immutable. The first publish records it in .published.json.",
		Failing:     workspace("").and(file(".published.json", `{"format": 1, "slug": "order-status"}`)),
		Passing:     workspace("").and(file(".published.json", `{"format": 1, "slug": "orders"}`)),
	})
	CapabilitySlugTaken = define(Rule{
		ID: "capability/slug-taken", Validate: Error, Check: Error, Command: "capability publish --registry registry",
		Summary:     "The registry has the slug in the other scope, or from an import",
		Explanation: "A tenant capability may not shadow a shared one, and an imported capability changes only at its origin.",
		Failing:     workspace("").and(sharedRegistry("orders")),
		Passing:     workspace("").and(sharedRegistry("payments")),
	})
	CapabilityDuplicate = define(Rule{
		ID: "capability/duplicate", Validate: Error, Check: Error, Command: validateCapability,
		Summary:     "A name is declared twice",
		Explanation: "Tools, parameters, variables, integration requirements, scenarios and variants are found by name.",
		Failing:     workspace("").and(file("variables.json", `[{"name": "order_id"}, {"name": "order_id"}]`)),
		Passing:     workspace("").and(file("variables.json", `[{"name": "order_id"}, {"name": "order_total"}]`)),
	})
	CapabilityPlatformOnly = define(Rule{
		ID: "capability/platform-only", Validate: Error, Check: Error, Command: validateCapability,
		Summary:     "A tenant capability has a runtime or a platform tool",
		Explanation: "Both reach the platform's own code. They are allowed only with --scope shared.",
		Failing:     workspace(`"runtime": "payments"`),
		Passing:     workspace(""),
	})
	CapabilityCredential = define(Rule{
		ID: "capability/credential", Validate: Error, Check: Error, Command: validateCapability,
		Summary:     "A capability holds a credential",
		Explanation: "A manifest is copied into every published agent and every archive. Refer to an integration, which the host binds at install.",
		Failing:     manualTool(`"headers": {"X-API-Key": "made-up-key"}`),
		Passing:     manualTool(`"auth": {"integration_id": "7b0e7f0c-51a1-4a0c-9d55-0c2f3a6b9e11"}`),
	})
	CapabilitySourceFile = define(Rule{
		ID: "capability/source-file", Validate: Error, Check: Error, Command: validateCapability,
		Summary:     "A file to be inlined is missing or lies outside the workspace",
		Explanation: "A Python tool's \"source_file\" is a .py file below tools/. Nothing outside the workspace is read, by a path or through a link.",
		Failing:     pythonTool("../total.py"),
		Passing:     pythonTool("tools/total.py"),
	})
	CapabilityEnum = define(Rule{
		ID: "capability/enum", Validate: Error, Check: Error, Command: validateCapability,
		Summary:     "A parameter's enum is empty or does not fit its type",
		Explanation: "No argument could be both of the type and that value.",
		Failing:     manualTool("").replacing(`"string"`, `"string", "enum": [1, 2]`),
		Passing:     manualTool("").replacing(`"string"`, `"string", "enum": ["1", "2"]`),
	})
	CapabilityUnknownTool = define(Rule{
		ID: "capability/unknown-tool", Validate: Error, Check: Error, Command: validateCapability,
		Summary:     "Logic, a prompt or a test names a tool that is not declared",
		Explanation: "A gate on it would guard nothing, and its {{TOOL:...}} token would reach the model as it is.",
		Failing:     manualTool("").and(file("prompt.md", "Call {{TOOL:find_orders}}.")),
		Passing:     manualTool("").and(file("prompt.md", "Call {{TOOL:find_order}}.")),
	})
	CapabilityUnknownVariable = define(Rule{
		ID: "capability/unknown-variable", Validate: Error, Check: Error, Command: validateCapability,
		Summary:     "A capture writes a variable that is not declared",
		Explanation: "A capability may write only the variables that it declares.",
		Failing:     capturing("$.data.id").replacing("order_id", "order"),
		Passing:     capturing("$.data.id"),
	})
	CapabilityOutsideVariable = define(Rule{
		ID: "capability/outside-variable", Validate: Warning, Check: Warning, Command: validateCapability,
		Summary:     "Logic reads a variable that the capability does not declare",
		Explanation: "That is right if a required capability or a built-in declares it. Otherwise the gate never opens, as gates fail closed.",
		Failing:     gated("order != null"),
		Passing:     gated("order_id != null"),
	})
	CapabilityExpression = define(Rule{
		ID: "capability/expression", Validate: Error, Check: Error, Command: validateCapability,
		Summary:     "An expression is outside the grammar",
		Explanation: "An expression has literals, dotted names, lists, comparisons, in, and, or, not and parentheses. It has no calls, subscripts or arithmetic.",
		Failing:     gated("len(order_id) > 0"),
		Passing:     gated("order_id not in [null, '']"),
	})
	CapabilityCapturePath = define(Rule{
		ID: "capability/capture-path", Validate: Error, Check: Error, Command: validateCapability,
		Summary:     "A capture's path is not a JSONPath",
		Explanation: "A capture maps a variable to a path that starts with $, the tool's result.",
		Failing:     capturing("data.id"),
		Passing:     capturing("$.data.id"),
	})
	CapabilityCaptureEnvelope = define(Rule{
		ID: "capability/capture-envelope", Validate: Note, Check: Note, Command: validateCapability,
		Summary:     "A manual tool's capture does not go through $.data",
		Explanation: "Its result is {status, data}, so the fields of the response lie under $.data.",
		Failing:     capturing("$.id"),
		Passing:     capturing("$.data.id"),
	})
	CapabilityUnknownParameter = define(Rule{
		ID: "capability/unknown-parameter", Validate: Warning, Check: Warning, Command: validateCapability,
		Summary:     "A {placeholder} or a bind names no parameter of the tool",
		Explanation: "Braces that name no parameter are sent as they are.",
		Failing:     manualTool(`"headers": {"X-Shop": "{shop}"}`),
		Passing:     manualTool(`"headers": {"X-Order": "{id}"}`),
	})
	CapabilityUnusedParameter = define(Rule{
		ID: "capability/unused-parameter", Validate: Warning, Check: Warning, Command: validateCapability,
		Summary:     "A manual tool's templates leave out a parameter",
		Explanation: "Beside a body template its value is never sent. In a GET it joins the query under its own name, which the service may not read.",
		Failing:     manualTool("").replacing(`[{"name"`, `[{"name": "shop"}, {"name"`),
		Passing:     manualTool(""),
	})
	CapabilityUnknownConfig = define(Rule{
		ID: "capability/unknown-config", Validate: Warning, Check: Warning, Command: validateCapability,
		Summary:     "{{capability_config.KEY}} is not a field of the configuration's schema",
		Explanation: "The host's form offers only the schema's fields, so nobody would give this one a value.",
		Failing:     configurable().replacing("shop}}", "store}}"),
		Passing:     configurable(),
	})
	CapabilityOpaqueConfig = define(Rule{
		ID: "capability/opaque-config", Validate: Warning, Check: Warning, Command: validateCapability,
		Summary:     "A knowledge or openapi tool's config holds a placeholder",
		Explanation: "The config of these tools passes through unchanged, so the placeholder is never filled in.",
		Failing:     configurable().and(file("tools.json", `[{"kind": "knowledge", "name": "faq", "config": {"collection": "{{capability_config.shop}}"}}]`)),
		Passing:     configurable().and(file("tools.json", `[{"kind": "knowledge", "name": "faq", "config": {"collection": "orders"}}]`)),
	})
	CapabilityUnknownIntegration = define(Rule{
		ID: "capability/unknown-integration", Validate: Error, Check: Error, Command: validateCapability,
		Summary:     "A tool names an integration requirement that is not declared",
		Explanation: "Only declared requirements are shown and bound at install.",
		Failing:     integrated("store_api"),
		Passing:     integrated("shop_api"),
	})
	CapabilityUnusedIntegration = define(Rule{
		ID: "capability/unused-integration", Validate: Warning, Check: Warning, Command: validateCapability,
		Summary:     "No tool names an integration requirement",
		Explanation: "Whoever installs the capability would be asked for access that nothing uses.",
		Failing:     integrated("shop_api")[:1],
		Passing:     integrated("shop_api"),
	})
	CapabilityEgress = define(Rule{
		ID: "capability/egress", Validate: Error, Check: Error, Command: validateCapability,
		Summary:     "A tool calls a host that \"egress_domains\" leaves out",
		Explanation: "Whoever imports the capability approves that list, so it must be complete. *.example.com stands for every subdomain.",
		Failing:     manualTool("").replacing("shop.example.com", "shop.example.net"),
		Passing:     manualTool(""),
	})
	CapabilityPossibleEgress = define(Rule{
		ID: "capability/possible-egress", Validate: Warning, Check: Warning, Command: validateCapability,
		Summary:     "A tool may call a host that is not declared",
		Explanation: "Python code holds the address without plainly fetching it, an argument chooses the host, or a capability with manual tools has no \"egress_domains\" yet. The sandbox blocks what is not listed.",
		Failing:     pythonTool("tools/total.py").replacing("return", "url = 'https://rates.example.com/eur'\n    return"),
		Passing:     pythonTool("tools/total.py"),
	})
	CapabilityAgentScope = define(Rule{
		ID: "capability/agent-scope", Validate: Warning, Check: Warning, Command: validateCapability,
		Summary:     "A capability asks for the scope \"agent\"",
		Explanation: "A manifest may say so, but the host does not support it: expanding a draft that enables the capability fails.",
		Failing:     constrained(`"scope": "agent"`),
		Passing:     constrained(`"scope": "stage"`),
	})
)

// Rules of a capability's testing section.
var (
	CapabilityTestingReference = define(Rule{
		ID: "capability/testing-reference", Validate: Error, Check: Error, Command: validateCapability,
		Summary:     "testing.json names a scenario or a variant that it does not have",
		Explanation: "A scenario chooses among the variants under \"tools\", and \"default_scenario\" among the scenarios.",
		Failing:     mocked(`{"id": "A-1"}`).replacing(`"find_order": "found"`, `"find_order": "lost"`),
		Passing:     mocked(`{"id": "A-1"}`),
	})
	CapabilityTestingContract = define(Rule{
		ID: "capability/testing-contract", Validate: Error, Check: Error, Command: validateCapability,
		Summary:     "A test's input, a mock response or a scenario's state breaks a contract",
		Explanation: "Inputs must fit the tool's parameters, results its \"output_schema\", and a scenario's state the variables' types.",
		Failing:     implementationTest(`"two"`, "4"),
		Passing:     implementationTest("2", "4"),
	})
	CapabilityMockCapture = define(Rule{
		ID: "capability/mock-capture", Validate: Warning, Check: Warning, Command: validateCapability,
		Summary:     "A tool's default mock response lacks what a capture looks for",
		Explanation: "Under that mock the variable is never set. Either the mock or the capture's path is wrong.",
		Failing:     mocked(`{"number": "A-1"}`),
		Passing:     mocked(`{"id": "A-1"}`),
	})
	CapabilityMissingMock = define(Rule{
		ID: "capability/missing-mock", Validate: Warning, Check: Warning, Command: testCapability,
		Summary:     "A capability has scenarios, and a tool without a mock response",
		Explanation: "No scenario can answer a call of that tool. `neuralis capability test --generate` writes a response from its contract.",
		Failing:     manualTool("").and(file("testing.json", `{"schema_version": 1, "scenarios": {"usual": {}}}`)),
		Passing:     mocked(`{"id": "A-1"}`),
	})
	CapabilityTestFailed = define(Rule{
		ID: "capability/test-failed", Validate: Error, Check: Error, Command: testCapability,
		Summary:     "A Python tool fails its implementation test",
		Explanation: "It raised an exception, ran out of time, or returned anything but exactly \"expected\".",
		Failing:     implementationTest("2", "5"),
		Passing:     implementationTest("2", "4"),
	})
)

// Rules of a draft that is expanded.
var (
	CapabilityDraft = define(Rule{
		ID: "capability/draft", Validate: Error, Check: Error, Command: expandDraft,
		Summary:     "A draft does not have the expected form",
		Explanation: "A draft is {\"stages\": [{\"id\", \"type\", \"prompt\", \"config\"}]}, and what a capability merges into must be a list or an object as the manual says.",
		Failing:     workspace("").and(file("draft.json", `{"stages": {"main": {}}}`)),
		Passing:     workspace("").and(draft("")),
	})
	CapabilityUnknownRef = define(Rule{
		ID: "capability/unknown-ref", Validate: Error, Check: Error, Command: expandDraft,
		Summary:     "A draft refers to a capability that the registry does not have",
		Explanation: "Publish or import the capability first. One of the host's own is written builtin:SLUG.",
		Failing:     workspace("").and(draft("")).replacing(":orders", ":order"),
		Passing:     workspace("").and(draft("")),
	})
	CapabilityCollision = define(Rule{
		ID: "capability/collision", Validate: Error, Check: Error, Command: expandDraft,
		Summary:     "A tool's name, a field of its logic or a variable's type is set twice",
		Explanation: "Logic merges field by field, and neither side may silently replace the other's gate.",
		Failing:     gated("order_id != null").and(draft(`"tool_logic": {"find_order": {"available_when": "true"}}`)),
		Passing:     gated("order_id != null").and(draft(`"tool_logic": {"find_order": {"unavailable_message": "Ask for the order."}}`)),
	})
	CapabilitySingleton = define(Rule{
		ID: "capability/singleton", Validate: Error, Check: Error, Command: expandDraft,
		Summary:     "A singleton capability is enabled in more than one stage",
		Explanation: "Its constraints allow it once in an agent.",
		Failing:     constrained(`"singleton": true`).and(draft("")).replacing("[{", `[{"id": "first", "config": {"tools": ["capability:orders"]}}, {`),
		Passing:     constrained(`"singleton": true`).and(draft("")),
	})
	CapabilityStageType = define(Rule{
		ID: "capability/stage-type", Validate: Error, Check: Error, Command: expandDraft,
		Summary:     "A capability is enabled in a stage of the wrong type",
		Explanation: "Its \"stage_types\" list the types of stage that it works in.",
		Failing:     constrained(`"stage_types": ["batch"]`).and(draft("")),
		Passing:     constrained(`"stage_types": ["conversational"]`).and(draft("")),
	})
	CapabilityRequires = define(Rule{
		ID: "capability/requires", Validate: Error, Check: Error, Command: expandDraft,
		Summary:     "A stage lacks a capability that another requires",
		Explanation: "The same stage must list it, as capability:SLUG or builtin:SLUG.",
		Failing:     constrained(`"requires": ["payments"]`).and(draft("")),
		Passing:     constrained(`"requires": ["payments"]`).and(draft("")).replacing(`:orders"`, `:orders", "builtin:payments"`),
	})
	CapabilityConstraint = define(Rule{
		ID: "capability/constraint", Validate: Error, Check: Error, Command: expandDraft,
		Summary:     "A stage fails an expression among a capability's constraints, or their scope is \"agent\"",
		Explanation: "The expression reads capability_config.KEY and stage.KEY. One that cannot be worked out fails too. No stage can have a capability of the scope \"agent\", which the host does not support.",
		Failing:     constrained(`"expressions": ["stage.id != 'main'"]`).and(draft("")),
		Passing:     constrained(`"expressions": ["stage.id == 'main'"]`).and(draft("")),
	})
	CapabilityConfig = define(Rule{
		ID: "capability/config", Validate: Warning, Check: Warning, Command: expandDraft,
		Summary:     "A stage's configuration of a capability does not fit its schema",
		Explanation: "The host only warns of this, and uses the values as they are. A configuration for a capability that the stage does not enable is ignored.",
		Failing:     configurable().and(draft(`"capability_configs": {"orders": {"shop": 7}}`)),
		Passing:     configurable().and(draft(`"capability_configs": {"orders": {"shop": "Acme"}}`)),
	})
	CapabilityUnconfigured = define(Rule{
		ID: "capability/unconfigured", Validate: Warning, Check: Warning, Command: expandDraft,
		Summary:     "A placeholder within a text has no value",
		Explanation: "It stays in the published text. A placeholder that is a whole string drops its key instead.",
		Failing:     configurable().and(draft("")),
		Passing:     configurable().and(draft(`"capability_configs": {"orders": {"shop": "Acme"}}`)),
	})
)
