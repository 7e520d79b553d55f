package lint

import (
	"slices"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/schema"
)

// manyProperties is the size from which a "properties" is indexed once, and not copied for each schema that refers to it.
const manyProperties = 64

// declarations caches the property names of one tool's objects.
type declarations struct {
	resolved func() *schema.Schema
	byOwner  map[*document.Value]*propertyNames
	indexes  map[*document.Value]map[string]bool // of each large "properties"
}

func (s *subject) checkRequired(node *schema.Node, tool *declarations) {
	required := node.Value.Get("required").Items()
	if len(required) == 0 {
		return
	}
	// A branch such as anyOf's speaks of the same object as the schema around it.
	owner := node
	for owner.Parent != nil && (owner.Keyword == "dependencies" || slices.Contains(inPlaceKeywords, owner.Keyword)) {
		owner = owner.Parent
	}
	declared := tool.byOwner[owner.Value]
	if declared == nil {
		declared = &propertyNames{declarations: tool, names: []map[string]bool{{}}, seen: map[*document.Value]bool{}}
		declared.gather(owner.Value)
	}
	if owner != node {
		tool.byOwner[owner.Value] = declared // for its other branches
	}
	// A definition without properties may be a condition on whichever object refers to it.
	if declared.byPattern || len(declared.names) == 1 && len(declared.names[0]) == 0 && (owner.Keyword == "definitions" || owner.Keyword == "$defs") {
		return
	}
	for _, name := range required {
		if name.Is(document.String) && !declared.has(name.Text) {
			s.findings.Add(rulePortabilityUnknownRequired.At(name.Place, "%s is required, and is not one of the properties", diag.Quote(name.Text)).
				WithHint(`declare it in "properties", or take it out of "required"`).
				Suggest(name.Text, s.speller.Nearest(name.Text, declared.all)...))
		}
	}
}

// inPlaceKeywords hold schemas for the very value that their parent describes.
var inPlaceKeywords = []string{"allOf", "anyOf", "oneOf", "not", "if", "then", "else"}

// propertyNames are those that a schema declares for one object, through its branches and references.
type propertyNames struct {
	*declarations
	names     []map[string]bool // the first is its own; the others are shared indexes
	byPattern bool              // patternProperties may declare any other
	seen      map[*document.Value]bool
}

func (p *propertyNames) gather(node *document.Value) {
	if !node.Is(document.Object) || p.seen[node] {
		return
	}
	p.seen[node] = true
	p.add(node.Get("properties"))
	p.byPattern = p.byPattern || node.Get("patternProperties") != nil
	if node.Get("$ref") != nil {
		p.gather(p.resolved().Resolve(node))
	}
	branches := slices.Clone(node.Get("dependencies").Members())
	for _, keyword := range inPlaceKeywords {
		branches = append(append(branches, node.Get(keyword)), node.Get(keyword).Items()...)
	}
	for _, branch := range branches {
		p.gather(branch)
	}
}

func (p *propertyNames) add(properties *document.Value) {
	names := p.names[0]
	if len(properties.Members()) >= manyProperties {
		if index := p.indexes[properties]; index != nil {
			p.names = append(p.names, index)
			return
		}
		names = map[string]bool{}
		p.names, p.indexes[properties] = append(p.names, names), names
	}
	for _, name := range properties.Keys() {
		names[name] = true
	}
}

func (p *propertyNames) has(name string) bool {
	return slices.ContainsFunc(p.names, func(names map[string]bool) bool { return names[name] })
}

func (p *propertyNames) all(yield func(string) bool) {
	for _, names := range p.names {
		for name := range names {
			if !yield(name) {
				return
			}
		}
	}
}
