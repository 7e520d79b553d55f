package expand

import (
	"cmp"
	"slices"

	"neuralis/internal/capability"
	"neuralis/internal/capability/expression"
	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/document/jsontree"
	"neuralis/internal/schema"
)

func (u *use) checkConstraints() {
	if u.manifest.SpansAgent() {
		u.findings.Add(diag.CapabilityConstraint.At(u.ref.Place, `%s has the scope "agent", which the host does not support`, u.slug).
			WithHint(`publish it with "scope": "stage", and enable it in each stage that needs it`))
	}
	stageType := u.stage.Get("type")
	if allowed := u.manifest.Get("constraints", "stage_types").Strings(); len(allowed) > 0 && !slices.Contains(allowed, stageType.Str()) {
		u.findings.Add(diag.CapabilityStageType.At(u.ref.Place, `the type of the stage %s is %s, which is not among the "stage_types" of %s`, u.stage.name, stageType.Describe(), u.slug).
			WithHint("enable it in a stage of type %s", diag.OneOf(allowed)))
	}
	for _, required := range u.manifest.Requires() {
		if !u.stage.enabled[required] {
			u.findings.Add(diag.CapabilityRequires.At(u.ref.Place, "%s requires %s, which the stage %s does not enable", u.slug, diag.Quote(required), u.stage.name).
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
		u.findings.Add(diag.CapabilityConstraint.At(u.ref.Place, "the stage %s fails the constraint %s of %s%s", u.stage.name, check.Expression.Describe(), u.slug, why).
			WithHint("%s", cmp.Or(check.Message, `change the stage's "capability_configs" so that it holds`)))
	}
}

func (u *use) evaluate(text string) (bool, error) {
	parsed, fault := expression.Parse(text)
	if fault != nil {
		return false, fault
	}
	return parsed.Holds(func(name []string) *document.Value {
		switch key := capability.ConfigKey(name); {
		case name[0] == "stage":
			return u.stage.Get(name[1:]...)
		case key == "":
			return cmp.Or(u.config.Values, jsontree.Object())
		default:
			return u.config.Get(key)
		}
	})
}

// checkConfigurations only warns, as the host does.
func (e *expander) checkConfigurations(s *stage, uses []*use) {
	for _, configured := range s.config.Get("capability_configs").Members() {
		if !s.enabled[configured.Key] {
			e.findings.Add(diag.CapabilityConfig.At(configured.KeyPlace, "the stage %s configures %s, but does not enable it", s.name, diag.Quote(configured.Key)).
				WithHint("add %s to its tools, or remove this", diag.Quote(capability.RefPrefix+configured.Key)))
		}
	}
	for _, u := range uses {
		values := cmp.Or(u.config.Values, &document.Value{Kind: document.Object, Place: u.ref.Place})
		if root := u.manifest.Get("config_schema"); root.Is(document.Object) {
			for _, mismatch := range schema.New(root).Check(root, values) {
				e.findings.Add(diag.CapabilityConfig.At(mismatch.Place, "the configuration of %s does not fit its schema: %s", u.slug, mismatch.Describe("it")).
					WithHint(`correct it under %s in the stage's "capability_configs"`, u.slug))
			}
		}
		for _, key := range u.config.Unresolved {
			e.findings.Add(diag.CapabilityUnconfigured.At(values.Place, "{{capability_config.%s}} has no value in the stage %s, so it stays in the text", diag.Printable(key), s.name).
				WithHint(`set %s under %s in the stage's "capability_configs"`, diag.Quote(key), u.slug))
		}
	}
}
