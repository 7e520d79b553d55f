package diag

// Rules of a package as a whole, and of its manifest.
var (
	PackageUnrecognised = define(Rule{
		ID: "package/unrecognised", Validate: Error, Check: Error,
		Summary: "The host does not take the folder for a package",
		Explanation: "A package's top level holds package.json, neuralis.package.json, skills, agents, rules, commands, hooks, guidances, " +
			".claude, .gemini, .cursor, SKILL.md, AGENTS.md or CLAUDE.md. Tools, docs or workflows alone do not count.",
		Command: "validate notes",
		Failing: tool("", "").at("notes/tools/echo.json"),
		Passing: tool("", "").at("notes/tools/echo.json").and(file("notes/package.json", `{"neuralis": {}}`)),
	})
	PackageTooManyFiles = define(Rule{
		ID: "package/too-many-files", Validate: Error, Check: Error,
		Summary:     "A package has more than 200,000 files, or more than 10,000 tools or workflows",
		Explanation: "Such a folder is not read to its end. node_modules and hidden folders do not count.",
		Failing:     file("tools/"+CopyMark+".json", "{}").copied(10_001),
		Passing:     tool("", ""),
	})
	FileOutsidePackage = define(Rule{
		ID: "file/outside-package", Validate: Error, Check: Error,
		Summary: "A link leads out of the package",
		Explanation: "The host keeps a package's reads within its folder, and the target is not shipped with it. " +
			"Among markdown files, where only that file is lost, `validate` gives a warning.",
		Failing: link("tools/echo.json", "../.."),
		Passing: tool("", ""),
	})
	ManifestShape = define(Rule{
		ID: "manifest/shape", Validate: Error, Check: Error,
		Summary:     "A field of the manifest has the wrong type",
		Explanation: "The definition is the \"neuralis\" object of package.json, or the whole of neuralis.package.json.",
		Failing:     manifest(`"runtime": "wasm"`),
		Passing:     manifest(`"runtime": {"type": "wasm"}`).and(file("src/lifecycle.ts", "export function init() {}")),
	})
	ManifestDoubtful = define(Rule{
		ID: "manifest/doubtful", Validate: Warning, Check: Warning,
		Summary:     "A field of the manifest is not as the host is known to read it",
		Explanation: "The host's validator for this field is not public, so it may ignore the value or refuse it.",
		Failing:     manifest(`"dataLayout": {"directories": ["my notes"]}`),
		Passing:     manifest(`"dataLayout": {"directories": ["my-notes"]}`),
	})
	ManifestMisspeltKey = define(Rule{
		ID: "manifest/misspelt-key", Validate: Off, Check: Warning,
		Summary:     "A key of the manifest is nearly a known one",
		Explanation: "The host passes over a key that it does not know.",
		Failing:     manifest(`"credential": []`),
		Passing:     manifest(`"credentials": []`),
	})
	ManifestID = define(Rule{
		ID: "manifest/id", Validate: Error, Check: Error,
		Summary: "The id is not a lowercase npm name",
		Explanation: "The id is the first of neuralis.id, npm's name, the id in neuralis.package.json, and the folder's name. " +
			"A first-party package's id is always npm's name.",
		Failing: manifest(`"id": "My Notes"`),
		Passing: manifest(`"id": "my-notes"`),
	})
	ManifestReservedID = define(Rule{
		ID: "manifest/reserved-id", Validate: Error, Check: Error,
		Summary:     "The id is reserved",
		Explanation: "A package's routes lie under /api/packages/ID, beside the host's own. The scope @neuralis is for first-party packages.",
		Failing:     manifest(`"id": "widgets"`),
		Passing:     manifest(`"id": "my-widgets"`),
	})
	ManifestNotInstallable = define(Rule{
		ID: "manifest/not-installable", Validate: Error, Check: Error,
		Summary:     "A first-party package has no npm name, or no \"neuralis\" object",
		Explanation: "The host finds first-party packages among its dependencies, by that object in their package.json.",
		Command:     "validate --trust first-party",
		Failing:     file("package.json", `{"name": "demo"}`),
		Passing:     file("package.json", `{"name": "demo", "neuralis": {}}`),
	})
	ManifestDeclaredTrust = define(Rule{
		ID: "manifest/declared-trust", Validate: Note, Check: Note,
		Summary: "The tier was taken from the manifest",
		Explanation: "The host overwrites access.trust. A project's package starts untrusted, an admin can raise it to trusted, " +
			"and only an installed dependency is first-party.",
		Failing: manifest(`"access": {"trust": "trusted"}`),
		Passing: manifest(`"access": {"trust": "untrusted"}`),
	})
	ManifestFirstPartyOnly = define(Rule{
		ID: "manifest/first-party-only", Validate: Warning, Check: Warning,
		Summary:     "A field counts only in a first-party package",
		Explanation: "At a lower tier the package loads without its provides, events, configSettings and app.module.",
		Failing:     manifest(`"provides": ["agent-directory"]`),
		Passing:     manifest(`"id": "demo"`),
	})
	ManifestHidden = define(Rule{
		ID: "manifest/hidden", Validate: Off, Check: Note,
		Summary:     "The manifest hides the package",
		Explanation: "meta.hosts without \"neuralis-workspace\" hides it from the workspace, and referenceOnly keeps a dependency from loading.",
		Failing:     manifest(`"meta": {"hosts": ["neuralis-server"]}`),
		Passing:     manifest(`"meta": {"hosts": ["neuralis-server", "neuralis-workspace"]}`),
	})
	ManifestUnknownService = define(Rule{
		ID: "manifest/unknown-service", Validate: Warning, Check: Error,
		Summary:     "\"provides\" names a service contract that the host does not have, or one twice",
		Explanation: "It lists the host's own contracts. A package's features go in requires.providesFeatures.",
		Failing:     manifest(`"provides": ["agents-directory"]`),
		Passing:     manifest(`"provides": ["agent-directory"]`),
	})
	ManifestAppModule = define(Rule{
		ID: "manifest/app-module", Validate: Warning, Check: Error,
		Summary:     "app.module names what the host will not attach",
		Explanation: "Its files lie under dist/app/, and the modules that it provides are subpaths of the package's id.",
		Command:     "validate --trust first-party",
		Failing:     manifest(`"app": {"module": {"entry": "app/host.js"}}`),
		Passing:     manifest(`"app": {"module": {"entry": "dist/app/host.js"}}`),
	})
	ManifestDataLayout = define(Rule{
		ID: "manifest/data-layout", Validate: Error, Check: Error,
		Summary: "dataLayout is malformed",
		Explanation: "The host writes the directories into every agent's prompt, so each is one plain name, listed once. " +
			"A machineWritten row has a glob, relative to the package's data folder, and a class.",
		Failing: manifest(`"dataLayout": {"directories": ["../notes"]}`),
		Passing: manifest(`"dataLayout": {"directories": ["notes"]}`),
	})
	ManifestURIPolicy = define(Rule{
		ID: "manifest/uri-policy", Validate: Error, Check: Error,
		Summary:     "A URI policy reaches beyond the package",
		Explanation: "A package sets baselines only under packages://<self>/ and data://<self>/.",
		Failing:     manifest(`"uriPolicies": [{"pattern": "data://other/**", "permissions": {"read": true}}]`),
		Passing:     manifest(`"uriPolicies": [{"pattern": "data://<self>/**", "permissions": {"read": true}}]`),
	})
)
