package capability

import (
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
)

var (
	toolNamePattern   = lazyPattern(`^[A-Za-z0-9_-]{1,64}$`)
	headerNamePattern = lazyPattern("^[\\w!#$%&'*+.^`|~-]+$")
	uuidPattern       = lazyPattern(`^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$`)
)

func (v *validator) checkTools() {
	for _, tool := range v.manifest.Tools() {
		switch {
		case !tool.IsInline():
			v.checkRef(tool)
		case v.must.Expect(tool.Value, document.Object, "a tool"):
			v.checkInlineTool(tool)
		}
		v.checkMisplacedLogic(tool)
		for _, use := range integrationUses(tool) {
			if v.must.Is(use, document.String) && v.integrations.lacks(use.Text) {
				v.add(ruleCapabilityUnknownIntegration.At(use.Place, "the integration requirement %s is not declared", use.Describe()).
					WithHint(`add it to "integration_requirements" in capability.json`).SuggestNearest(use.Text, v.integrations.suggestible()))
			}
		}
	}
}

func (v *validator) checkRef(tool Tool) {
	ref := tool.ref()
	v.checkKeys(tool.Value, "tool_ref", "name", "capture", "integration_requirement")
	switch {
	case tool.isPlatform() && toolNamePattern().MatchString(tool.Target()):
		v.platformOnly(ref.Place, "the tool "+diag.Quote(platformPrefix+tool.Target()))
	case tool.isPlatform() || !uuidPattern().MatchString(ref.Str()):
		v.add(ruleCapabilityShape.At(ref.Place, "%s names no saved tool and no platform tool", ref.Describe()).
			WithHint(`write {"tool_ref": "UUID"} with a saved tool's UUID, or "platform:NAME"`))
	}
	v.declare(v.tools, tool.Name(), ref.Place, tool.Value)
}

func (v *validator) checkInlineTool(tool Tool) {
	known := []string{"kind", "name", "description", "parameters", "config", "capture", "integration_requirement", "output_schema"}
	if tool.Kind() == Python {
		known = append(known, "code")
		v.checkKeys(tool.Get("config"), "source_file", "output_schema", "integration_requirement")
	}
	v.checkKeys(tool.Value, known...)
	if name := v.declareBy("name", v.tools, tool.Value); name != nil && !toolNamePattern().MatchString(name.Text) {
		v.add(ruleCapabilityShape.At(name.Place, "%s cannot be a tool's name", name.Describe()).
			WithHint("use up to 64 letters, digits, underscores and hyphens"))
	}
	v.must.Member(tool.Value, "description", document.String)
	parameters := v.checkParameters(tool)
	v.checkSchema(tool.Value, "output_schema")
	config := v.must.Member(tool.Value, "config", document.Object)
	kind := v.must.NeedText(tool.Value, "kind")
	if kind != nil && !v.must.OneOf(kind, Manual, Python, OpenAPI, Knowledge) || config == nil && document.Present(tool.Get("config")) {
		return
	}
	for text := range document.AllStrings(config) {
		v.checkConfigPlaceholders(text)
	}
	switch tool.Kind() {
	case Manual:
		v.checkManualTool(tool, parameters)
	case Python:
		v.checkPythonTool(tool)
	}
}

func (v *validator) checkParameters(tool Tool) declarations {
	parameters := v.section(tool.Value, "parameters", "parameter", nil)
	for _, parameter := range v.must.Items(parameters.items, document.Object) {
		v.checkKeys(parameter, "name", "type", "description", "required", "enum")
		v.declareBy("name", parameters, parameter)
		v.must.Member(parameter, "description", document.String)
		v.must.Member(parameter, "required", document.Bool)
		v.must.OneOf(v.must.Member(parameter, "type", document.String), valueTypes...)
		if enum := v.must.Member(parameter, "enum", document.Array); enum != nil {
			v.checkEnum(enum, parameter.Get("type").Str())
		}
	}
	return parameters
}

func (v *validator) checkEnum(enum *document.Value, valueType string) {
	if len(enum.Items()) == 0 {
		v.add(ruleCapabilityEnum.At(enum.Place, "the enum is empty, so no value would pass").WithHint("list the allowed values, or remove it"))
	}
	for _, choice := range enum.Items() {
		if valueType != "array" && !hasType(choice, valueType) {
			v.add(ruleCapabilityEnum.At(choice.Place, "the enum value %s is not of the parameter's type, %s", choice.Describe(), valueType).
				WithHint("change the value or the type"))
		}
	}
}

func (v *validator) checkPythonTool(tool Tool) {
	// A workspace leaves "source_file" in place only where it has reported why it cannot be inlined.
	if document.Present(tool.Get("config", "source_file")) && v.findings.HasErrors() {
		return
	}
	code := tool.Code()
	if second := document.First(tool.Value, "code"); second != nil && second != code {
		v.add(ruleCapabilityDuplicate.At(second.KeyPlace, `the tool %s has "code" both here and in its "config"`, diag.Quote(tool.Name())).WithHint("keep one"))
	}
	if code == nil || v.must.Expect(code, document.String, `"code"`) && strings.TrimSpace(code.Text) == "" {
		v.add(ruleCapabilityShape.At(tool.Place, "the Python tool %s has no code", diag.Quote(tool.Name())).
			WithHint(`write def handler(args) in tools/NAME.py, and name the file in "config": {"source_file": "tools/NAME.py"}`))
	}
}

func (v *validator) checkManualTool(tool Tool, parameters declarations) {
	config := tool.Get("config")
	v.checkKeys(config, "method", "url", "headers", "body_template", "auth", "output_schema", "integration_requirement")
	v.checkKeys(config.Get("auth"), "integration_id", "integration_requirement", "query")
	if method := v.must.Member(config, "method", document.String); method != nil && configPlaceholders(method.Text) == nil {
		upper := *method
		upper.Text = tool.Method()
		v.must.OneOf(&upper, "GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")
	}
	if _, configured := Whole(config.Get("headers").Str(), configPlaceholders(config.Get("headers").Str())); !configured {
		v.checkHeaders(v.must.Member(config, "headers", document.Object))
	}
	// An integration may supply the address.
	if len(integrationUses(tool)) > 0 {
		v.must.Member(config, "url", document.String)
	} else if config == nil {
		v.add(ruleCapabilityShape.At(tool.Place, `the manual tool %s has no "config"`, diag.Quote(tool.Name())).WithHint(`add "config": {"method": "GET", "url": "https://..."}`))
	} else if url := v.must.NeedText(config, "url"); url != nil && !strings.HasPrefix(url.Text, "{") && !isHTTP(url.Text) {
		v.add(ruleCapabilityShape.At(url.Place, `"url" is not an HTTP address`).WithHint("start it with https://, or with a {{capability_config.KEY}} that holds the start"))
	}
	v.checkParameterPlaceholders(tool, parameters)
}

func (v *validator) checkHeaders(headers *document.Value) {
	for _, header := range headers.Members() {
		if !headerNamePattern().MatchString(header.Key) {
			v.add(ruleCapabilityShape.At(header.KeyPlace, "%s cannot be a header's name", diag.Quote(header.Key)).WithHint("use letters, digits and hyphens"))
		}
	}
}

func isHTTP(url string) bool {
	scheme, rest, _ := strings.Cut(strings.ToLower(url), "://")
	return (scheme == "http" || scheme == "https") && rest != ""
}

func (v *validator) checkParameterPlaceholders(tool Tool, declared declarations) {
	used := map[string]bool{}
	for _, key := range []string{"url", "headers", "body_template"} {
		for text := range document.AllStrings(tool.Get("config", key)) {
			for _, placeholder := range ParameterPlaceholders(text.Text) {
				if used[placeholder.Name] = true; declared.lacks(placeholder.Name) {
					v.add(ruleCapabilityUnknownParameter.At(placeWithin(text, placeholder.Start, placeholder.End), "{%s} is not a parameter of %s, so the braces are sent as they are", placeholder.Name, diag.Quote(tool.Name())).
						WithHint(`declare it in "parameters"`).SuggestNearest(placeholder.Name, declared.suggestible()))
				}
			}
		}
	}
	// A tool without templates passes its arguments on as they are, and so uses them all.
	if tool.BodyTemplate() == nil && (len(used) == 0 || !tool.SendsQuery()) {
		return
	}
	for _, parameter := range tool.Parameters() {
		name := parameter.Get("name")
		if name.Str() == "" || used[name.Text] {
			continue
		}
		fate := "its value is never sent"
		if tool.SendsQuery() {
			fate = "it joins the query under its own name"
		}
		v.add(ruleCapabilityUnusedParameter.At(name.Place, "the parameter %s is never used in a placeholder, so %s", name.Describe(), fate).
			WithHint("write {%s} in the URL, a header or the body; or remove the parameter", diag.Printable(name.Text)))
	}
}

var (
	ruleCapabilityEnum = diag.Define(diag.Rule{
		ID: "capability/enum", Basis: diag.Advice, Validate: diag.Error, Check: diag.Error, Command: example.ValidateCapability,
		Summary:     "A parameter's enum is empty or does not fit its type",
		Explanation: "No argument could be both of the type and that value.",
		Failing:     example.ManualTool("").Replacing(`"string"`, `"string", "enum": [1, 2]`),
		Passing:     example.ManualTool("").Replacing(`"string"`, `"string", "enum": ["1", "2"]`),
	})
	ruleCapabilityUnusedParameter = diag.Define(diag.Rule{
		ID: "capability/unused-parameter", Basis: diag.Spec, Validate: diag.Warning, Check: diag.Warning, Command: example.ValidateCapability,
		Summary:     "A manual tool's templates leave out a parameter",
		Explanation: "Beside a body template its value is never sent. In a GET it joins the query under its own name, which the service may not read.",
		Failing:     example.ManualTool("").Replacing(`[{"name"`, `[{"name": "shop"}, {"name"`),
		Passing:     example.ManualTool(""),
	})
	ruleCapabilityUnknownIntegration = diag.Define(diag.Rule{
		ID: "capability/unknown-integration", Basis: diag.Inference, Validate: diag.Error, Check: diag.Error, Command: example.ValidateCapability,
		Summary:     "A tool names an integration requirement that is not declared",
		Explanation: "Only declared requirements are shown and bound at install.",
		Failing:     example.Integrated("store_api"),
		Passing:     example.Integrated("shop_api"),
	})
)
