package capability

import (
	"maps"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
)

// A Read is one use of a session variable by a gate, a bind or a trigger.
type Read struct {
	Name  string // may be dotted
	Place diag.Place
}

// Root is the name up to its first dot.
func (r Read) Root() string {
	root, _, _ := strings.Cut(r.Name, ".")
	return root
}

// Reads lists the variables that the manifest's logic reads, once for each expression.
func (m Manifest) Reads() []Read {
	var reads []Read
	for _, field := range m.ToolLogic() {
		switch field.Key {
		case gateKind:
			reads = append(reads, expressionReads(field.Value)...)
		case "bind":
			for _, binding := range field.Members() {
				if variable := binding.Get("variable"); variable.Is(document.String) {
					reads = append(reads, Read{variable.Text, variable.Place})
				}
			}
		}
	}
	for _, trigger := range m.Triggers() {
		reads = append(reads, expressionReads(trigger.Get("expression"))...)
	}
	return reads
}

func expressionReads(text *document.Value) []Read {
	parsed, fault := ParseExpression(text.Str())
	if fault != nil {
		return nil
	}
	var reads []Read
	seen := map[string]bool{}
	for _, name := range parsed.Names {
		if dotted := strings.Join(name.Parts, "."); !seen[dotted] {
			seen[dotted], reads = true, append(reads, Read{dotted, placeWithin(text, name.Start, name.End)})
		}
	}
	return reads
}

// requiredVariables returns the variables of the capabilities that this one requires, directly or not,
// and the slugs of those whose manifests are not at hand.
func (v *validator) requiredVariables() (variables declarations, unseen []string) {
	variables = newDeclarations("variable")
	visited := map[string]bool{v.manifest.Slug(): true}
	for queue := v.manifest.Requires(); len(queue) > 0; queue = queue[1:] {
		slug := queue[0]
		if visited[slug] {
			continue
		}
		visited[slug] = true
		required, found := v.others.Find(slug)
		if !found {
			unseen = append(unseen, slug)
			required = Builtin(slug)
		}
		for _, variable := range required.Get("variables").Items() {
			variables.byName[variable.Get("name").Str()] = variable
		}
		queue = append(queue, required.Requires()...)
	}
	return variables, unseen
}

func (v *validator) checkReads() {
	visible, unseen := v.requiredVariables()
	maps.Copy(visible.byName, v.variables.byName)
	visible.partial = v.variables.partial
	for _, read := range v.manifest.Reads() {
		name := read.Root()
		if !visible.lacks(read.Name) || !visible.lacks(name) {
			continue
		}
		finding := RuleCapabilityOutsideVariable.At(read.Place, "the variable %s is not declared by this capability or one that it requires", diag.Quote(name)).
			WithHint(`declare it in variables.json, or add the capability that declares it to "requires"`).SuggestNearest(name, visible.suggestible())
		slugs := BuiltinSlugs()
		if i := slices.IndexFunc(slugs, func(slug string) bool { return Builtin(slug).Variable(name) != nil }); i >= 0 {
			finding = RuleCapabilityOutsideVariable.At(read.Place, "the variable %s is set only where the built-in %s is enabled", diag.Quote(name), diag.Quote(slugs[i])).
				WithHint(`add %s to "requires" in constraints.json`, diag.Quote(slugs[i]))
			finding.Severity = diag.Note
		} else if len(unseen) > 0 && finding.Suggestions == nil {
			finding = RuleCapabilityOutsideVariable.At(read.Place, "the variable %s must come from %s, whose manifest is not at hand", diag.Quote(name), diag.OneOf(unseen)).
				WithHint("`neuralis capability validate --registry REG` looks it up, and `expand` checks it against a draft")
			finding.Severity = diag.Note
		}
		v.add(finding)
	}
}

// RuleCapabilityOutsideVariable is also reported by an expansion, which knows the whole draft.
var RuleCapabilityOutsideVariable = diag.Define(diag.Rule{
	ID: "capability/outside-variable", Basis: diag.Advice, Validate: diag.Warning, Check: diag.Warning, Command: example.ValidateCapability,
	Summary:     "Logic reads a variable that nothing declares",
	Explanation: "Gates fail closed, so such a gate never opens. It is only a note where a built-in declares the variable, or where a required capability that is not at hand may do so.",
	Failing:     example.Gated("order != null"),
	Passing:     example.Gated("order_id != null"),
})
