package registry

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"neuralis/internal/capability"
	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
	"neuralis/internal/schema"
)

// isConstraint reports whether a finding is an unmet constraint, after which the expansion is still complete.
func isConstraint(finding diag.Finding) bool {
	return slices.Contains([]*diag.Rule{ruleCapabilityConstraint, ruleCapabilityStageType, ruleCapabilityRequires, ruleCapabilitySingleton}, finding.Rule)
}

func (u *use) checkConstraints() {
	if first := u.singletons[u.slug]; first != nil && first != u.stage {
		u.findings.Add(ruleCapabilitySingleton.At(u.ref.Place, "%s is a singleton, and the stage %s enables it already", u.slug, first.name).
			WithHint("enable it in one stage only"))
	} else if u.manifest.Get("constraints", "singleton").IsTrue() {
		u.singletons[u.slug] = u.stage
	}
	if u.manifest.SpansAgent() {
		u.findings.Add(ruleCapabilityConstraint.At(u.ref.Place, `%s has the scope "agent", which the host does not support`, u.slug).
			WithHint(`publish it with "scope": "stage", and enable it in each stage that needs it`))
	}
	stageType := u.stage.Get("type")
	if allowed := u.manifest.Get("constraints", "stage_types").Strings(); len(allowed) > 0 && !slices.Contains(allowed, stageType.Str()) {
		u.findings.Add(ruleCapabilityStageType.At(u.ref.Place, `the type of the stage %s is %s, which is not among the "stage_types" of %s`, u.stage.name, stageType.Describe(), u.slug).
			WithHint("enable it in a stage of type %s", diag.OneOf(allowed)))
	}
	for _, required := range u.manifest.Requires() {
		if !u.stage.enabled[required] {
			u.findings.Add(ruleCapabilityRequires.At(u.ref.Place, "%s requires %s, which the stage %s does not enable", u.slug, diag.Quote(required), u.stage.name).
				WithHint("add %s to the stage's tools", diag.OneOf([]string{capability.RefPrefix + required, capability.BuiltinPrefix + required})))
		}
	}
	for _, check := range u.manifest.Checks() {
		holds, err := u.evaluate(check.Expression.Str())
		if holds {
			continue
		}
		why := ""
		if err != nil {
			why = ": " + err.Error()
		}
		u.findings.Add(ruleCapabilityConstraint.At(u.ref.Place, "the stage %s fails the constraint %s of %s%s", u.stage.name, check.Expression.Describe(), u.slug, why).
			WithHint("%s", cmp.Or(check.Message, `change the stage's "capability_configs" so that it holds`)))
	}
}

func (u *use) evaluate(text string) (bool, error) {
	parsed, fault := capability.ParseExpression(text)
	if fault != nil {
		return false, fault
	}
	return parsed.Holds(func(name []string) *document.Value {
		switch key := capability.ConfigKey(name); {
		case name[0] == "stage":
			return u.stage.Get(name[1:]...)
		case key == "":
			return cmp.Or(u.config.Values, document.NewObject())
		default:
			return u.config.Get(key)
		}
	})
}

// checkConfigurations only warns, as the host does.
func (e *expander) checkConfigurations(s *stage, uses []*use) {
	for _, configured := range s.config.Get("capability_configs").Members() {
		if !s.enabled[configured.Key] {
			e.findings.Add(ruleCapabilityConfig.At(configured.KeyPlace, "the stage %s configures %s, but does not enable it", s.name, diag.Quote(configured.Key)).
				WithHint("add %s to its tools, or remove this", diag.Quote(capability.RefPrefix+configured.Key)))
		}
	}
	for _, u := range uses {
		values := cmp.Or(u.config.Values, &document.Value{Kind: document.Object, Place: u.ref.Place})
		if root := u.manifest.Get("config_schema"); root.Is(document.Object) {
			for _, mismatch := range schema.New(root).Check(root, values) {
				e.findings.Add(ruleCapabilityConfig.At(mismatch.Place, "the configuration of %s does not fit its schema: %s", u.slug, mismatch.Describe("it")).
					WithHint(`correct it under %s in the stage's "capability_configs"`, u.slug))
			}
		}
		for _, refused := range u.config.Refused {
			e.findings.Add(ruleCapabilityConfigRefused.At(u.config.Get(refused.Key).Place, "%s", refused.Describe()).
				WithHint("change the value, or the tool in %s", u.slug))
		}
		for _, escaped := range u.config.EscapedInCode {
			e.findings.Add(ruleCapabilityConfigInCode.At(u.config.Get(escaped.Key).Place, "the value of %s is escaped for the Python of the tool %s; a host that expands this draft itself would change that code", diag.Quote(escaped.Key), diag.Quote(escaped.Tool)).
				WithHint("give the host the expanded configuration, or choose a value that needs no escaping"))
		}
		for _, key := range u.config.Unresolved {
			e.findings.Add(ruleCapabilityUnconfigured.At(values.Place, "{{capability_config.%s}} has no value in the stage %s, so it stays in the text", diag.Printable(key), s.name).
				WithHint(`set %s under %s in the stage's "capability_configs"`, diag.Quote(key), u.slug))
		}
	}
}

// declare records a list of variables, or an object of them by name.
func (e *expander) declare(variables *document.Value) {
	for _, variable := range variables.Items() {
		e.variables[variable.Get("name").Str()] = true
	}
	for _, name := range variables.Keys() {
		e.variables[name] = true
	}
}

// checkReads reports logic that reads a variable which nothing in the expanded draft declares or captures.
// Variables belong to the session, so any stage may declare one.
func (e *expander) checkReads(root *document.Value) {
	e.declare(root.Get("variables"))
	for _, stage := range root.Get("stages").Items() {
		e.declare(stage.Get("config", "variables"))
		for _, logic := range stage.Get("config", "tool_logic").Members() {
			e.declare(logic.Get("capture"))
		}
	}
	var names []string
	if len(e.variables) <= capability.MaxSuggestible {
		names = slices.Collect(maps.Keys(e.variables))
	}
	for _, used := range e.order {
		reported := map[string]bool{}
		for _, read := range used.Manifest.Reads() {
			if name := read.Root(); !e.variables[read.Name] && !e.variables[name] && !reported[name] {
				reported[name] = true
				e.findings.Add(capability.RuleCapabilityOutsideVariable.At(used.ref.Place, "the logic of %s reads the variable %s, which nothing in the draft declares", diag.Quote(used.Slug), diag.Quote(name)).
					WithHint(`%senable the capability that declares it, or add it to the stage's "variables"`, diag.DidYouMean(name, names)))
			}
		}
	}
}

// checkBuiltin holds a builtin: ref to its constraints. The ref stays, and nothing is merged: the host has the code.
func (e *expander) checkBuiltin(s *stage, ref *document.Value) {
	slug := strings.TrimPrefix(ref.Text, capability.BuiltinPrefix)
	record, err := e.resolve(slug)
	if _, missing := errors.AsType[*Refusal](err); err != nil && !missing {
		e.err = err
		return
	}
	manifest := capability.Builtin(slug)
	switch {
	case err == nil && record.Scope == capability.Shared:
		manifest = record.Manifest
	case capability.IsBuiltin(slug):
		if !document.Present(s.Get("type")) { // the host's default type is not known
			document.DeleteMember(manifest.Get("constraints"), "stage_types")
		}
	case err == nil:
		finding := ruleCapabilityUnknownBuiltin.At(ref.Place, "this ref brings in nothing of the registry's tenant capability %s", diag.Quote(slug)).
			WithHint("write %s, unless the host has a built-in of that name", diag.Quote(capability.RefPrefix+slug))
		finding.Severity = diag.Note
		e.findings.Add(finding)
		return
	default:
		if near := diag.Nearest(slug, capability.BuiltinSlugs(), 1); near != nil {
			e.findings.Add(ruleCapabilityUnknownBuiltin.At(ref.Place, "no built-in %s is known", diag.Quote(slug)).
				WithHint("if the host has it, publish its manifest with --scope shared").Suggest(slug, near...))
		}
		return
	}
	values := cmp.Or(document.First(s.config.Get("builtin_tool_configs"), slug), document.First(s.config.Get("capability_configs"), slug))
	u := &use{e, s, ref, diag.Quote(slug), manifest, &capability.Configuration{Values: values}}
	u.checkConstraints()
	e.declare(manifest.Get("variables"))
}

var (
	ruleCapabilityStageType = diag.Define(diag.Rule{
		ID: "capability/stage-type", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error, Command: example.ExpandDraft,
		Summary:     "A capability is enabled in a stage of the wrong type",
		Explanation: "Its \"stage_types\" list the types of stage that it works in.",
		Failing:     example.Constrained(`"stage_types": ["batch"]`).And(example.Draft("")),
		Passing:     example.Constrained(`"stage_types": ["conversational"]`).And(example.Draft("")),
	})
	ruleCapabilityRequires = diag.Define(diag.Rule{
		ID: "capability/requires", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error, Command: example.ExpandDraft,
		Summary:     "A stage lacks a capability that another requires",
		Explanation: "The same stage must list it, as capability:SLUG or builtin:SLUG.",
		Failing:     example.Constrained(`"requires": ["payments"]`).And(example.Draft("")),
		Passing:     example.Constrained(`"requires": ["payments"]`).And(example.Draft("")).Replacing(`:orders"`, `:orders", "builtin:payments"`),
	})
	ruleCapabilityConstraint = diag.Define(diag.Rule{
		ID: "capability/constraint", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error, Command: example.ExpandDraft,
		Summary:     "A stage fails an expression among a capability's constraints, or their scope is \"agent\"",
		Explanation: "The expression reads capability_config.KEY and stage.KEY. One that cannot be worked out fails too. No stage can have a capability of the scope \"agent\", which the host does not support.",
		Failing:     example.Constrained(`"expressions": ["stage.id != 'main'"]`).And(example.Draft("")),
		Passing:     example.Constrained(`"expressions": ["stage.id == 'main'"]`).And(example.Draft("")),
	})
	ruleCapabilityConfig = diag.Define(diag.Rule{
		ID: "capability/config", Basis: diag.Spec, Validate: diag.Warning, Check: diag.Warning, Command: example.ExpandDraft,
		Summary:     "A stage's configuration of a capability does not fit its schema",
		Explanation: "The host only warns of this, and uses the values as they are. A configuration for a capability that the stage does not enable is ignored.",
		Failing:     example.Configurable().And(example.Draft(`"capability_configs": {"orders": {"shop": 7}}`)),
		Passing:     example.Configurable().And(example.Draft(`"capability_configs": {"orders": {"shop": "Acme"}}`)),
	})
	ruleCapabilityConfigInCode = diag.Define(diag.Rule{
		ID: "capability/config-in-code", Basis: diag.Spec, Validate: diag.Warning, Check: diag.Warning, Command: example.ExpandDraft,
		Summary:     "A configured value needs escaping in the Python that it is put into",
		Explanation: "`neuralis capability expand` escapes it, but the host's own expander is not known to. A quote then ends the string around it, a text outside a string runs as code, and JSON's true, false and null are not Python.",
		Failing:     configuredPython("", `The \"North\" shop`),
		Passing:     configuredPython("", "The North shop"),
	})
	ruleCapabilityConfigRefused = diag.Define(diag.Rule{
		ID: "capability/config-refused", Basis: diag.Advice, Validate: diag.Error, Check: diag.Error, Command: example.ExpandDraft,
		Summary:     "A configured value cannot be written where its placeholder stands",
		Explanation: "It would change the code, the address or the headers around it, and that place has no way to escape it.",
		Failing:     configuredPython("r", `The \"North\" shop`),
		Passing:     configuredPython("", `The \"North\" shop`),
	})
	ruleCapabilityUnconfigured = diag.Define(diag.Rule{
		ID: "capability/unconfigured", Basis: diag.Spec, Validate: diag.Warning, Check: diag.Warning, Command: example.ExpandDraft,
		Summary:     "A placeholder within a text has no value",
		Explanation: "It stays in the published text. A placeholder that is a whole string drops its key instead.",
		Failing:     example.Configurable().And(example.Draft("")),
		Passing:     example.Configurable().And(example.Draft(`"capability_configs": {"orders": {"shop": "Acme"}}`)),
	})
	ruleCapabilityUnknownBuiltin = diag.Define(diag.Rule{
		ID: "capability/unknown-builtin", Basis: diag.Inference, Validate: diag.Warning, Check: diag.Warning, Command: example.ExpandDraft,
		Summary:     "A builtin: ref misspells a built-in, or names a tenant capability",
		Explanation: "Such a ref resolves only through the registry's shared rows. Other unknown names pass, since the host may have more built-ins than its specification names.",
		Failing:     example.Workspace("").And(example.Draft("")).Replacing(`:orders"`, `:orders", "builtin:payment"`),
		Passing:     example.Workspace("").And(example.Draft("")).Replacing(`:orders"`, `:orders", "builtin:payments"`),
	})
)

func configuredPython(prefix, shop string) diag.Example {
	return example.PythonTool("tools/total.py").Replacing("def ", "SHOP = "+prefix+"\"{{capability_config.shop}}\"\ndef ").
		And(example.Configurable()[1:2]).And(example.Draft(`"capability_configs": {"orders": {"shop": "` + shop + `"}}`))
}
