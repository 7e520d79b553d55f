package capability

import (
	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
)

// checkUnfilledPlaceholders reports each {{capability_config.KEY}} outside the prompt and the tools' configs.
func (v *validator) checkUnfilledPlaceholders() {
	filled := map[*document.Value]bool{v.manifest.Fragment(): true}
	for _, tool := range v.manifest.Tools() {
		filled[tool.Get("config")] = true
	}
	var visit func(value *document.Value, fills bool)
	visit = func(value *document.Value, fills bool) {
		if value.Key == "$comment" {
			return
		}
		for _, placeholder := range configPlaceholders(value.Key) {
			v.reportUnfilled(placeholder, value.KeyPlace)
		}
		if fills = fills || filled[value]; !fills {
			for _, placeholder := range configPlaceholders(value.Str()) {
				v.reportUnfilled(placeholder, placeWithin(value, placeholder.Start, placeholder.End))
			}
		}
		for _, child := range value.Children {
			visit(child, fills)
		}
	}
	// The help texts of a form and the expectations of a test may quote a placeholder.
	for _, member := range v.manifest.MembersExcept("config_schema", "testing") {
		visit(member, false)
	}
}

func (v *validator) reportUnfilled(placeholder Placeholder, at diag.Place) {
	v.add(ruleCapabilityUnfilledPlaceholder.At(at, "{{capability_config.%s}} is never filled in here, so it stays as it is", diag.Printable(placeholder.Name)).
		WithHint(`write the value itself, or move the placeholder into the prompt or a value of a tool's "config"`))
}

var ruleCapabilityUnfilledPlaceholder = diag.Define(diag.Rule{
	ID: "capability/opaque-config", Basis: diag.Spec, Validate: diag.Warning, Check: diag.Warning, Command: example.ValidateCapability,
	Summary:     "A placeholder stands where the configuration is not filled in",
	Explanation: "Only the prompt and the values of a tool's \"config\" are filled. A description, a bound literal, a message or a key reaches the agent as it is written.",
	Failing:     example.Configurable().And(example.File("tools.json", `[{"kind": "knowledge", "name": "faq", "description": "{{capability_config.shop}}"}]`)),
	Passing:     example.Configurable().And(example.File("tools.json", `[{"kind": "knowledge", "name": "faq", "config": {"collection": "{{capability_config.shop}}"}}]`)),
})
