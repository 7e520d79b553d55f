package compare

import (
	"fmt"
	"maps"
	"slices"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/schema"
)

// compareItems compares each position of a tuple, and then the items after those.
func (c *schemaComparison) compareItems(q question) (found changes) {
	positions := 0
	for _, items := range q.olds.and(q.news...).all("items") {
		positions = max(positions, len(items.Items()))
	}
	for i := 0; i <= positions && float64(i) < q.olds.most("maxItems"); i++ {
		path := q.path + "[]"
		if i < positions {
			path = fmt.Sprintf("%s[%d]", q.path, i)
		}
		found = append(found, c.compare(schema.ItemSchemas(q.olds, i), schema.ItemSchemas(q.news, i), anyType, path)...)
	}
	return found
}

// compareProperties compares each property that either side declares, and then all other names.
func (c *schemaComparison) compareProperties(q question) (found changes) {
	before, after := q.olds.declared(), q.news.declared()
	names := maps.Clone(before)
	maps.Copy(names, after)
	hasBranches := len(q.news.all("anyOf"))+len(q.news.all("oneOf"))+len(q.news.all("if")) > 0
	for _, name := range slices.Sorted(maps.Keys(names)) {
		olds, news, path := c.property(q.olds, name), c.property(q.news, name), q.member(name)
		if c.flatten(c.before, olds).types() == 0 {
			continue
		}
		switch inner := c.compare(olds, news, anyType, path); {
		case before[name] == nil && len(inner) > 0 && len(olds) == 0:
			found = append(found, newChange(kindDoubt, path, after[name].KeyPlace, "is new in an open object, where it could hold anything before"))
		case before[name] != nil && slices.ContainsFunc(news, (*document.Value).IsFalse):
			found = append(found, q.gone(kindRemoved, name))
		case after[name] == nil && len(after) > 0 && len(news) == 0 && !hasBranches:
			found = append(found, q.gone(kindDropped, name))
		default:
			found = append(found, inner...)
		}
	}
	for _, part := range q.news {
		found = append(found, c.compareOtherNames(q, part)...)
	}
	return found
}

func (q question) gone(kind narrowingKind, name string) narrowing {
	place := q.news[0].Opening()
	if lists := q.news.all("properties"); len(lists) > 0 {
		place = lists[0].KeyPlace
	}
	return narrowing{Kind: kind, Path: q.member(name), Place: place, Message: "is gone", Property: name}
}

func (list schemas) declared() map[string]*document.Value {
	declared := map[string]*document.Value{}
	for _, properties := range list.all("properties") {
		for _, property := range properties.Members() {
			declared[property.Key] = property
		}
	}
	return declared
}

// property returns the schemas that the member of that name must pass.
func (c *schemaComparison) property(list schemas, name string) (found schemas) {
	for _, part := range list {
		count := len(found)
		if property := c.index.Get(part.Get("properties"), name); property != nil {
			found = append(found, property)
		}
		for _, patterned := range part.Get("patternProperties").Members() {
			if c.matches(patterned.Key, name) {
				found = append(found, patterned)
			}
		}
		if others := part.Get("additionalProperties"); len(found) == count && others != nil && !others.IsTrue() {
			found = append(found, others)
		}
	}
	return found
}

func (c *schemaComparison) matches(pattern, name string) bool {
	if c.patterns[pattern] == nil {
		c.patterns[pattern] = document.NewObject()
		document.SetMember(c.patterns[pattern], "pattern", document.NewString(pattern))
	}
	result := c.check(c.after, schemas{c.patterns[pattern]}, document.NewString(name))
	if result == unchecked {
		c.steps = maxSteps + 1 // either answer could be wrong, so the comparison ends in a doubt
	}
	return result == accepted
}

// compareOtherNames compares the members that no "properties" on either side declares.
func (c *schemaComparison) compareOtherNames(q question, part *document.Value) (found changes) {
	patterns := part.Get("patternProperties")
	for _, rule := range schemas(patterns.Members()).and(schemas{part}.all("additionalProperties")...) {
		isPattern := rule != part.Get("additionalProperties")
		olds, certain := schemas{}, true
		for _, old := range q.olds {
			earlier := old.Get("patternProperties")
			mayMatch := func(pattern *document.Value) bool { return isPattern || c.index.Get(patterns, pattern.Key) == nil }
			switch {
			case isPattern && c.index.Get(earlier, rule.Key) != nil:
				olds = append(olds, c.index.Get(earlier, rule.Key))
			case slices.ContainsFunc(earlier.Members(), mayMatch):
				certain = false
			default:
				olds = append(olds, old.Get("additionalProperties"))
			}
		}
		switch inner := c.compare(olds, schemas{rule}, anyType, q.member("*")); {
		case len(inner) > 0 && !certain:
			found = append(found, q.change(kindDoubt, rule.KeyPlace, `has other "patternProperties", which may refuse more than before`))
		case len(inner) > 0 && rule.IsFalse() && !isPattern:
			found = append(found, q.change(kindNarrowed, rule.KeyPlace, "no longer takes properties that it does not list"))
		default:
			found = append(found, inner...)
		}
	}
	return found
}

func isClosed(part *document.Value) bool {
	return part.Get("additionalProperties").IsFalse() && len(part.Get("patternProperties").Members()) == 0
}

func (list schemas) required() map[string]bool {
	required := map[string]bool{}
	for _, names := range list.all("required") {
		for _, name := range names.Strings() {
			required[name] = true
		}
	}
	return required
}

// compareRequired reports each name in a list that is neither required already nor known to be present.
func (q question) compareRequired(names *document.Value, required map[string]bool, present []string, message string) (found changes) {
	isPresent := indexBy(present, func(name string) string { return name })
	for _, name := range names.Items() {
		if _, known := isPresent[name.Text]; name.Is(document.String) && !required[name.Text] && !known {
			found = append(found, newChange(kindRequired, q.member(name.Text), name.Place, "%s", message))
		}
	}
	return found
}

func (c *schemaComparison) compareDependencies(q question, keyword *document.Value) (found changes) {
	required := q.olds.required()
	for _, dependency := range keyword.Members() {
		if c.flatten(c.before, c.property(q.olds, dependency.Key)).types() == 0 {
			continue
		}
		present, olds := []string{dependency.Key}, q.olds
		for _, earlier := range q.olds.all("dependencies") {
			if before := c.index.Get(earlier, dependency.Key); before.Is(document.Array) {
				present = append(present, before.Strings()...)
			} else {
				olds = olds.and(before)
			}
		}
		if dependency.Is(document.Array) {
			found = append(found, q.compareRequired(dependency, required, present, "is now required with "+diag.Quote(dependency.Key))...)
		} else if !c.implies(olds, dependency, object, q.path) {
			found = append(found, q.change(kindDoubt, dependency.KeyPlace, "has a new or changed dependency on %s, which may refuse more than before", diag.Quote(dependency.Key)))
		}
	}
	return found
}

// compareNames judges "propertyNames".
func (c *schemaComparison) compareNames(q question, keyword *document.Value) (found changes) {
	if c.implies(q.olds.all("propertyNames"), keyword, text, q.path) {
		return nil
	}
	isRefused := func(name string) bool {
		return c.check(c.after, schemas{keyword}, document.NewString(name)) != accepted
	}
	if i := slices.IndexFunc(q.olds, isClosed); i >= 0 && !slices.ContainsFunc(q.olds[i].Get("properties").Keys(), isRefused) {
		return nil
	}
	return changes{q.change(kindDoubt, keyword.KeyPlace, "has a new or changed rule on the names of its properties, which may refuse more than before")}
}
