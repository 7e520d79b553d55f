package lint

import (
	"slices"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/schema"
)

// A propertyFinder finds the properties of one tool's objects.
type propertyFinder struct {
	*schema.Schema
	byOwner map[*document.Value]declaredProperties
	index   document.Index
}

// declaredProperties are those that a schema declares for one object, through its branches and references.
type declaredProperties struct {
	lists     []*document.Value // each "properties" that is not empty
	byPattern bool              // patternProperties may declare any other
}

func (f propertyFinder) of(owner *document.Value) declaredProperties {
	declared, known := f.byOwner[owner]
	if !known {
		parts := f.Parts(schema.Named(schema.InPlace...), owner)
		declared.lists = slices.DeleteFunc(document.Each(parts, "properties"), func(list *document.Value) bool { return len(list.Members()) == 0 })
		declared.byPattern = document.Each(parts, "patternProperties") != nil
		f.byOwner[owner] = declared
	}
	return declared
}

func (d declaredProperties) names(yield func(string) bool) {
	for _, list := range d.lists {
		if slices.ContainsFunc(list.Keys(), func(name string) bool { return !yield(name) }) {
			return
		}
	}
}

func (s *subject) checkRequired(node *schema.Node, tool propertyFinder) {
	required := node.Value.Get("required").Items()
	if len(required) == 0 {
		return
	}
	// A branch such as anyOf's speaks of the same object as the schema around it.
	owner := node
	for slices.Contains(schema.InPlace, owner.Keyword) {
		owner = owner.Parent
	}
	declared := tool.of(owner.Value)
	// A definition without properties may be a condition on whichever object refers to it.
	if declared.byPattern || len(declared.lists) == 0 && (owner.Keyword == "definitions" || owner.Keyword == "$defs") {
		return
	}
	for _, name := range required {
		has := func(list *document.Value) bool { return tool.index.Get(list, name.Text) != nil }
		if name.Is(document.String) && !has(node.Value.Get("properties")) && !slices.ContainsFunc(declared.lists, has) {
			s.findings.Add(rulePortabilityUnknownRequired.At(name.Place, "%s is required, and is not one of the properties", diag.Quote(name.Text)).
				WithHint(`declare it in "properties", or take it out of "required"`).
				Suggest(name.Text, s.speller.Nearest(name.Text, declared.names)...))
		}
	}
}
