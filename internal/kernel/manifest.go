package kernel

import (
	"cmp"
	"slices"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
)

var definitionKeys = []string{
	"id", "name", "version", "description", "descriptionForModel", "authors", "tags", "license", "icon", "homepage", "repository",
	"tools", "commands", "resources", "hooks", "skills", "instructions", "rules", "agents", "docs", "workflows", "connectors",
	"sources", "credentials", "configSettings", "policies", "uriPolicies", "team", "provides", "events", "app", "ui",
	"requires", "source", "runtime", "access", "meta", "dataLayout", "lifecycle", "referenceOnly", "optional",
}

func (r *reader) readManifest(trust Trust) {
	pkg, must := r.pkg, r.under(ruleManifestShape)
	readRoot := func(name string) *document.Value {
		if !pkg.has(name) {
			return nil
		}
		if root := r.readJSON(entry{path: name, link: true}); must.Expect(root, document.Object, name) {
			return root
		}
		return nil
	}
	pkg.NPM = readRoot(NPMManifest)
	if pkg.Definition = must.Object(pkg.NPM.Get("neuralis")); pkg.NPM.Get("neuralis") == nil {
		pkg.Definition = readRoot(FlatManifest)
	}
	if !IsPackage(r.pkg.Files, pkg.Dir) {
		r.under(rulePackageUnrecognised).Fault(diag.InFile(pkg.Dir), `add a package.json that holds "neuralis": {}`,
			"the host does not take this folder for a package: its top level has no manifest, and no skills, agents or rules")
	}

	declaration := pkg.Definition.Get("access", "trust")
	declared := parseTrust(declaration.Str())
	pkg.ManifestTrust = cmp.Or(declared, Untrusted)
	pkg.Trust, pkg.TrustFromManifest = cmp.Or(trust, pkg.ManifestTrust), trust == Declared && declared != Declared
	r.readDefinition()
	if pkg.TrustFromManifest && pkg.Trust > Untrusted {
		r.noteDeclaredTrust(declaration)
	}
}

// readDefinition is all that depends on the tier.
func (r *reader) readDefinition() {
	definition := r.pkg.Definition
	r.readIdentity(definition)
	r.readMetadata(definition)
	r.readRuntime(definition.Get("runtime"))
	r.readRequirements(definition.Get("requires"))
	r.checkStrayGates(definition, packageGateHint, definitionKeys...)
	for _, object := range []*document.Value{r.pkg.NPM, definition.Get("access"), definition.Get("app"), definition.Get("meta")} {
		r.checkStrayGates(object, packageGateHint)
	}
	r.readDataLayout(definition.Get("dataLayout"))
	r.readCredentials(definition.Get("credentials"))
	r.readConfigSettings(definition.Get("configSettings"))
	r.readCapabilities(definition)
	r.readApp(definition)
}

func (r *reader) readMetadata(definition *document.Value) {
	must, should := r.under(ruleManifestShape), r.under(ruleManifestDoubtful)
	must.Fields(definition, document.String, "id", "name", "version", "description", "descriptionForModel")
	must.Fields(definition, document.Bool, "referenceOnly", "optional")
	must.Fields(definition, document.Object, "access", "meta", "source")
	must.Items(definition.Get("tags"), document.String)
	// Authors carry these over from npm, where they may be objects.
	should.Fields(definition, document.String, "license", "icon", "homepage", "repository")
	if authors := definition.Get("authors"); must.Is(authors, document.Array) {
		should.Items(authors, document.String)
	}
	if trust := definition.Get("access", "trust"); trust.Str() != "native" {
		should.OneOf(trust, TrustNames...)
	}
	must.Items(definition.Get("meta", "families"), document.String)
	hosts := definition.Get("meta", "hosts")
	if len(must.Items(hosts, document.String)) > 0 && !slices.Contains(hosts.Strings(), "neuralis-workspace") {
		r.under(ruleManifestHidden).Fault(hosts.Opening(), `add "neuralis-workspace", or remove "hosts"`, `"hosts" leaves out the workspace, so the package is hidden there`)
	}
	// An unlisted key may be one that the host knows. Only a near miss is worth a word.
	for _, member := range definition.MembersExcept(definitionKeys...) {
		if nearest := diag.Nearest(member.Key, definitionKeys, 1); nearest != nil {
			r.findings.Add(ruleManifestMisspeltKey.At(member.KeyPlace, "the key %s is not known to be read", document.Label(member)).Suggest(member.Key, nearest...))
		}
	}
}

// onlyFirstParty warns of a declaration that the host drops at this tier.
func (r *reader) onlyFirstParty(declaration *document.Value, name string) {
	if declaration != nil && len(declaration.Children) > 0 && r.pkg.Trust < FirstParty {
		r.under(ruleManifestFirstPartyOnly).Fault(declaration.KeyPlace, "remove it, or pass --trust first-party if the host installs the package as a dependency",
			"%s counts only in a first-party package, and is ignored at the %s tier", name, r.pkg.Trust)
	}
}

var (
	rulePackageUnrecognised = diag.Define(diag.Rule{
		ID: "package/unrecognised", Basis: diag.HostSource, Validate: diag.Error, Check: diag.Error,
		Summary: "The host does not take the folder for a package",
		Explanation: "A package's top level holds package.json, neuralis.package.json, skills, agents, rules, commands, hooks, guidances, " +
			".claude, .gemini, .cursor, SKILL.md, AGENTS.md or CLAUDE.md. Tools, docs or workflows alone do not count.",
		Command: "validate notes",
		Failing: example.Tool("", "").At("notes/tools/echo.json"),
		Passing: example.Tool("", "").At("notes/tools/echo.json").And(example.File("notes/package.json", `{"neuralis": {}}`)),
	})
	ruleManifestShape = diag.Define(diag.Rule{
		ID: "manifest/shape", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error,
		Summary:     "A field of the manifest has the wrong type",
		Explanation: "The definition is the \"neuralis\" object of package.json, or the whole of neuralis.package.json.",
		Failing:     example.Manifest(`"runtime": "wasm"`),
		Passing:     example.Manifest(`"runtime": {"type": "wasm"}`).And(example.File("src/lifecycle.ts", "export function init() {}")),
	})
	ruleManifestDoubtful = diag.Define(diag.Rule{
		ID: "manifest/doubtful", Basis: diag.Inference, Validate: diag.Warning, Check: diag.Warning,
		Summary:     "A field of the manifest is not as the host is known to read it",
		Explanation: "The host's validator for this field is not public, so it may ignore the value or refuse it.",
		Failing:     example.Manifest(`"dataLayout": {"directories": ["my notes"]}`),
		Passing:     example.Manifest(`"dataLayout": {"directories": ["my-notes"]}`),
	})
	ruleManifestMisspeltKey = diag.Define(diag.Rule{
		ID: "manifest/misspelt-key", Basis: diag.Advice, Validate: diag.Off, Check: diag.Warning,
		Summary:     "A key of the manifest is nearly a known one",
		Explanation: "The host passes over a key that it does not know.",
		Failing:     example.Manifest(`"credential": []`),
		Passing:     example.Manifest(`"credentials": []`),
	})
	ruleManifestFirstPartyOnly = diag.Define(diag.Rule{
		ID: "manifest/first-party-only", Basis: diag.Spec, Validate: diag.Warning, Check: diag.Warning,
		Summary:     "A field counts only in a first-party package",
		Explanation: "At a lower tier the package loads without its provides, events, configSettings and app.module.",
		Failing:     example.Manifest(`"provides": ["agent-directory"]`),
		Passing:     example.Manifest(`"id": "demo"`),
	})
)
