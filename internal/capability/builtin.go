package capability

import (
	"maps"
	"slices"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
)

// builtins holds the little that the specification says of each of the host's own capabilities.
var builtins = map[string]string{
	"customer_authentication": `{"variables": [{"name": "customer_auth_status", "type": "string"}], "constraints": {"stage_types": ["conversational"]}}`,
	"external_consult":        `{}`,
	"ivr_navigation":          `{}`,
	"message_injection":       `{}`,
	"payments":                `{}`,
	"transfer_agent":          `{}`,
}

// BuiltinSlugs lists the built-ins that the specification names. The host may have more.
func BuiltinSlugs() []string { return slices.Sorted(maps.Keys(builtins)) }

// IsBuiltin reports whether the specification names a built-in of that slug.
func IsBuiltin(slug string) bool { return builtins[slug] != "" }

// Builtin returns the known part of a built-in's manifest, whose Value is nil for any other slug.
// A registry's shared row takes precedence over it.
func Builtin(slug string) Manifest {
	return Manifest{document.ParseValue(slug, []byte(builtins[slug]))}
}

// A Lookup finds another capability by slug. A nil Lookup finds none.
type Lookup func(slug string) (Manifest, bool)

// Find calls the Lookup, if there is one.
func (l Lookup) Find(slug string) (Manifest, bool) {
	if l == nil {
		return Manifest{}, false
	}
	return l(slug)
}

func (v *validator) checkShadowing() {
	if slug := v.manifest.Get("slug"); v.scope != Shared && IsBuiltin(slug.Str()) {
		v.add(ruleCapabilityBuiltinSlug.At(slug.Place, "%s is the slug of one of the host's built-ins", slug.Describe()).
			WithHint("choose another slug; or, to describe the built-in itself, pass --scope shared"))
	}
}

var ruleCapabilityBuiltinSlug = diag.Define(diag.Rule{
	ID: "capability/builtin-slug", Basis: diag.Spec, Validate: diag.Warning, Check: diag.Warning, Command: example.ValidateCapability,
	Summary:     "A tenant capability has the slug of a built-in",
	Explanation: "It would satisfy a \"requires\" that means the built-in. `publish` and `import` refuse it, unless the registry has it already.",
	Failing:     example.Workspace("").Replacing("orders", "payments"),
	Passing:     example.Workspace(""),
})
