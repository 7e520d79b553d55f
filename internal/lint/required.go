package lint

import (
	"maps"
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

// manyProperties is the size from which a "properties" is indexed once, and not copied for each schema that refers to it.
const manyProperties = 64

// declaredProperties are those that a schema declares for one object, through its branches and references.
type declaredProperties struct {
	names     map[string]bool
	large     []*document.Value // the "properties" whose names are not copied
	byPattern bool              // patternProperties may declare any other
}

func (f propertyFinder) of(owner *document.Value) declaredProperties {
	if declared, known := f.byOwner[owner]; known {
		return declared
	}
	parts := f.Parts(schema.Named(schema.InPlace...), owner)
	declared := declaredProperties{names: map[string]bool{}, byPattern: document.Each(parts, "patternProperties") != nil}
	for _, list := range document.Each(parts, "properties") {
		if len(list.Members()) >= manyProperties {
			declared.large = append(declared.large, list)
			continue
		}
		for _, property := range list.Members() {
			declared.names[property.Key] = true
		}
	}
	f.byOwner[owner] = declared
	return declared
}

func (d declaredProperties) all(yield func(string) bool) {
	names := slices.Collect(maps.Keys(d.names))
	for _, list := range d.large {
		names = append(names, list.Keys()...)
	}
	slices.Values(names)(yield)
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
	if declared.byPattern || len(declared.names)+len(declared.large) == 0 && (owner.Keyword == "definitions" || owner.Keyword == "$defs") {
		return
	}
	for _, name := range required {
		has := func(list *document.Value) bool { return tool.index.Get(list, name.Text) != nil }
		if name.Is(document.String) && !declared.names[name.Text] && !slices.ContainsFunc(declared.large, has) {
			s.findings.Add(rulePortabilityUnknownRequired.At(name.Place, "%s is required, and is not one of the properties", diag.Quote(name.Text)).
				WithHint(`declare it in "properties", or take it out of "required"`).
				Suggest(name.Text, s.speller.Nearest(name.Text, declared.all)...))
		}
	}
}
