package compare

import (
	"fmt"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/schema"
)

// schemas are those that one value must pass, all from one document.
type schemas []*document.Value

// flatten adds the schemas that "$ref" and "allOf" lead to, and drops missing ones.
func (c *schemaComparison) flatten(within *schema.Schema, list schemas) schemas {
	flat := within.Parts(schema.Named("allOf"), list...)
	c.steps += len(flat)
	return flat
}

func (list schemas) and(more ...*document.Value) schemas {
	return slices.Concat(list, more)
}

// key identifies a flattened list. A bare reference adds nothing to its target, unless it marks a union's branch as taken.
func (list schemas) key(within *schema.Schema) string {
	var key strings.Builder
	hasUnion := len(list.all("anyOf"))+len(list.all("oneOf")) > 0
	constrains := func(keyword *document.Value) bool { return keyword.Key != "$ref" && constraints[keyword.Key] != 0 }
	for _, part := range list {
		if hasUnion || within.Resolve(part) == nil || slices.ContainsFunc(part.Members(), constrains) {
			fmt.Fprintf(&key, "%p ", part)
		}
	}
	return key.String() + "|"
}

// all returns a keyword from each schema that has it.
func (list schemas) all(keyword string) schemas { return document.Each(list, keyword) }

// unsplitUnion returns the branches of the first "anyOf" or "oneOf" of which no branch is in the list yet.
func (list schemas) unsplitUnion() schemas {
	for _, union := range list.all("anyOf").and(list.all("oneOf")...) {
		if branches := union.Items(); len(branches) > 0 && !slices.ContainsFunc(branches, func(b *document.Value) bool { return slices.Contains(list, b) }) {
			return branches
		}
	}
	return nil
}

// A typeSet is a set of JSON types, in which a number is an integer or a fraction.
type typeSet uint8

const (
	null typeSet = 1 << iota
	boolean
	integer
	fraction
	text
	array
	object

	number  = integer | fraction
	anyType = null | boolean | number | text | array | object
)

var typesByName = map[string]typeSet{
	"null": null, "boolean": boolean, "integer": integer, "number": number, "string": text, "array": array, "object": object,
}

func (list schemas) types() typeSet {
	types := anyType
	for _, part := range list {
		var named typeSet
		for _, name := range schema.AllowedTypes(part) {
			named |= typesByName[name]
		}
		if named != 0 || part.IsFalse() {
			types &= named
		}
	}
	return types
}

func (t typeSet) has(value *document.Value) bool {
	if schema.HasType(value, []string{"integer"}) {
		return t&integer != 0
	}
	byKind := [...]typeSet{
		document.Null: null, document.Bool: boolean, document.Number: fraction, document.String: text, document.Array: array, document.Object: object,
	}
	return t&byKind[value.Kind] != 0
}

func (t typeSet) describe() string {
	var names []string
	for _, kind := range []struct {
		types typeSet
		name  string
	}{
		{text, "a string"}, {number, "a number"}, {integer, "an integer"}, {fraction, "a fraction"},
		{boolean, "a boolean"}, {array, "an array"}, {object, "an object"}, {null, "null"},
	} {
		if t&kind.types == kind.types {
			names, t = append(names, kind.name), t&^kind.types
		}
	}
	return diag.Or(names)
}

func (q question) compareTypes() (found changes) {
	if slices.ContainsFunc(q.olds.all("multipleOf"), func(step *document.Value) bool { return schema.HasType(step, []string{"integer"}) }) {
		q.types &^= fraction
	}
	for _, part := range q.news {
		switch lost := q.types &^ (schemas{part}).types(); {
		case lost == 0:
		case part.IsFalse():
			return changes{q.change(kindNarrowed, part.Place, "no longer takes any value")}
		default:
			found = append(found, q.change(kindNarrowed, part.Get("type").Place, "no longer takes %s", lost.describe()))
		}
	}
	return found
}
