package compare

import (
	"fmt"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/schema"
)

// An outcome is the validator's answer on one value.
type outcome uint8

const (
	accepted outcome = iota
	refused
	unchecked
)

// check holds a value to each schema.
func (c *schemaComparison) check(within *schema.Schema, list schemas, value *document.Value) (result outcome) {
	for _, part := range list {
		if c.steps > maxSteps {
			return unchecked
		}
		compiled := within.Compiled()
		mismatches := within.Check(part, value)
		c.steps += 1 + 10*(within.Compiled()-compiled)
		switch {
		case len(mismatches) == 0:
		case !mismatches[0].Unchecked():
			return refused
		default:
			// It may have run into the validator's time limit, so only a few are affordable.
			result, c.steps = unchecked, c.steps+maxSteps/3
		}
	}
	return result
}

func listed(keyword *document.Value) []*document.Value {
	if keyword.Key == "const" {
		return []*document.Value{keyword}
	}
	return keyword.Items()
}

// values returns a list that holds every value of the types that the schemas accept, if there is such a list.
func (list schemas) values(types typeSet) (values []*document.Value, finite bool) {
	if keywords := list.all("const").and(list.all("enum")...); len(keywords) > 0 {
		values = slices.Clone(listed(keywords[0]))
	} else if types&^(null|boolean) == 0 {
		values = []*document.Value{{Kind: document.Null}, document.NewBool(true), document.NewBool(false)}
	} else {
		return nil, false
	}
	return slices.DeleteFunc(values, func(value *document.Value) bool { return !types.has(value) }), true
}

// compareValues tries each value that the old schemas could accept.
func (c *schemaComparison) compareValues(q question, values []*document.Value) (found changes) {
	place := q.news[0].Opening()
	if keywords := slices.Concat(q.news.all("const"), q.news.all("enum"), q.news.all("type")); len(keywords) > 0 {
		place = keywords[0].KeyPlace
	}
	var lost []*document.Value
	for _, value := range values {
		after := c.check(c.after, q.news, value)
		if after == accepted {
			continue
		}
		switch before := c.check(c.before, q.olds, value); {
		case before == refused:
		case before == accepted && after == refused:
			lost = append(lost, value)
		case found == nil:
			found = changes{q.change(kindDoubt, place, "could not be checked with %s", describe(value))}
		}
	}
	if len(lost) > 0 {
		return changes{q.change(kindNarrowed, place, "no longer takes %s", describeAll(lost))}
	}
	return found
}

// unsure is the change for a keyword that is not proved harmless: a narrowing if some sample shows one, else a doubt.
func (c *schemaComparison) unsure(q question, part, keyword *document.Value) *narrowing {
	only := document.NewObject()
	only.Children = []*document.Value{keyword}
	if keyword.Key == "if" {
		only = part
	}
	for _, value := range q.samples() {
		if q.types.has(value) && c.check(c.after, schemas{only}, value) == refused && c.check(c.before, q.olds, value) == accepted {
			return q.change(kindNarrowed, keyword.KeyPlace, "no longer takes %s, for one, because of its %q", describe(value), keyword.Key)
		}
	}
	return q.doubt(keyword)
}

func (q question) doubt(keyword *document.Value) *narrowing {
	return q.change(kindDoubt, keyword.KeyPlace, "has a new or changed %q, which may refuse more than before", keyword.Key)
}

// samples are the old schemas' own examples, and then some values of each type.
func (q question) samples() []*document.Value {
	samples := q.olds.all("default")
	for _, examples := range q.olds.all("examples") {
		samples = append(samples, examples.Items()...)
	}
	length := int(min(max(q.olds.least("minLength"), 1), 1000))
	for _, character := range []string{"a", "A", "0", " "} {
		samples = append(samples, document.NewString(strings.Repeat(character, length)))
	}
	return append(samples, document.ParseValue("", []byte(`["", 0, 1, -1, 0.5, 1000000, true, false, null, [], {}]`)).Items()...)
}

func describe(value *document.Value) string {
	if len(value.Children) > 0 {
		return diag.Printable(diag.Shorten(document.Compact(value), 60))
	}
	if value.Is(document.Array) || value.Is(document.Object) {
		return document.Compact(value)
	}
	return value.Describe()
}

func describeAll(values []*document.Value) string {
	const shown = 5
	var words []string
	for _, value := range values[:min(len(values), shown)] {
		words = append(words, describe(value))
	}
	if len(values) > shown {
		words = append(words, fmt.Sprint(len(values)-shown, " more"))
	}
	return diag.Or(words)
}
