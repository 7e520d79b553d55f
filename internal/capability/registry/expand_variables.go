package registry

import (
	"maps"
	"slices"

	"neuralis/internal/capability"
	"neuralis/internal/diag"
	"neuralis/internal/document"
)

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
