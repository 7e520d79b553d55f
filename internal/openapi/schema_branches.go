package openapi

import (
	"path"
	"slices"
	"strings"

	"neuralis/internal/document"
)

// copyBranches writes "oneOf" as "anyOf" for a model: many documents have branches that overlap, which would refuse every value.
func (c *converter) copyBranches(out *document.Value, parts, outer []*document.Value, depth int) {
	var choices []*document.Value
	discriminator := first(parts, "discriminator")
	for _, list := range slices.Concat(document.Each(parts, "oneOf"), document.Each(parts, "anyOf")) {
		var branches []*document.Value
		for _, branch := range list.Items() {
			nodes := []*document.Value{branch}
			if tag := c.tagOf(branch, discriminator); tag != nil {
				nodes = append(nodes, tag)
			}
			branches = append(branches, c.convert(nodes, slices.Concat(outer, parts), depth))
		}
		if len(branches) == 0 || slices.ContainsFunc(branches, func(branch *document.Value) bool { return len(branch.Children) == 0 }) {
			continue
		}
		keyword := "anyOf"
		if c.exact {
			keyword = list.Key
		}
		if isNullable(parts) {
			branches = append(branches, document.ObjectOf("type", "null"))
		}
		choices = append(choices, document.ObjectOf(keyword, document.NewArray(document.Distinct(branches)...)))
	}
	if len(choices) == 1 {
		out.Children = append(out.Children, choices[0].Children...)
	} else if len(choices) > 1 {
		document.SetMember(out, "allOf", document.NewArray(choices...))
	}
}

// tagOf returns a schema that requires the discriminator's value for a branch, which a model could not guess otherwise.
// It returns nil if there is none, or if the branch lists its own.
func (d *Document) tagOf(branch, discriminator *document.Value) *document.Value {
	name, ref := discriminator.Get("propertyName").Str(), branch.Get("$ref").Str()
	if name == "" || ref == "" {
		return nil
	}
	if tag, known := d.tags[branch]; known {
		return tag // the same value each time, or a recursive schema would never be seen to repeat
	}
	d.tags[branch] = nil
	for _, p := range propertiesOf(d.flatten([]*document.Value{branch}, nil)) {
		if own := d.flatten(p.schemas, nil); p.name == name && (first(own, "const") != nil || len(first(own, "enum").Items()) == 1) {
			return nil
		}
	}
	implied := path.Base(ref)
	if !strings.Contains(ref, "#") {
		implied = strings.TrimSuffix(implied, path.Ext(implied))
	}
	var values []string
	for _, entry := range discriminator.Get("mapping").Members() {
		if entry.Str() == ref || entry.Str() == implied {
			values = append(values, entry.Key)
		}
	}
	if values == nil {
		values = []string{implied}
	}
	d.tags[branch] = document.ObjectOf("required", stringList([]string{name}),
		"properties", document.ObjectOf(name, document.ObjectOf("type", "string", "enum", stringList(values))))
	return d.tags[branch]
}
