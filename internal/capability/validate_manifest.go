package capability

import (
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
	"neuralis/internal/schema"
)

func (v *validator) checkIdentity() {
	root := v.manifest.Value
	if slug := v.must.NeedText(root, "slug"); slug != nil {
		v.checkSlug(slug.Text, slug)
	}
	v.checkShadowing()
	v.must.Fields(root, document.String, "name", "description", "category", "icon", "tenant_settings_key")
	v.checkKeys(root, "slug", "name", "description", "category", "icon", "tools", "integration_requirements", "prompt", "variables",
		"logic", "action_capture", "config_schema", "constraints", "egress_domains", "tenant_settings_key", "runtime", "testing")
	if runtime := document.First(root, "runtime"); runtime != nil {
		v.platformOnly(runtime.KeyPlace, `"runtime"`)
	}
	for _, member := range root.Members() {
		if document.Depth(member) > maxManifestDepth {
			v.add(ruleCapabilityShape.At(member.Place, "%s is nested more than %d levels deep", diag.Quote(member.Key), maxManifestDepth).WithHint("flatten it"))
		}
	}
}

func (v *validator) checkSlug(slug string, written *document.Value) {
	if !ValidSlug(slug) {
		v.add(ruleCapabilitySlug.At(written.Place, "%s is not a valid slug", written.Describe()).WithHint("use %s", SlugForm))
	}
}

func (v *validator) platformOnly(at diag.Place, what string) {
	if v.scope != Shared {
		v.add(ruleCapabilityPlatformOnly.At(at, "%s is platform-only, and this is a tenant capability", what).
			WithHint("remove it; or, for one of the platform's own capabilities, pass --scope shared"))
	}
}

// checkSchema checks the JSON Schema under a key, if there is one. It returns false if that is not an object.
func (v *validator) checkSchema(owner *document.Value, key string) bool {
	root := v.must.Member(owner, key, document.Object)
	if root != nil {
		schema.Check(root, &v.findings)
	}
	return root != nil || !document.Present(owner.Get(key))
}

// useConfig checks a read of the configuration, such as "region" or "limits.daily".
func (v *validator) useConfig(key string, at diag.Place) {
	properties := v.manifest.Get("config_schema", "properties")
	field, _, _ := strings.Cut(key, ".")
	if v.configKnown && properties.Get(key) == nil && properties.Get(field) == nil {
		v.add(ruleCapabilityUnknownConfig.At(at, "capability_config.%s is not a field of the configuration's schema", diag.Printable(key)).
			WithHint(`add it to "properties" in config-schema.json`).SuggestNearest(field, properties.Keys()))
	}
}

func (v *validator) checkConfigPlaceholders(text *document.Value) {
	for _, placeholder := range configPlaceholders(text.Text) {
		v.useConfig(placeholder.Name, placeWithin(text, placeholder.Start, placeholder.End))
	}
}

func (v *validator) checkVariables() {
	for _, variable := range v.must.Items(v.variables.items, document.Object) {
		v.checkKeys(variable, "name", "type", "description")
		v.must.Member(variable, "type", document.String)
		v.declareBy("name", v.variables, variable)
	}
}

func (v *validator) checkIntegrations() {
	used := map[string]bool{}
	for _, tool := range v.manifest.Tools() {
		for _, use := range integrationUses(tool) {
			used[use.Str()] = true
		}
	}
	for _, requirement := range v.must.Items(v.integrations.items, document.Object) {
		v.checkKeys(requirement, "id", "type", "label")
		v.must.NeedText(requirement, "type")
		if id := v.declareBy("id", v.integrations, requirement); id != nil && !used[id.Text] && !v.tools.partial {
			v.add(ruleCapabilityUnusedIntegration.At(id.Place, "no tool names the integration requirement %s", id.Describe()).
				WithHint(`add "integration_requirement": %s to the tool that needs it, or remove it`, id.Describe()))
		}
	}
}

func integrationUses(tool Tool) []*document.Value {
	const key = "integration_requirement"
	uses := []*document.Value{tool.Get(key), tool.Get("config", key), tool.Get("config", "auth", key)}
	return slices.DeleteFunc(uses, func(use *document.Value) bool { return !document.Present(use) })
}

func (v *validator) checkPrompt() {
	fragment := v.manifest.Fragment()
	if !v.manifest.Get("prompt").Is(document.String) {
		prompt := v.must.Member(v.manifest.Value, "prompt", document.Object)
		v.checkKeys(prompt, "token", "fragment")
		fragment = v.must.Member(prompt, "fragment", document.String)
		if token := v.must.Member(prompt, "token", document.String); token != nil && strings.ContainsAny(v.manifest.Token(), " \t\r\n{}") {
			v.add(ruleCapabilityShape.At(token.Place, "the token %s is not one word", token.Describe()).WithHint(`write it as "ORDER_STATUS"`))
		}
	}
	if fragment == nil {
		return
	}
	v.checkConfigPlaceholders(fragment)
	v.checkToolTokens(fragment)
}

func (v *validator) checkToolTokens(text *document.Value) {
	for _, token := range find(toolPattern(), text.Text) {
		v.useTool(token.Name, placeWithin(text, token.Start, token.End))
	}
}

func (v *validator) checkConstraints() {
	constraints := v.must.Member(v.manifest.Value, "constraints", document.Object)
	v.checkKeys(constraints, "singleton", "stage_types", "scope", "requires", "expressions")
	v.must.Member(constraints, "singleton", document.Bool)
	v.must.Items(v.must.Member(constraints, "stage_types", document.Array), document.String)

	if scope := v.must.Member(constraints, "scope", document.String); v.manifest.SpansAgent() {
		v.add(ruleCapabilityAgentScope.At(scope.Place, `the host does not support the scope "agent", so every draft that enables this capability is refused`).
			WithHint(`use "scope": "stage", and enable the capability in each stage that needs it`))
	} else {
		v.must.OneOf(scope, "stage")
	}
	for _, required := range v.must.Items(v.must.Member(constraints, "requires", document.Array), document.String) {
		v.checkSlug(RefSlug(required.Text), required)
		if RefSlug(required.Text) == v.manifest.Slug() {
			v.add(ruleCapabilityShape.At(required.Place, "%s requires itself", required.Describe()).WithHint("list only other capabilities"))
		}
	}
	for _, item := range v.must.Member(constraints, "expressions", document.Array).Items() {
		v.checkKeys(item, "expression", "message")
	}
	for _, check := range v.manifest.Checks() {
		if check.Expression.Is(document.Object) {
			v.must.NeedText(check.Expression, "expression")
			continue
		}
		for _, name := range v.parseExpression(check.Expression) {
			if key := ConfigKey(name.Parts); key != "" && name.Parts[0] != "config" {
				v.useConfig(key, placeWithin(check.Expression, name.Start, name.End))
			}
		}
	}
}

// ConfigKey gives the configuration key that a name in a constraint reads, or "" if it reads the stage.
func ConfigKey(name []string) string {
	switch name[0] {
	case "stage":
		return ""
	case "capability_config", "config":
		return strings.Join(name[1:], ".")
	default:
		return strings.Join(name, ".")
	}
}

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

var (
	ruleCapabilitySlug = diag.Define(diag.Rule{
		ID: "capability/slug", Basis: diag.Advice, Validate: diag.Error, Check: diag.Error, Command: example.ValidateCapability,
		Summary:     "A slug has characters that a ref cannot hold",
		Explanation: "A slug names the capability in every draft and in the registry's files: up to 64 lower-case letters, digits, hyphens and underscores.",
		Failing:     example.Workspace("").Replacing("orders", "My Orders"),
		Passing:     example.Workspace(""),
	})
	ruleCapabilityPlatformOnly = diag.Define(diag.Rule{
		ID: "capability/platform-only", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error, Command: example.ValidateCapability,
		Summary:     "A tenant capability has a runtime or a platform tool",
		Explanation: "Both reach the platform's own code. They are allowed only with --scope shared.",
		Failing:     example.Workspace(`"runtime": "payments"`),
		Passing:     example.Workspace(""),
	})
	ruleCapabilityUnknownConfig = diag.Define(diag.Rule{
		ID: "capability/unknown-config", Basis: diag.Spec, Validate: diag.Warning, Check: diag.Warning, Command: example.ValidateCapability,
		Summary:     "{{capability_config.KEY}} is not a field of the configuration's schema",
		Explanation: "The host's form offers only the schema's fields, so nobody would give this one a value.",
		Failing:     example.Configurable().Replacing("shop}}", "store}}"),
		Passing:     example.Configurable(),
	})
	ruleCapabilityUnusedIntegration = diag.Define(diag.Rule{
		ID: "capability/unused-integration", Basis: diag.Advice, Validate: diag.Warning, Check: diag.Warning, Command: example.ValidateCapability,
		Summary:     "No tool names an integration requirement",
		Explanation: "Whoever installs the capability would be asked for access that nothing uses.",
		Failing:     example.Integrated("shop_api")[:1],
		Passing:     example.Integrated("shop_api"),
	})
	ruleCapabilityAgentScope = diag.Define(diag.Rule{
		ID: "capability/agent-scope", Basis: diag.Spec, Validate: diag.Warning, Check: diag.Warning, Command: example.ValidateCapability,
		Summary:     "A capability asks for the scope \"agent\"",
		Explanation: "A manifest may say so, but the host does not support it: expanding a draft that enables the capability fails.",
		Failing:     example.Constrained(`"scope": "agent"`),
		Passing:     example.Constrained(`"scope": "stage"`),
	})
	ruleCapabilityUnfilledPlaceholder = diag.Define(diag.Rule{
		ID: "capability/opaque-config", Basis: diag.Spec, Validate: diag.Warning, Check: diag.Warning, Command: example.ValidateCapability,
		Summary:     "A placeholder stands where the configuration is not filled in",
		Explanation: "Only the prompt and the values of a tool's \"config\" are filled. A description, a bound literal, a message or a key reaches the agent as it is written.",
		Failing:     example.Configurable().And(example.File("tools.json", `[{"kind": "knowledge", "name": "faq", "description": "{{capability_config.shop}}"}]`)),
		Passing:     example.Configurable().And(example.File("tools.json", `[{"kind": "knowledge", "name": "faq", "config": {"collection": "{{capability_config.shop}}"}}]`)),
	})
)
