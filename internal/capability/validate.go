package capability

import (
	"maps"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/document/jsontree"
)

// maxManifestDepth leaves room for the records and configurations that a manifest is embedded in.
const maxManifestDepth = document.MaxDepth / 2

// Validate checks an assembled manifest against the whole contract.
func Validate(manifest Manifest, scope Scope) diag.List {
	return validate(manifest, scope, nil, nil)
}

// A validator holds what a manifest declares, so that each use can be checked against it.
type validator struct {
	manifest Manifest
	scope    Scope
	findings diag.List

	tools, variables, integrations declarations
	captures                       map[string][]*document.Value
	configKnown                    bool // false if the configuration's schema cannot be read
	secrets                        []diag.Place
}

func validate(manifest Manifest, scope Scope, unread map[string]bool, findings diag.List) diag.List {
	v := &validator{manifest: manifest, scope: scope, findings: findings, captures: manifest.Captures(), configKnown: !unread["config_schema"]}
	v.checkIdentity()
	v.tools = v.section("tools", "tool", unread)
	v.variables = v.section("variables", "variable", unread)
	v.integrations = v.section("integration_requirements", "integration requirement", unread)

	v.checkConfigSchema()
	v.checkVariables()
	v.checkIntegrations()
	v.checkTools()
	v.checkPrompt()
	v.checkLogic()
	v.checkActionCaptures()
	v.checkConstraints()
	v.checkEgress()
	v.checkTesting()
	v.checkCredentials()
	return masked(v.findings, v.secrets)
}

func (v *validator) add(finding diag.Finding) { v.findings.Add(finding) }

// optional gives an object's member if it is of the kind. One of another kind is reported; null is as good as missing.
func (v *validator) optional(object *document.Value, key string, kind document.Kind) *document.Value {
	if member := jsontree.First(object, key); member.Expect(kind, diag.Quote(key), diag.CapabilityShape, &v.findings) {
		return member
	}
	return nil
}

// requiredText gives a member that must be a string with something in it, or nil once that is reported.
func (v *validator) requiredText(object *document.Value, owner, key string) *document.Value {
	member := jsontree.First(object, key)
	switch {
	case member == nil:
		v.add(diag.CapabilityShape.At(object.Place, "%s has no %s", owner, diag.Quote(key)).WithHint(`add %s: "..."`, diag.Quote(key)))
	case member.Is(document.String) && strings.TrimSpace(member.Text) == "":
		v.add(diag.CapabilityShape.At(member.Place, "%s is empty", diag.Quote(key)).WithHint("fill it in"))
	default:
		return v.optional(object, key, document.String)
	}
	return nil
}

// items gives those of an array's items that are of the kind, and reports the rest.
func (v *validator) items(array *document.Value, kind document.Kind, noun string) []*document.Value {
	return slices.DeleteFunc(slices.Clone(array.Items()), func(item *document.Value) bool {
		return !item.Expect(kind, noun, diag.CapabilityShape, &v.findings)
	})
}

// oneOf reports a string that is not among the choices. A missing one passes.
func (v *validator) oneOf(value *document.Value, noun string, choices []string) bool {
	if value == nil || slices.Contains(choices, value.Text) {
		return true
	}
	v.add(diag.CapabilityShape.At(value.Place, "%s is not %s", value.Describe(), noun).
		WithHint("%suse %s", diag.DidYouMean(value.Text, choices), diag.OneOf(choices)))
	return false
}

// noteMisspeltKeys points out an unknown key that is close to a known one which the object lacks.
func (v *validator) noteMisspeltKeys(object *document.Value, known ...string) {
	for _, member := range object.MembersExcept(known...) {
		if near := diag.Nearest(member.Key, known, 1); len(near) > 0 && object.Get(near[0]) == nil {
			v.add(diag.CapabilityMisspeltKey.At(member.KeyPlace, "%s means nothing here, and passes through unread", diag.Quote(member.Key)).
				WithHint("did you mean %s?", diag.Quote(near[0])))
		}
	}
}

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

func (v *validator) section(key, noun string, unread map[string]bool) declarations {
	d := newDeclarations(noun)
	d.items = v.optional(v.manifest.Value, key, document.Array)
	d.partial = unread[key] || d.items == nil && jsontree.Present(v.manifest.Get(key))
	return d
}

func (v *validator) declare(d declarations, name string, at diag.Place, declaration *document.Value) {
	if first := d.byName[name]; first != nil {
		start, _ := first.Place.Range()
		v.add(diag.CapabilityDuplicate.At(at, "duplicate %s %s: line %d declares it already", d.noun, diag.Quote(name), start.Line).
			WithHint("rename one, or remove it"))
		return
	}
	d.byName[name] = declaration
}

func (d declarations) lacks(name string) bool { return !d.partial && d.byName[name] == nil }

// maxSuggestible keeps thousands of unknown names from each being compared with thousands of known ones.
const maxSuggestible = 500

func (d declarations) suggest(name string) string {
	if len(d.byName) > maxSuggestible {
		return ""
	}
	return diag.DidYouMean(name, slices.Collect(maps.Keys(d.byName)))
}

func (v *validator) useTool(name string, at diag.Place) {
	if v.tools.lacks(name) {
		v.add(diag.CapabilityUnknownTool.At(at, "the tool %s is not declared", diag.Quote(name)).
			WithHint("%sdeclare it in tools.json", v.tools.suggest(name)))
	}
}
