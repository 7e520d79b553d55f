package openapi

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"neuralis/internal/document"
	"neuralis/internal/schema"
)

// formats are those that tell a model something, and that AJV's formats package knows.
var formats = []string{"date", "date-time", "time", "duration", "email", "hostname", "ipv4", "ipv6", "uri", "uuid"}

// copyValues copies the keywords that limit a value itself.
func (c *converter) copyValues(out *document.Value, parts []*document.Value, types []string) {
	c.copyEnum(out, parts, types)
	if format := first(parts, "format"); slices.Contains(formats, format.Str()) || c.exact && format.Is(document.String) {
		document.SetMember(out, "format", format)
	}
	if slices.ContainsFunc(parts, isFile) && slices.Contains(types, "string") && !c.exact {
		remark(out, "The file's content, which must be text.")
	}
	if pattern := first(parts, "pattern"); pattern.Is(document.String) {
		translated, ok := schema.TranslatePattern(pattern.Text)
		if lookarounds, _ := schema.ParsePattern(translated); ok && (len(lookarounds) == 0 || c.exact) {
			document.SetMember(out, "pattern", document.NewString(translated))
		} else {
			remark(out, "It must match "+shorten(prose(pattern.Text), 200))
		}
	}
	copyBounds(out, parts)
	if step, _ := first(parts, "multipleOf").Float(); step > 0 && (c.exact || step == math.Trunc(step)) { // AJV divides fractions wrongly
		document.SetMember(out, "multipleOf", first(parts, "multipleOf"))
	}
	if first(parts, "uniqueItems").IsTrue() {
		document.SetMember(out, "uniqueItems", document.NewBool(true))
	}
	if value := first(parts, "default"); document.Present(value) && len(document.Compact(value)) <= 200 {
		document.SetMember(out, "default", value)
	}
	if c.exact {
		addExamples(out, append(slices.Clone(first(parts, "examples").Items()), document.Each(parts, "example")...)...)
	}
}

func addExamples(out *document.Value, examples ...*document.Value) {
	if examples = slices.DeleteFunc(examples, func(example *document.Value) bool { return !document.Present(example) }); len(examples) > 0 {
		document.SetMember(out, "examples", document.NewArray(append(examples, out.Get("examples").Items()...)...))
	}
}

func (c *converter) copyEnum(out *document.Value, parts []*document.Value, types []string) {
	type scalar struct {
		kind document.Kind
		text string
	}
	listed := first(parts, "enum").Items()
	for _, other := range document.Each(parts, "enum") {
		held := map[scalar]bool{}
		for _, item := range other.Items() {
			held[scalar{item.Kind, item.Text}] = true
		}
		isMissing := func(value *document.Value) bool { return !held[scalar{value.Kind, value.Text}] }
		if other != first(parts, "enum") && slices.ContainsFunc(listed, func(value *document.Value) bool { return !isMissing(value) }) {
			listed = slices.DeleteFunc(slices.Clone(listed), isMissing)
		}
	}
	if constant := first(parts, "const"); constant != nil {
		listed = []*document.Value{constant}
	}
	var values []*document.Value
	for _, value := range listed {
		switch {
		case len(types) == 0 || schema.HasType(value, types):
			values = append(values, value)
		case slices.Contains(types, "string") && value.Text != "": // a number or a boolean that YAML did not get in quotes
			values = append(values, document.NewString(value.Text))
		}
	}
	if len(values) > 0 && isNullable(parts) && !c.exact {
		values = append(values, &document.Value{})
	}
	values = document.Distinct(values)
	if len(values) > c.enumLength {
		remark(out, fmt.Sprintf("One of %d values, such as %s.", len(values), shorten(prose(document.Compact(values[0])), 60)))
	} else if len(values) > 0 {
		document.SetMember(out, "enum", document.NewArray(values...))
	}
}

// copyBounds leaves out a pair that no value can pass.
func copyBounds(out *document.Value, parts []*document.Value) {
	for _, measure := range []string{"imum", "Length", "Items", "Properties"} {
		lower, upper := bound(parts, "min"+measure), bound(parts, "max"+measure)
		least, _ := lower.Float()
		most, _ := upper.Float()
		if lower != nil && upper != nil && (least > most || least == most && strings.Contains(lower.Key+upper.Key, "exclusive")) {
			continue
		}
		for _, limit := range []*document.Value{lower, upper} {
			if size, ok := limit.Float(); ok && math.Abs(size) < 1<<53 && (measure == "imum" || size >= 0 && size == math.Trunc(size)) {
				document.SetMember(out, limit.Key, limit)
			}
		}
	}
}

// bound returns a limit under its name in draft-07. OpenAPI 3.0 makes one exclusive with a boolean beside it.
func bound(parts []*document.Value, keyword string) *document.Value {
	limit, exclusive := first(parts, keyword), first(parts, "exclusiveM"+keyword[1:])
	switch {
	case exclusive.Is(document.Number):
		return exclusive
	case !limit.Is(document.Number):
		return nil
	case exclusive.IsTrue():
		return &document.Value{Kind: document.Number, Text: limit.Text, Key: exclusive.Key}
	default:
		return limit
	}
}

// dropBadDefaults removes the defaults that their own schemas refuse, since models copy them.
func dropBadDefaults(root *document.Value) {
	resolved := schema.New(root)
	schema.Walk(root, func(node *schema.Node) {
		if value := node.Value.Get("default"); value != nil && len(resolved.Check(node.Value, value)) > 0 {
			document.DeleteMember(node.Value, "default")
		}
	})
}
