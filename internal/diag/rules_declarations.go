package diag

// setting is a manifest with one platform setting.
func setting(members string) Example {
	return manifest(`"configSettings": [{"label": "A setting", ` + members + `}]`)
}

// Rules of what a manifest declares: its runtime, features, credentials and settings.
var (
	RuntimeUnknown = define(Rule{
		ID: "runtime/unknown", Validate: Warning, Check: Error,
		Summary:     "The host has no such runtime, or cannot reach its module",
		Explanation: "None of the package's code runs. A package without code leaves \"runtime\" out.",
		Command:     "validate",
		Failing:     manifest(`"runtime": {"type": "python"}`),
		Passing:     manifest(`"runtime": {"type": "wasm"}`),
	})
	RuntimeNotRun = define(Rule{
		ID: "runtime/not-run", Validate: Warning, Check: Warning,
		Summary:     "A node or mcp runtime does not run below first-party",
		Explanation: "The package loads as partial: its tools are listed, and calls of them fail.",
		Command:     "validate",
		Failing:     manifest(`"runtime": {"type": "node"}`),
		Passing:     manifest(`"runtime": {"type": "wasm"}`),
	})
	RuntimeEmbeddedBinding = define(Rule{
		ID: "runtime/embedded-binding", Validate: Error, Check: Error,
		Summary:     "Embedded binding requires first-party trust",
		Explanation: "It would run the package within the host's own process. A tool's \"transport\": \"embedded\" is another matter, and is allowed.",
		Command:     "validate",
		Failing:     manifest(`"runtime": {"type": "wasm", "binding": "embedded"}`),
		Passing:     manifest(`"runtime": {"type": "wasm"}`),
	})
	RuntimeSkillScripts = define(Rule{
		ID: "runtime/skill-scripts", Validate: Error, Check: Error,
		Summary:     "skillScripts is not allowed at this tier, or is unknown",
		Explanation: "It is \"host\", \"wasm-only\" or \"none\". An untrusted package's scripts never run, so it may declare only \"none\".",
		Failing:     manifest(`"runtime": {"skillScripts": "host"}`),
		Passing:     manifest(`"runtime": {"skillScripts": "none"}`),
	})
	RequiresShape = define(Rule{
		ID: "requires/shape", Validate: Error, Check: Error,
		Summary: "A \"requires\" is malformed",
		Explanation: "In a contribution it holds lists of feature ids. In the manifest, providesFeatures lists ids or objects with an id, " +
			"accessFeature is one id, and defaultRoleGrants has a list of ids for each role.",
		Failing: tool("", `"requires": {"features": "files.read"}`),
		Passing: tool("", `"requires": {"features": ["files.read"]}`),
	})
	RequiresUnknownKey = define(Rule{
		ID: "requires/unknown-key", Validate: Warning, Check: Warning,
		Summary:     "A \"requires\" has a key that is not known to be read",
		Explanation: "A gate under a wrong key gates nothing.",
		Failing:     tool("", `"requires": {"feature": ["files.read"]}`),
		Passing:     tool("", `"requires": {"features": ["files.read"]}`),
	})
	RequiresSkippedGrant = define(Rule{
		ID: "requires/skipped-grant", Validate: Off, Check: Warning,
		Summary:     "The host skips a default role grant",
		Explanation: "It silently skips \"*\", a feature that the package does not provide, a grant to owner, and below first-party a grant to admin.",
		Failing:     manifest(`"requires": {"providesFeatures": ["demo.read"], "defaultRoleGrants": {"member": ["*"]}}`),
		Passing:     manifest(`"requires": {"providesFeatures": ["demo.read"], "defaultRoleGrants": {"member": ["demo.read"]}}`),
	})
	CredentialInvalid = define(Rule{
		ID: "credential/invalid", Validate: Error, Check: Error,
		Summary:     "A credential is malformed",
		Explanation: "Each has a label and an id of its own. The id becomes a file's name, so it has at most 128 plain characters.",
		Failing:     manifest(`"credentials": [{"id": "crm/key", "label": "CRM key"}]`),
		Passing:     manifest(`"credentials": [{"id": "CRM_KEY", "label": "CRM key"}]`),
	})
	CredentialReserved = define(Rule{
		ID: "credential/reserved", Validate: Error, Check: Error,
		Summary:     "A credential's id belongs to the host",
		Explanation: "The host resolves git and MCP credentials for each member. Only a first-party package may declare one.",
		Failing:     manifest(`"credentials": [{"id": "git.github.com.pat", "label": "Token"}]`),
		Passing:     manifest(`"credentials": [{"id": "demo.github.token", "label": "Token"}]`),
	})
	CredentialRetiredField = define(Rule{
		ID: "credential/retired-field", Validate: Warning, Check: Warning,
		Summary:     "A credential has a retired field",
		Explanation: "Nothing reads description, isSecret, isRequired, scopeHint or envVar. `neuralis check --fix` removes them.",
		Failing:     manifest(`"credentials": [{"id": "CRM_KEY", "label": "CRM key", "isSecret": true}]`),
		Passing:     manifest(`"credentials": [{"id": "CRM_KEY", "label": "CRM key"}]`),
	})
	ConfigInvalid = define(Rule{
		ID: "config/invalid", Validate: Error, Check: Error,
		Summary:     "A platform setting is malformed",
		Explanation: "Each has a camelCase key of its own, a type, and a default of that type within its min and max.",
		Failing:     setting(`"key": "pageSize", "type": "number", "default": "10"`),
		Passing:     setting(`"key": "pageSize", "type": "number", "default": 10`),
	})
	ConfigSecret = define(Rule{
		ID: "config/secret", Validate: Warning, Check: Warning,
		Summary:     "A platform setting looks like a secret",
		Explanation: "A setting's value, even one from the environment, is shown to admins. A credential's is encrypted.",
		Failing:     setting(`"key": "apiKey", "type": "string", "default": ""`),
		Passing:     manifest(`"credentials": [{"id": "DEMO_API_KEY", "label": "API key"}]`),
	})
	ConfigJSONFallback = define(Rule{
		ID: "config/json-fallback", Validate: Warning, Check: Warning,
		Summary:     "A json setting has an envFallback",
		Explanation: "An environment variable is text, and the host warns of one that stands in for a structured value.",
		Failing:     setting(`"key": "layout", "type": "json", "default": {}, "envFallback": "DEMO_LAYOUT"`),
		Passing:     setting(`"key": "layout", "type": "json", "default": {}`),
	})
)
