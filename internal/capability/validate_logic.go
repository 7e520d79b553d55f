package capability

import (
	"slices"
	"strings"

	"neuralis/internal/capability/expression"
	"neuralis/internal/capability/jsonpath"
	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/document/jsontree"
)

func (v *validator) checkLogic() {
	for _, entry := range v.items(v.optional(v.manifest.Value, "logic", document.Array), document.Object, "a logic entry") {
		v.checkLogicEntry(entry)
	}
	for _, tool := range v.manifest.Tools() {
		v.optional(tool.Value, "capture", document.Object)
	}
	seen := map[[2]string]bool{}
	for _, field := range v.manifest.ToolLogic() {
		if key := [2]string{field.Tool, field.Key}; seen[key] && field.Tool != "" {
			v.add(diag.CapabilityCollision.At(field.KeyPlace, "collision: %s is set twice for the tool %s", diag.Quote(field.Key), diag.Quote(field.Tool)).
				WithHint("join the two into one"))
		} else {
			seen[key] = true
		}
		v.checkLogicField(field)
	}
}

func (v *validator) checkLogicEntry(entry *document.Value) {
	if isTrigger(entry) {
		if condition := entry.Get("expression"); condition.Is(document.String) {
			v.checkCondition(condition)
		}
		return
	}
	kind := v.requiredText(entry, "the logic entry", "kind")
	if kind == nil || !v.oneOf(kind, "a kind of logic", []string{gateKind, toolLogicKind, triggerKind}) {
		return
	}
	v.noteMisspeltKeys(entry, "kind", "tool", "expression", gateKind, "unavailable_message", "bind", "capture")
	if tool := v.requiredText(entry, "the logic entry", "tool"); tool != nil {
		v.useTool(tool.Text, tool.Place)
	}
	if kind.Text == gateKind && !jsontree.Present(entry.Get(gateKind)) && !jsontree.Present(entry.Get("expression")) {
		v.requiredText(entry, "the gate", "expression")
	}
}

func (v *validator) checkLogicField(field LogicField) {
	tool := Tool{v.tools.byName[field.Tool]}
	switch field.Key {
	case gateKind:
		v.checkCondition(field.Value)
	case "unavailable_message":
		if field.Expect(document.String, `"unavailable_message"`, diag.CapabilityShape, &v.findings) {
			v.checkToolTokens(field.Value)
		}
	case "bind":
		v.checkBind(tool, field.Value)
	case "capture":
		field.Expect(document.Object, `"capture"`, diag.CapabilityShape, &v.findings)
		for _, capture := range field.Members() {
			v.writeVariable(capture.Key, capture.KeyPlace)
			v.checkCapturePath(tool, capture)
		}
	}
}

func (v *validator) parseExpression(text *document.Value) []expression.Name {
	if !text.Expect(document.String, "an expression", diag.CapabilityShape, &v.findings) {
		return nil
	}
	parsed, fault := expression.Parse(text.Text)
	if fault != nil {
		v.add(diag.CapabilityExpression.At(placeWithin(text, fault.Start, fault.End), "invalid expression: %s", fault.Message).WithHint("%s", fault.Hint))
		return nil
	}
	return parsed.Names
}

func (v *validator) checkCondition(text *document.Value) {
	seen := map[string]bool{}
	for _, name := range v.parseExpression(text) {
		if root := name.Parts[0]; !seen[root] && v.variables.lacks(strings.Join(name.Parts, ".")) {
			seen[root] = true
			v.readVariable(root, placeWithin(text, name.Start, name.End))
		}
	}
}

func (v *validator) readVariable(name string, at diag.Place) {
	if v.variables.lacks(name) {
		v.add(diag.CapabilityOutsideVariable.At(at, "the variable %s is not declared by this capability", diag.Quote(name)).
			WithHint("%sdeclare it in variables.json, unless a required capability or a built-in does", v.variables.suggest(name)))
	}
}

func (v *validator) writeVariable(name string, at diag.Place) {
	if v.variables.lacks(name) {
		v.add(diag.CapabilityUnknownVariable.At(at, "the captured variable %s is not declared", diag.Quote(name)).
			WithHint("%sdeclare it in variables.json", v.variables.suggest(name)))
	}
}

func (v *validator) checkBind(tool Tool, bind *document.Value) {
	if !bind.Is(document.Array) {
		bind.Expect(document.Object, `"bind"`, diag.CapabilityShape, &v.findings)
	}
	for _, binding := range bind.Members() {
		if tool.Value != nil && tool.IsInline() && !tool.isOpaque() && tool.Parameter(binding.Key) == nil {
			v.add(diag.CapabilityUnknownParameter.At(binding.KeyPlace, "%s is bound, but is not a parameter of %s", diag.Quote(binding.Key), diag.Quote(tool.Name())).
				WithHint(`%sdeclare it in the tool's "parameters"`, diag.DidYouMean(binding.Key, tool.ParameterNames())))
		}
		v.noteMisspeltKeys(binding, "literal", "variable")
		if variable := binding.Get("variable"); variable.Is(document.String) && v.variables.lacks(variable.Text) {
			root, _, _ := strings.Cut(variable.Text, ".")
			v.readVariable(root, variable.Place)
		}
	}
}

func (v *validator) checkCapturePath(tool Tool, capture *document.Value) {
	if !capture.Expect(document.String, "a capture's JSONPath", diag.CapabilityShape, &v.findings) {
		return
	}
	path, err := jsonpath.Parse(capture.Text)
	if err != nil {
		v.add(diag.CapabilityCapturePath.At(capture.Place, "%s is not a JSONPath: %s", capture.Describe(), diag.Printable(err.Error())).WithHint(`write it as "$.data.id"`))
	} else if tool.Kind() == Manual && len(path.Steps) > 0 && !slices.Contains([]string{"data", "status"}, path.Steps[0].Key) {
		v.add(diag.CapabilityCaptureEnvelope.At(capture.Place, "a manual tool's result is {status, data}, so %s finds nothing in it", capture.Describe()).
			WithHint("write %s", diag.Quote("$.data"+capture.Text[1:])))
	}
}

func (v *validator) checkActionCaptures() {
	for _, capture := range v.items(v.optional(v.manifest.Value, "action_capture", document.Array), document.Object, "an action capture") {
		v.optional(capture, "action", document.String)
		v.optional(capture, "component", document.String)
		v.requiredText(capture, "the action capture", "path")
		if variable := v.requiredText(capture, "the action capture", "variable"); variable != nil {
			v.writeVariable(variable.Text, variable.Place)
		}
	}
}
