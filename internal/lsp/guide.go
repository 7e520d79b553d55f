package lsp

import (
	"slices"
	"strings"

	"neuralis/internal/document"
	"neuralis/internal/schema"
)

// A guide is the parts of a JSON Schema that apply to one value.
type guide struct {
	root  *schema.Schema
	parts []*document.Value
}

// guideTo gives the guide to the last value of a trail. The first value has the schema start, which lies in root.
func guideTo(root, start *document.Value, trail []*document.Value) guide {
	g := guide{root: schema.New(root)}
	g.add(start, trail[0])
	for i, value := range trail[1:] {
		g = g.child(trail[i], value)
	}
	return g
}

func (g guide) child(parent, value *document.Value) guide {
	child := guide{root: g.root}
	for _, part := range g.parts {
		switch named := part.Get("properties", value.Key); {
		case parent.Is(document.Array):
			child.add(part.Get("items"), value)
		case named != nil:
			child.add(named, value)
		default:
			child.add(part.Get("additionalProperties"), value)
		}
	}
	return child
}

// add takes in every branch that the value may yet come to match.
func (g *guide) add(start, value *document.Value) {
	parts := g.root.Parts(func(part, keyword *document.Value) bool {
		if keyword.Key == "then" || keyword.Key == "else" {
			holds, known := judge(part.Get("if"), value)
			return !known || holds == (keyword.Key == "then")
		}
		return keyword.Key == "allOf" || keyword.Key == "anyOf" || keyword.Key == "oneOf"
	}, start)
	g.parts = append(g.parts, slices.DeleteFunc(parts, func(part *document.Value) bool { return slices.Contains(g.parts, part) })...)
}

// judge decides a condition that only requires members and fixes their values, as those that choose a kind do.
func judge(condition, value *document.Value) (holds, known bool) {
	for _, key := range condition.Get("required").Strings() {
		if value.Get(key) == nil {
			return false, true
		}
	}
	known = len(condition.MembersExcept("required", "properties")) == 0
	for _, wanted := range condition.Get("properties").Members() {
		if constant, member := wanted.Get("const"), value.Get(wanted.Key); constant == nil {
			known = false
		} else if member != nil && member.Text != constant.Text {
			return false, true
		}
	}
	return true, known
}

// each returns a keyword's value in each part that has it.
func (g guide) each(keyword string) []*document.Value { return document.Each(g.parts, keyword) }

// keys lists the members that an object may have, the required ones first.
func (g guide) keys() []string {
	var keys []string
	for _, required := range g.each("required") {
		keys = append(keys, required.Strings()...)
	}
	for _, properties := range g.each("properties") {
		for _, property := range properties.Members() {
			if property.Is(document.Object) || property.IsTrue() {
				keys = append(keys, property.Key)
			}
		}
	}
	for _, names := range g.each("propertyNames") {
		keys = append(keys, names.Get("examples").Strings()...)
		if allowed := names.Get("enum").Strings(); allowed != nil {
			keys = slices.DeleteFunc(append(keys, allowed...), func(key string) bool { return !slices.Contains(allowed, key) })
		}
	}
	return keys
}

// values lists the scalars that a schema names. With closed, no other is allowed.
func (g guide) values() (values []*document.Value, closed bool) {
	values = g.each("const")
	for _, list := range g.each("enum") {
		values = append(values, list.Items()...)
	}
	if closed = len(values) > 0; !closed {
		for _, list := range g.each("examples") {
			values = append(values, list.Items()...)
		}
		if slices.Contains(g.types(), "boolean") {
			values = append(values, document.NewBool(true), document.NewBool(false))
		}
		values = append(values, g.each("default")...)
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(values, func(value *document.Value) bool {
		repeated := seen[value.Text]
		seen[value.Text] = true
		return repeated || value.Text == ""
	}), closed
}

func (g guide) types() (types []string) {
	for _, part := range g.parts {
		types = append(types, schema.Types(part)...)
	}
	slices.Sort(types)
	return slices.Compact(types)
}

// about words the schema, in markdown.
func (g guide) about() string {
	var paragraphs []string
	if descriptions := g.each("description"); descriptions != nil {
		paragraphs = append(paragraphs, plain(descriptions[0].Str()))
	}
	values, closed := g.values()
	var written []string
	for _, value := range values {
		if closed || !value.Is(document.Bool) {
			written = append(written, plain(value.Describe()))
		}
	}
	if closed {
		paragraphs = append(paragraphs, "Allowed: "+strings.Join(written, ", ")+".")
	} else if written != nil {
		paragraphs = append(paragraphs, "Such as: "+strings.Join(written, ", ")+".")
	}
	return strings.Join(paragraphs, "\n\n")
}
