package openapi

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/schema"
)

// A detail says how much of the document's schemas a converter keeps.
type detail struct {
	depth      int // of containers whose contents are described
	textDepth  int // of properties that keep a description
	textLength int
	enumLength int
	loses      string // in words

	requiredOnly bool
}

// A converter writes the document's schemas anew, in the part of draft-07 that the host and model providers take.
// It copies only keywords that it knows. Where it cannot say something it accepts more, since the API has the last word.
type converter struct {
	*Document
	detail
	hidden string // the flag of properties that do not travel this way: "readOnly" or "writeOnly"
	// exact keeps examples, "oneOf" and every name. It is for samples and types, not for a model.
	exact bool
	// limit is how many schemas are written before the rest are left empty. With 0 there is none, and all that the
	// document shares gets a definition; otherwise only what holds itself does.
	limit int

	definitions *document.Value
	open        map[string]bool   // the schemas that enclose the current one, by identity
	names       map[string]string // of those that have or will get a definition, by identity
	taken       map[string]bool
	written     int
}

func (d *Document) converter(hidden string, level detail, exact bool, limit int) *converter {
	return &converter{
		Document: d, detail: level, hidden: hidden, exact: exact, limit: limit,
		definitions: document.NewObject(), open: map[string]bool{}, names: map[string]string{}, taken: map[string]bool{},
	}
}

func (d *Document) exactConverter(hidden string) *converter {
	const all = 1 << 20
	return d.converter(hidden, detail{depth: all, textDepth: all, textLength: 200, enumLength: all}, true, 0)
}

// convert returns one schema for a value that must pass all of nodes. outer holds the parts that describe the same value already.
func (c *converter) convert(nodes, outer []*document.Value, depth int) *document.Value {
	if c.written++; c.limit > 0 && c.written > c.limit {
		return document.NewObject()
	}
	isShared := false
	for hops := 0; len(nodes) == 1 && isPlainReference(nodes[0]) && hops < document.MaxDepth; hops++ {
		nodes, isShared = []*document.Value{c.target(nodes[0].Get("$ref"))}, true
	}
	parts := c.flatten(nodes, outer)
	// A branch that builds on the schema around it means something else elsewhere, so it cannot be shared.
	if len(parts) == 0 || len(outer) > 0 && len(parts) < len(c.flatten(nodes, nil)) {
		return c.merge(parts, outer, depth)
	}
	var identity strings.Builder
	fmt.Fprint(&identity, len(nodes))
	for _, node := range nodes {
		fmt.Fprintf(&identity, "%p", node)
	}
	if c.names[identity.String()] == "" && !c.open[identity.String()] {
		isShared = c.limit == 0 && (isShared || nodes[0].Get("$ref") != nil) // or else a large graph would be copied out at each use
		c.open[identity.String()] = true
		merged := c.merge(parts, outer, depth)
		delete(c.open, identity.String())
		if c.names[identity.String()] == "" && !isShared {
			return merged
		}
		merged.Key = c.name(identity.String(), nodes[0])
		c.definitions.Children = append(c.definitions.Children, merged)
	}
	return document.ObjectOf("$ref", document.NewString("#/definitions/"+c.name(identity.String(), nodes[0])))
}

func isPlainReference(node *document.Value) bool {
	return node.Get("$ref") != nil && !slices.ContainsFunc(node.Members(), func(member *document.Value) bool {
		return !slices.Contains([]string{"$ref", "description", "summary", "title", "readOnly", "writeOnly"}, member.Key) && !strings.HasPrefix(member.Key, "x-")
	})
}

func (c *converter) name(identity string, node *document.Value) string {
	if c.names[identity] == "" {
		stem := portableKey(cmp.Or(node.Key, path.Base(cmp.Or(node.Get("$ref").Str(), filepath.ToSlash(node.Place.Path())))))
		name := stem
		for number := 2; c.taken[name]; number++ {
			name = fmt.Sprint(stem, number)
		}
		c.names[identity], c.taken[name] = name, true
	}
	return c.names[identity]
}

// flatten returns the nodes and all that they lead to through "$ref" and "allOf", but for those in skip.
// Unlike schema.Parts it crosses files, and reports a reference that leads nowhere.
func (d *Document) flatten(nodes, skip []*document.Value) (parts []*document.Value) {
	seen := map[*document.Value]bool{}
	for queue := slices.Clone(nodes); len(queue) > 0; queue = queue[1:] {
		node := queue[0]
		if node.Is(document.Bool) || d.expect(node, document.Object, "a schema") == nil || seen[node] || slices.Contains(skip, node) {
			continue
		}
		seen[node], parts = true, append(parts, node)
		if ref := node.Get("$ref"); ref != nil {
			queue = append(queue, d.target(ref))
		}
		queue = append(queue, node.Get("allOf").Items()...)
	}
	return parts
}

func (c *converter) merge(parts, outer []*document.Value, depth int) *document.Value {
	out, types := document.NewObject(), typesOf(parts)
	if len(types) == 1 {
		document.SetMember(out, "type", document.NewString(types[0]))
	} else if len(types) > 1 {
		document.SetMember(out, "type", stringList(types))
	}
	if text := first(parts, "description").Str(); text != "" {
		c.describe(out, text, depth)
	}
	c.copyValues(out, parts, types)
	if slices.Contains(types, "array") {
		document.SetMember(out, "items", c.items(parts, depth))
	}
	if len(types) == 0 || slices.Contains(types, "object") {
		c.copyProperties(out, parts, outer, depth)
	}
	c.copyBranches(out, parts, outer, depth)
	return out
}

func (c *converter) describe(out *document.Value, text string, depth int) {
	if depth <= c.textDepth && text != "" {
		document.SetMember(out, "description", document.NewString(shorten(prose(text), c.textLength)))
	}
}

// remark adds what the schema cannot say otherwise.
func remark(out *document.Value, text string) {
	document.SetMember(out, "description", document.NewString(strings.TrimSpace(out.Get("description").Str()+" "+text)))
}

func (c *converter) items(parts []*document.Value, depth int) *document.Value {
	items := first(parts, "items")
	tuple := append(slices.Clone(first(parts, "prefixItems").Items()), items.Items()...)
	switch {
	case depth > c.depth:
		return document.NewObject()
	case len(tuple) > 0: // providers refuse a tuple
		if items.Is(document.Object) {
			tuple = append(tuple, items)
		}
		return c.convert([]*document.Value{document.ObjectOf("anyOf", document.NewArray(tuple...))}, nil, depth+1)
	default:
		return c.convert(document.Each(parts, "items"), nil, depth+1)
	}
}

type property struct {
	name    string
	schemas []*document.Value
}

func propertiesOf(parts []*document.Value) (properties []property) {
	positions := map[string]int{}
	for _, list := range document.Each(parts, "properties") {
		for _, member := range list.Members() {
			if _, known := positions[member.Key]; !known {
				positions[member.Key] = len(properties)
				properties = append(properties, property{name: member.Key})
			}
			properties[positions[member.Key]].schemas = append(properties[positions[member.Key]].schemas, member)
		}
	}
	return properties
}

func schemasByName(properties []property) map[string][]*document.Value {
	byName := map[string][]*document.Value{}
	for _, p := range properties {
		byName[p.name] = p.schemas
	}
	return byName
}

// requiredOf returns the required names, in order and as a set.
func requiredOf(parts []*document.Value) (names []string, isRequired map[string]bool) {
	isRequired = map[string]bool{}
	for _, list := range document.Each(parts, "required") {
		for _, name := range list.Strings() {
			if !isRequired[name] {
				isRequired[name], names = true, append(names, name)
			}
		}
	}
	return names, isRequired
}

func (c *converter) isHidden(schemas []*document.Value) bool {
	return slices.ContainsFunc(schemas, (*document.Value).IsFalse) ||
		slices.ContainsFunc(document.Each(c.flatten(schemas, nil), c.hidden), (*document.Value).IsTrue)
}

func (c *converter) copyProperties(out *document.Value, parts, outer []*document.Value, depth int) {
	all := propertiesOf(parts)
	if depth >= c.depth && len(all) > 0 {
		remark(out, "Its fields are not listed here.")
		return
	}
	requiredNames, required := requiredOf(parts)
	own, around := schemasByName(all), schemasByName(propertiesOf(outer))
	for _, name := range requiredNames {
		if c.isHidden(around[name]) {
			all = append(all, property{name, around[name]})
		} else if own[name] == nil {
			all = append(all, property{name: name})
		}
	}
	properties, needed := document.NewObject(), []string{}
	var unportable []string
	for _, p := range all {
		isRequired := required[p.name]
		switch {
		case c.requiredOnly && !isRequired, c.isHidden(p.schemas):
		case portableKey(p.name) != p.name && !c.exact:
			facts := typesOf(c.flatten(p.schemas, nil))
			if isRequired {
				facts = append(facts, "required")
			}
			unportable = append(unportable, strings.TrimSuffix(diag.Quote(prose(p.name))+" ("+strings.Join(facts, ", ")+")", " ()"))
		default:
			converted := c.convert(p.schemas, nil, depth+1)
			c.describe(converted, first(p.schemas, "description").Str(), depth+1)
			converted.Key = p.name
			properties.Children = append(properties.Children, converted)
			if isRequired {
				needed = append(needed, p.name)
			}
		}
	}
	if len(properties.Children) > 0 {
		document.SetMember(out, "properties", properties)
	}
	if len(needed) > 0 {
		document.SetMember(out, "required", stringList(needed))
	}
	others := first(parts, "additionalProperties")
	switch {
	case len(unportable) > 0: // providers refuse such names in "properties"
		remark(out, "It also takes "+strings.Join(unportable, ", ")+".")
	case first(parts, "patternProperties") != nil:
	case others.IsFalse() && len(outer) == 0 && first(parts, "oneOf") == nil && first(parts, "anyOf") == nil:
		document.SetMember(out, "additionalProperties", others)
	case len(others.Members()) > 0 && depth < c.depth && len(document.Each(parts, "properties")) <= 1:
		document.SetMember(out, "additionalProperties", c.convert([]*document.Value{others}, nil, depth+1))
	}
}

// typesOf returns the types that all the parts allow, or none if they allow any.
func typesOf(parts []*document.Value) (types []string) {
	for _, part := range parts {
		var own []string
		for _, name := range schema.Types(part) {
			name = cmp.Or(map[string]string{"file": "string"}[name], name)
			if slices.Contains([]string{"string", "number", "integer", "boolean", "array", "object", "null"}, name) && !slices.Contains(own, name) {
				own = append(own, name)
			}
		}
		if shared := slices.DeleteFunc(slices.Clone(own), func(name string) bool { return types != nil && !slices.Contains(types, name) }); len(shared) > 0 {
			types = shared
		}
	}
	hasBranches := first(parts, "oneOf") != nil || first(parts, "anyOf") != nil
	switch {
	case types == nil && first(parts, "properties") != nil && !hasBranches:
		types = []string{"object"}
	case types == nil && first(parts, "items") != nil && !hasBranches:
		types = []string{"array"}
	}
	if types != nil && isNullable(parts) && !slices.Contains(types, "null") {
		types = append(types, "null")
	}
	return types
}

func isNullable(parts []*document.Value) bool {
	return first(parts, "nullable").IsTrue() || first(parts, "x-nullable").IsTrue()
}

// first returns a keyword of the nearest part that has it.
func first(parts []*document.Value, keyword string) *document.Value {
	return cmp.Or(document.Each(parts, keyword)...)
}

func stringList(texts []string) *document.Value {
	list := document.NewArray()
	for _, text := range texts {
		list.Children = append(list.Children, document.NewString(text))
	}
	return list
}
