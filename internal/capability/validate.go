package capability

import (
	"maps"
	"slices"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
)

// maxManifestDepth leaves room for the records and configurations that a manifest is embedded in.
const maxManifestDepth = document.MaxDepth / 2

// Validate checks an assembled manifest against the whole contract. It finds what the manifest requires among the others.
func Validate(manifest Manifest, scope Scope, others Lookup) diag.List {
	return validate(manifest, scope, others, nil, nil)
}

// A validator holds what a manifest declares, so that each use can be checked against it.
type validator struct {
	manifest Manifest
	scope    Scope
	others   Lookup
	findings diag.List
	must     document.Shape

	tools, variables, integrations declarations
	captures                       map[string][]*document.Value
	configKnown                    bool // false if the configuration's schema cannot be read
	secrets                        []diag.Place
}

func validate(manifest Manifest, scope Scope, others Lookup, unread map[string]bool, findings diag.List) diag.List {
	v := &validator{manifest: manifest, scope: scope, others: others, findings: findings, captures: manifest.Captures()}
	v.must = document.Shape{Rule: ruleCapabilityShape, Findings: &v.findings, NullIsMissing: true, MarkWholeObject: true}
	v.checkIdentity()
	v.tools = v.section(manifest.Value, "tools", "tool", unread)
	v.variables = v.section(manifest.Value, "variables", "variable", unread)
	v.integrations = v.section(manifest.Value, "integration_requirements", "integration requirement", unread)

	v.configKnown = v.checkSchema(manifest.Value, "config_schema") && !unread["config_schema"]
	v.checkVariables()
	v.checkIntegrations()
	v.checkTools()
	v.checkPrompt()
	v.checkLogic()
	v.checkMisplacedGuards()
	v.checkReads()
	v.checkUnfilledPlaceholders()
	v.checkActionCaptures()
	v.checkConstraints()
	v.checkEgress()
	v.checkTesting()
	v.checkCredentials()
	return masked(v.findings, v.secrets)
}

func (v *validator) add(finding diag.Finding) { v.findings.Add(finding) }

// declarations are the names of one kind of thing.
type declarations struct {
	noun   string
	items  *document.Value
	byName map[string]*document.Value
	// partial is set when some could not be read. No use is then reported: its cause already is.
	partial bool
}

func newDeclarations(noun string) declarations {
	return declarations{noun: noun, byName: map[string]*document.Value{}}
}

func (v *validator) section(owner *document.Value, key, noun string, unread map[string]bool) declarations {
	d := newDeclarations(noun)
	d.items = v.must.Member(owner, key, document.Array)
	d.partial = unread[key] || d.items == nil && document.Present(owner.Get(key))
	return d
}

func (v *validator) declare(d declarations, name string, at diag.Place, declaration *document.Value) {
	if first := d.byName[name]; first != nil {
		start, _ := first.Place.Range()
		v.add(ruleCapabilityDuplicate.At(at, "duplicate %s %s: line %d declares it already", d.noun, diag.Quote(name), start.Line).
			WithHint("rename one, or remove it"))
		return
	}
	d.byName[name] = declaration
}

// declareBy declares an object under the text of one of its members, and returns that member or nil.
func (v *validator) declareBy(key string, d declarations, declaration *document.Value) *document.Value {
	name := v.must.NeedText(declaration, key)
	if name != nil {
		v.declare(d, name.Text, name.Place, declaration)
	}
	return name
}

func (d declarations) lacks(name string) bool { return !d.partial && d.byName[name] == nil }

// MaxSuggestible keeps thousands of unknown names from each being compared with thousands of known ones.
const MaxSuggestible = 500

// suggestible returns the names to suggest from, or none if there are too many.
func (d declarations) suggestible() []string {
	if len(d.byName) > MaxSuggestible {
		return nil
	}
	return slices.Collect(maps.Keys(d.byName))
}

func (v *validator) useTool(name string, at diag.Place) {
	if v.tools.lacks(name) {
		v.add(ruleCapabilityUnknownTool.At(at, "the tool %s is not declared", diag.Quote(name)).
			WithHint("declare it in tools.json").SuggestNearest(name, v.tools.suggestible()))
	}
}

var (
	ruleCapabilityShape = diag.Define(diag.Rule{
		ID: "capability/shape", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error, Command: example.ValidateCapability,
		Summary:     "A field of a capability is missing or has the wrong form",
		Explanation: "The message names the field, and the hint says what would pass. Keys that the contract does not know pass through.",
		Failing:     example.Workspace("").And(example.File("variables.json", `{"order_id": "string"}`)),
		Passing:     example.Workspace("").And(example.OrderVariable()),
	})
	ruleCapabilityDuplicate = diag.Define(diag.Rule{
		ID: "capability/duplicate", Basis: diag.Advice, Validate: diag.Error, Check: diag.Error, Command: example.ValidateCapability,
		Summary:     "A name is declared twice",
		Explanation: "Tools, parameters, variables, integration requirements, scenarios and variants are found by name.",
		Failing:     example.Workspace("").And(example.File("variables.json", `[{"name": "order_id"}, {"name": "order_id"}]`)),
		Passing:     example.Workspace("").And(example.File("variables.json", `[{"name": "order_id"}, {"name": "order_total"}]`)),
	})
	ruleCapabilityUnknownTool = diag.Define(diag.Rule{
		ID: "capability/unknown-tool", Basis: diag.Inference, Validate: diag.Error, Check: diag.Error, Command: example.ValidateCapability,
		Summary:     "Logic, a prompt or a test names a tool that is not declared",
		Explanation: "A gate on it would guard nothing, and its {{TOOL:...}} token would reach the model as it is.",
		Failing:     example.ManualTool("").And(example.File("prompt.md", "Call {{TOOL:find_orders}}.")),
		Passing:     example.ManualTool("").And(example.File("prompt.md", "Call {{TOOL:find_order}}.")),
	})
)
