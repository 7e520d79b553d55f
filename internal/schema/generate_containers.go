package schema

import (
	"slices"
	"strconv"

	"neuralis/internal/document"
)

// sizeRange returns the bounds that the parts put on "Length", "Items" or "Properties", within what the generator will make.
func sizeRange(parts []*document.Value, unit string) (least, most int) {
	const maxSize = 10_000
	most = maxSize
	for _, part := range parts {
		if limit, ok := part.Get("min" + unit).Float(); ok {
			least = max(least, int(max(0, min(limit, maxSize))))
		}
		if limit, ok := part.Get("max" + unit).Float(); ok {
			most = min(most, int(max(0, min(limit, maxSize))))
		}
	}
	return least, max(least, most)
}

// ItemSchemas returns the schemas that an array's item must pass, one for each of the array's own. Some may be nil.
func ItemSchemas(parts []*document.Value, index int) (found []*document.Value) {
	for _, part := range parts {
		switch items := part.Get("items"); {
		case !items.Is(document.Array):
			found = append(found, items)
		case index < len(items.Children):
			found = append(found, items.Children[index])
		default:
			found = append(found, part.Get("additionalItems"))
		}
	}
	return found
}

func (g *Generator) array(parts []*document.Value, at position) (array *document.Value, isComplete bool) {
	const longArray = 100
	contained := document.Each(parts, "contains")
	least, most := sizeRange(parts, "Items")
	least = max(least, len(contained))
	usual := 1
	for _, items := range document.Each(parts, "items") {
		usual = max(usual, len(items.Items()))
	}
	length := max(least, min(most, choose(g, at, usual, usual, least, 2, 3, choose(g, at, 5, min(most, longArray)))))
	isUnique := slices.ContainsFunc(document.Each(parts, "uniqueItems"), (*document.Value).IsTrue)

	array = document.NewArray()
	seen := map[string]bool{}
	for i := range length {
		schemas := ItemSchemas(parts, i)
		if i < len(contained) {
			schemas = append(schemas, contained[i])
		}
		if i >= least && !g.hasRoom(schemas, at) {
			break
		}
		item, ok := g.value(schemas, at.within(at.name))
		if ok && isUnique {
			item, ok = g.unseen(seen, item, schemas, at.within(at.name))
		}
		if !ok && i >= least {
			break
		}
		item.Key = ""
		if array.Children = append(array.Children, item); !ok {
			return array, false
		}
	}
	return array, true
}

// unseen returns the value, or another for the schemas if it has been seen, and records it.
func (g *Generator) unseen(seen map[string]bool, value *document.Value, schemas []*document.Value, at position) (*document.Value, bool) {
	defer func(style style) { g.style = style }(g.style)
	for attempt, ok := 0, true; ok && attempt < maxAttempts*4; attempt++ {
		if digest := document.Digest(value); !seen[digest] {
			seen[digest] = true
			return value, true
		}
		if attempt > 0 {
			g.style = varied
		}
		value, ok = g.value(schemas, position{name: at.name + "-" + strconv.Itoa(len(seen)+1), depth: at.depth})
	}
	return value, false
}

// memberSchemas returns the schemas that an object's member must pass.
func (g *Generator) memberSchemas(parts []*document.Value, name string) (found []*document.Value) {
	for _, part := range parts {
		count := len(found)
		if property := g.index.Get(part.Get("properties"), name); property != nil {
			found = append(found, property)
		}
		for _, patterned := range part.Get("patternProperties").Members() {
			if g.accepts([]*document.Value{g.only("pattern", patterned.Key)}, document.NewString(name)) {
				found = append(found, patterned)
			}
		}
		if others := part.Get("additionalProperties"); len(found) == count && others != nil {
			found = append(found, others)
		}
	}
	return found
}

func (g *Generator) object(parts []*document.Value, at position) (object *document.Value, isComplete bool) {
	var declared, needed []string
	required := map[string]bool{}
	for _, part := range parts {
		declared = append(declared, part.Get("properties").Keys()...)
		for _, name := range part.Get("required").Strings() {
			needed, required[name] = append(needed, name), true
		}
	}
	g.work += (len(declared) + len(needed)) / 10
	least, most := sizeRange(parts, "Properties")
	object, isComplete = document.NewObject(), true
	present, optional := map[string]bool{}, 0
	add := func(name string) {
		if present[name] || g.spent() > maxWork {
			isComplete = isComplete && (present[name] || !required[name])
			return
		}
		schemas := g.memberSchemas(parts, name)
		if count := len(required) + optional; !required[name] && count >= least && (count >= most || !g.hasRoom(schemas, at) || choose(g, at, false, true)) {
			return
		}
		member, ok := g.value(schemas, at.within(name))
		if !ok && !required[name] {
			return
		}
		if !required[name] {
			optional++
		}
		member.Key, present[name], isComplete = name, true, isComplete && ok
		object.Children = append(object.Children, member)
		for _, dependencies := range document.Each(parts, "dependencies") {
			dependency := g.index.Get(dependencies, name)
			for _, other := range slices.Concat(dependency.Strings(), dependency.Get("required").Strings()) {
				needed, required[other] = append(needed, other), true
			}
		}
	}
	for _, name := range declared {
		add(name)
	}
	for ; len(needed) > 0; needed = needed[1:] { // adding one may make others needed
		add(needed[0])
	}
	isMap := slices.ContainsFunc(parts, func(part *document.Value) bool {
		return part.Get("additionalProperties").Is(document.Object) || document.First(part, "patternProperties", "propertyNames") != nil
	})
	for i := 0; i < least+maxAttempts && (len(object.Children) < least || isMap && i < choose(g, at, 1, 3)); i++ {
		key := at.within("key" + strconv.Itoa(i+1))
		key.attempt = min(i, 2) // a pattern gives the same name at each first attempt
		if name, ok := g.otherName(parts, key); ok {
			add(name)
		}
	}
	return object, isComplete
}

// otherName makes a name for a member that "properties" does not declare.
func (g *Generator) otherName(parts []*document.Value, at position) (string, bool) {
	schemas := append(document.Each(parts, "propertyNames"), g.only("type", "string"))
	for _, patterns := range document.Each(parts, "patternProperties") {
		if keys := patterns.Keys(); len(keys) > 0 {
			schemas = append(schemas, g.only("pattern", choose(g, at, keys...)))
		}
	}
	name, ok := g.value(schemas, at)
	return name.Text, ok
}
