package compare

// This file finds where a JSON Schema refuses values that an earlier one accepted.
//
// It errs on one side only: if it returns no change, the new schema accepts every value that the old one does.
// What it cannot prove either way comes back as a doubt.

import (
	"fmt"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/schema"
)

// Unions and references can multiply the work. Past these limits the answer is a doubt.
const (
	maxSteps = 500_000
	maxDepth = 500
)

// A narrowingKind is a kind of change.
type narrowingKind uint8

// The kinds.
const (
	kindNarrowed narrowingKind = iota // a type, an enum or a range takes less
	kindRequired                      // a property has become required
	kindRemoved                       // a property is refused
	kindDropped                       // a property is not declared, though its object is open and lets it pass
	kindDoubt                         // the comparison cannot tell
)

// A narrowing is one way in which the new schema takes less than the old one, or may.
type narrowing struct {
	Kind    narrowingKind
	Path    string     // within the value, such as items[].name; "" for the value itself
	Place   diag.Place // in the new schema
	Message string     // goes after the value's name: "no longer takes null"

	Property string // the name of one that is removed or dropped
}

// findNarrowings returns the changes from one schema document to another. A change in a shared definition comes once.
func findNarrowings(before, after *document.Value) []narrowing {
	c := &schemaComparison{
		before: schema.New(before), after: schema.New(after),
		verdicts: map[string]*verdict{}, equal: map[pair]bool{}, kept: map[pair]bool{},
		index: document.Index{}, patterns: map[string]*document.Value{}, tags: map[unionTag]taggedBranches{},
	}
	c.generator = c.before.Generator(0)
	found := c.compare(schemas{before}, schemas{after}, anyType, "")
	if c.steps > maxSteps {
		found = append(found, newChange(kindDoubt, "", after.Opening(), "is too intricate to compare in full"))
	}
	return c.settleDoubts(found.distinct(), before, after)
}

type schemaComparison struct {
	before, after *schema.Schema
	steps, depth  int

	generator    *schema.Generator // of the old schema's values
	samplingWork int               // what trying them on the new one has cost

	verdicts map[string]*verdict // by question
	proofs   []string            // the questions that gave no change, in order
	equal    map[pair]bool       // of schemas
	kept     map[pair]bool       // of keywords, which each branch of an old union asks about
	index    document.Index
	tags     map[unionTag]taggedBranches
	patterns map[string]*document.Value // a schema of just that pattern
}

// A verdict is the answer to one question. While a recursive schema is being compared, it is assumed to be "no change".
type verdict struct {
	changes       changes
	open, assumed bool
}

// A question asks whether every value of the types that passes all the old schemas passes all the new ones.
type question struct {
	olds, news schemas
	types      typeSet
	path       string
}

func (c *schemaComparison) compare(olds, news schemas, types typeSet, path string) changes {
	q := question{olds: c.flatten(c.before, olds), news: c.flatten(c.after, news), path: path}
	q.types = types & q.olds.types()
	if q.types == 0 || len(q.news) == 0 || c.steps > maxSteps {
		return nil
	}
	key := fmt.Sprint(q.olds.key(c.before), q.news.key(c.after), q.types)
	if known := c.verdicts[key]; known != nil {
		known.assumed = known.assumed || known.open
		return known.changes
	}
	if c.depth == maxDepth {
		return changes{newChange(kindDoubt, path, q.news[0].Place, "is nested too deeply to compare")}
	}
	v, firstProof := &verdict{open: true}, len(c.proofs)
	c.verdicts[key] = v
	c.depth++
	v.changes, v.open = c.answer(q).distinct(), false
	c.depth--
	if v.assumed && len(v.changes) > 0 {
		// The answers since then may rest on an assumption that has proved false.
		for _, proof := range c.proofs[firstProof:] {
			delete(c.verdicts, proof)
		}
		c.proofs = c.proofs[:firstProof]
	}
	if len(v.changes.refusals()) == 0 {
		c.proofs = append(c.proofs, key)
	}
	return v.changes
}

func (c *schemaComparison) answer(q question) (found changes) {
	if slices.EqualFunc(q.olds, q.news, c.same) {
		return nil
	}
	if values, finite := q.olds.values(q.types); finite {
		return c.compareValues(q, values)
	}
	if branches := q.olds.unsplitUnion(); branches != nil {
		for _, branch := range branches {
			found = append(found, c.compare(q.olds.and(branch), q.news, q.types, q.path)...)
		}
		return found
	}
	if found = q.compareTypes(); len(found) > 0 {
		if q.types &= q.news.types(); q.types == 0 {
			return found
		}
	}
	for _, part := range q.news {
		found = append(found, c.compareKeywords(q, part)...)
	}
	if q.types&object != 0 {
		found = append(found, c.compareProperties(q)...)
	}
	if q.types&array != 0 {
		found = append(found, c.compareItems(q)...)
	}
	return found
}

// compareKeywords judges the keywords of one new schema that need no look at the others.
func (c *schemaComparison) compareKeywords(q question, part *document.Value) (found changes) {
	for _, keyword := range part.Members() {
		applies, known := constraints[keyword.Key]
		if !known || q.types&applies == 0 || keyword.Key != "if" && keyword.Key != "$ref" && c.keeps(q.olds, keyword) {
			continue
		}
		switch keyword.Key {
		case "enum", "const":
			found = append(found, q.change(kindNarrowed, keyword.KeyPlace, "now takes only %s", describeAll(listed(keyword))))
		case "minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum":
			found = append(found, q.compareBound(keyword)...)
		case "multipleOf":
			found = append(found, q.compareMultiple(keyword)...)
		case "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties":
			found = append(found, q.compareSize(keyword)...)
		case "uniqueItems":
			if keyword.IsTrue() && q.olds.most("maxItems") > 1 {
				found = append(found, q.change(kindNarrowed, keyword.KeyPlace, "no longer takes repeated items"))
			}
		case "required":
			found = append(found, q.compareRequired(keyword, q.olds.required(), nil, "is now required")...)
		case "dependencies":
			found = append(found, c.compareDependencies(q, keyword)...)
		case "propertyNames":
			found = append(found, c.compareNames(q, keyword)...)
		case "anyOf", "oneOf":
			found = append(found, c.compareUnion(q, part, keyword)...)
		case "if":
			found = append(found, c.compareCondition(q, part)...)
		case "not":
			if !c.disjoint(q.olds, schemas{keyword}, q.types, disjointDepth) {
				found = append(found, c.unsure(q, part, keyword))
			}
		case "$ref":
			if c.after.Resolve(part) == nil && !c.keeps(q.olds, keyword) {
				found = append(found, q.doubt(keyword))
			}
		case "pattern", "format", "contains":
			found = append(found, c.unsure(q, part, keyword))
		}
	}
	return found
}

// constraints has each keyword that can refuse a value, with the types that it applies to.
// "format" is among them because a host may enforce it.
var constraints = map[string]typeSet{
	"$ref": anyType, "type": anyType, "nullable": anyType, "enum": anyType, "const": anyType,
	"allOf": anyType, "anyOf": anyType, "oneOf": anyType, "not": anyType, "if": anyType, "then": anyType, "else": anyType,
	"minimum": number, "exclusiveMinimum": number, "maximum": number, "exclusiveMaximum": number, "multipleOf": number,
	"minLength": text, "maxLength": text, "pattern": text, "format": text,
	"items": array, "additionalItems": array, "minItems": array, "maxItems": array, "uniqueItems": array, "contains": array,
	"properties": object, "patternProperties": object, "additionalProperties": object, "required": object,
	"minProperties": object, "maxProperties": object, "dependencies": object, "propertyNames": object,
}

type changes []narrowing

func newChange(kind narrowingKind, path string, place diag.Place, format string, args ...any) narrowing {
	return narrowing{Kind: kind, Path: path, Place: place, Message: fmt.Sprintf(format, args...)}
}

func (q question) change(kind narrowingKind, place diag.Place, format string, args ...any) narrowing {
	return newChange(kind, q.path, place, format, args...)
}

func (q question) member(name string) string {
	return strings.TrimPrefix(q.path+"."+diag.Shorten(name, 80), ".")
}

func (list changes) distinct() (kept changes) {
	seen := map[narrowing]bool{}
	for _, change := range list {
		if !seen[change] {
			seen[change], kept = true, append(kept, change)
		}
	}
	return kept
}

// refusals leaves out the changes under which every value still passes.
func (list changes) refusals() changes {
	return slices.DeleteFunc(slices.Clone(list), func(change narrowing) bool { return change.Kind == kindDropped })
}
