package capability

import (
	"slices"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
)

func (v *validator) checkLogic() {
	for _, entry := range v.must.Items(v.must.Member(v.manifest.Value, "logic", document.Array), document.Object) {
		v.checkLogicEntry(entry)
	}
	for _, tool := range v.manifest.Tools() {
		v.must.Member(tool.Value, "capture", document.Object)
	}
	seen := map[[2]string]bool{}
	for _, field := range v.manifest.ToolLogic() {
		if key := [2]string{field.Tool, field.Key}; seen[key] && field.Tool != "" {
			v.add(RuleCapabilityCollision.At(field.KeyPlace, "collision: %s is set twice for the tool %s", diag.Quote(field.Key), diag.Quote(field.Tool)).
				WithHint("join the two into one"))
		} else {
			seen[key] = true
		}
		v.checkLogicField(field)
	}
}

func (v *validator) checkLogicEntry(entry *document.Value) {
	if isTrigger(entry) {
		v.checkKeys(entry, "expression")
		if condition := entry.Get("expression"); condition.Is(document.String) {
			v.parseExpression(condition)
		}
		return
	}
	kind := v.must.NeedText(entry, "kind")
	if kind == nil || !v.must.OneOf(kind, gateKind, toolLogicKind, triggerKind) {
		return
	}
	v.checkKeys(entry, append([]string{"expression", gateKind, "unavailable_message", "bind", "capture"}, entryKeys...)...)
	if tool := v.must.NeedText(entry, "tool"); tool != nil {
		v.useTool(tool.Text, tool.Place)
	}
	if kind.Text == gateKind && !document.Present(entry.Get(gateKind)) && !document.Present(entry.Get("expression")) {
		v.must.NeedText(entry, "expression")
	}
}

func (v *validator) checkLogicField(field LogicField) {
	tool := Tool{v.tools.byName[field.Tool]}
	switch field.Key {
	case gateKind:
		v.parseExpression(field.Value)
	case "unavailable_message":
		if v.must.Expect(field.Value, document.String, `"unavailable_message"`) {
			v.checkToolTokens(field.Value)
		}
	case "bind":
		v.checkBind(tool, field.Value)
	case "capture":
		v.must.Expect(field.Value, document.Object, `"capture"`)
		for _, capture := range field.Members() {
			v.writeVariable(capture.Key, capture.KeyPlace)
			v.checkCapturePath(tool, capture)
		}
	}
}

func (v *validator) parseExpression(text *document.Value) []ExpressionName {
	if !v.must.Expect(text, document.String, "an expression") {
		return nil
	}
	parsed, fault := ParseExpression(text.Text)
	if fault != nil {
		v.add(ruleCapabilityExpression.At(placeWithin(text, fault.Start, fault.End), "invalid expression: %s", fault.Message).WithHint("%s", fault.Hint))
		return nil
	}
	return parsed.Names
}

func (v *validator) writeVariable(name string, at diag.Place) {
	if v.variables.lacks(name) {
		v.add(ruleCapabilityUnknownVariable.At(at, "the captured variable %s is not declared", diag.Quote(name)).
			WithHint("declare it in variables.json").SuggestNearest(name, v.variables.suggestible()))
	}
}

func (v *validator) checkBind(tool Tool, bind *document.Value) {
	if !bind.Is(document.Array) {
		v.must.Expect(bind, document.Object, `"bind"`)
	}
	for _, binding := range bind.Members() {
		if tool.Value != nil && tool.IsInline() && !tool.isOpaque() && tool.Parameter(binding.Key) == nil {
			v.add(ruleCapabilityStrayGate.At(binding.KeyPlace, "%s is bound, but is not a parameter of %s, so the bind guards nothing", diag.Quote(binding.Key), diag.Quote(tool.Name())).
				WithHint(`declare it in the tool's "parameters"`).SuggestNearest(binding.Key, tool.ParameterNames()))
		}
		v.checkKeys(binding, "literal", "variable")
		if literal := binding.Get("literal"); document.Present(literal) && configPlaceholders(literal.Str()) == nil {
			for _, mismatch := range checkArgument(tool.Parameter(binding.Key), literal) {
				v.add(ruleCapabilityBoundLiteral.At(mismatch.Place, "the bound literal does not fit the tool %s: %s", diag.Quote(tool.Name()), mismatch.Message).
					WithHint(`correct it here, or change the tool's "parameters"`))
			}
		}
	}
}

func (v *validator) checkCapturePath(tool Tool, capture *document.Value) {
	if !v.must.Expect(capture, document.String, "a capture's JSONPath") {
		return
	}
	path, err := ParseJSONPath(capture.Text)
	if err != nil {
		v.add(ruleCapabilityCapturePath.At(capture.Place, "%s is not a JSONPath: %s", capture.Describe(), diag.Printable(err.Error())).WithHint(`write it as "$.data.id"`))
	} else if tool.Kind() == Manual && len(path.Steps) > 0 && !slices.Contains([]string{"data", "status"}, path.Steps[0].Key) {
		v.add(ruleCapabilityCaptureEnvelope.At(capture.Place, "a manual tool's result is {status, data}, so %s finds nothing in it", capture.Describe()).
			WithHint("write %s", diag.Quote("$.data"+capture.Text[1:])))
	}
}

func (v *validator) checkActionCaptures() {
	for _, capture := range v.must.Items(v.must.Member(v.manifest.Value, "action_capture", document.Array), document.Object) {
		v.checkKeys(capture, "action", "component", "path", "variable")
		v.must.Fields(capture, document.String, "action", "component")
		v.must.NeedText(capture, "path")
		if variable := v.must.NeedText(capture, "variable"); variable != nil {
			v.writeVariable(variable.Text, variable.Place)
		}
	}
}

var (
	ruleCapabilityUnknownVariable = diag.Define(diag.Rule{
		ID: "capability/unknown-variable", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error, Command: example.ValidateCapability,
		Summary:     "A capture writes a variable that is not declared",
		Explanation: "A capability may write only the variables that it declares.",
		Failing:     example.Capturing("$.data.id").Replacing("order_id", "order"),
		Passing:     example.Capturing("$.data.id"),
	})
	ruleCapabilityBoundLiteral = diag.Define(diag.Rule{
		ID: "capability/bound-literal", Basis: diag.Advice, Validate: diag.Error, Check: diag.Error, Command: example.ValidateCapability,
		Summary:     "A bound literal does not fit its parameter",
		Explanation: "It takes the place of the model's argument in every call, so it must have the parameter's type and be in its enum.",
		Failing:     example.ManualTool("").And(example.File("logic.json", `[{"kind": "tool_logic", "tool": "find_order", "bind": {"id": {"literal": 7}}}]`)),
		Passing:     example.ManualTool("").And(example.File("logic.json", `[{"kind": "tool_logic", "tool": "find_order", "bind": {"id": {"literal": "7"}}}]`)),
	})
	ruleCapabilityExpression = diag.Define(diag.Rule{
		ID: "capability/expression", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error, Command: example.ValidateCapability,
		Summary:     "An expression is outside the grammar",
		Explanation: "An expression has literals, dotted names, lists, comparisons, in, and, or, not and parentheses. It has no calls, subscripts or arithmetic.",
		Failing:     example.Gated("len(order_id) > 0"),
		Passing:     example.Gated("order_id not in [null, '']"),
	})
	ruleCapabilityCapturePath = diag.Define(diag.Rule{
		ID: "capability/capture-path", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error, Command: example.ValidateCapability,
		Summary:     "A capture's path is not a JSONPath",
		Explanation: "A capture maps a variable to a path that starts with $, the tool's result.",
		Failing:     example.Capturing("data.id"),
		Passing:     example.Capturing("$.data.id"),
	})
	ruleCapabilityCaptureEnvelope = diag.Define(diag.Rule{
		ID: "capability/capture-envelope", Basis: diag.Spec, Validate: diag.Note, Check: diag.Note, Command: example.ValidateCapability,
		Summary:     "A manual tool's capture does not go through $.data",
		Explanation: "Its result is {status, data}, so the fields of the response lie under $.data.",
		Failing:     example.Capturing("$.id"),
		Passing:     example.Capturing("$.data.id"),
	})
	ruleCapabilityUnknownParameter = diag.Define(diag.Rule{
		ID: "capability/unknown-parameter", Basis: diag.Spec, Validate: diag.Warning, Check: diag.Warning, Command: example.ValidateCapability,
		Summary:     "A {placeholder} names no parameter of the tool",
		Explanation: "Braces that name no parameter are sent as they are.",
		Failing:     example.ManualTool(`"headers": {"X-Shop": "{shop}"}`),
		Passing:     example.ManualTool(`"headers": {"X-Order": "{id}"}`),
	})
	RuleCapabilityCollision = diag.Define(diag.Rule{
		ID: "capability/collision", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error, Command: example.ExpandDraft,
		Summary:     "A tool's name, a field of its logic or a variable's type is set twice",
		Explanation: "Logic merges field by field, and neither side may silently replace the other's gate.",
		Failing:     example.Gated("order_id != null").And(example.Draft(`"tool_logic": {"find_order": {"available_when": "true"}}`)),
		Passing:     example.Gated("order_id != null").And(example.Draft(`"tool_logic": {"find_order": {"unavailable_message": "Ask for the order."}}`)),
	})
)
