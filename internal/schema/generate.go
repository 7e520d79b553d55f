package schema

import (
	"iter"
	"math/rand/v2"
	"slices"

	"neuralis/internal/document"
)

// These limits keep a value small, and end the search in a schema that accepts nothing.
const (
	maxAttempts   = 24     // at one place in a value, and at finding a new sample
	maxWork       = 50_000 // for one value
	roomyWork     = 2000   // past this, nested values get only what they require
	roomyDepth    = 6      // likewise
	maxValueDepth = 100
)

// A Generator makes values that the schemas of one document accept. The same seed and calls give the same values.
// It is not safe for concurrent use.
type Generator struct {
	schema *Schema
	random *rand.Rand
	index  document.Index
	// made holds the schemas that the generator writes itself, by their JSON, so that each is compiled once.
	made map[string]*document.Value

	style       style
	work, start int                     // in all, and when the current value was begun
	open        map[*document.Value]int // how often each schema encloses the current place
}

type style uint8

const (
	typical style = iota
	minimal       // only what is required
	varied
)

// Generator returns a generator for the schemas within the document.
func (s *Schema) Generator(seed uint64) *Generator {
	return &Generator{
		schema: s, random: rand.New(rand.NewPCG(seed, 0)), index: document.Index{},
		made: map[string]*document.Value{}, open: map[*document.Value]int{},
	}
}

// Typical returns a plain value for all the schemas: their example or default, or else a readable one with each property
// and one item in each array. A string is made from the name. If ok is false, the value is a near miss that Check refuses.
func (g *Generator) Typical(name string, schemas ...*document.Value) (value *document.Value, ok bool) {
	return g.generate(typical, name, schemas)
}

// Samples yields distinct values that Check accepts for all the schemas: their examples, a typical value, a minimal one, and
// then random ones that favour bounds, empty and absent values and unusual text. It ends only when it finds no new value.
func (g *Generator) Samples(schemas ...*document.Value) iter.Seq[*document.Value] {
	return func(yield func(*document.Value) bool) {
		seen := map[string]bool{}
		isNew := func(value *document.Value) bool {
			count := len(seen)
			seen[document.Digest(value)] = true
			return len(seen) > count
		}
		g.start = g.work
		for _, value := range examples(g.flatten(schemas)) {
			if g.accepts(schemas, value) && isNew(value) && !yield(document.Clone(value)) {
				return
			}
		}
		for next, misses, since := typical, 0, g.work; misses < maxAttempts && g.work-since < maxWork; next = min(next+1, varied) {
			if value, ok := g.generate(next, "value", schemas); !ok || !isNew(value) {
				misses++
			} else if misses, since = 0, g.work; !yield(value) {
				return
			}
		}
	}
}

// Work measures the cost of the calls so far, at about one unit for each value that was made or checked.
func (g *Generator) Work() int { return g.work }

func (g *Generator) generate(style style, name string, schemas []*document.Value) (*document.Value, bool) {
	g.style, g.start = style, g.work
	return g.value(schemas, position{name: name})
}

func (g *Generator) spent() int { return g.work - g.start }

func (g *Generator) flatten(schemas []*document.Value) []*document.Value {
	parts := g.schema.Parts(Named("allOf"), schemas...)
	g.work += len(parts)
	return parts
}

func (g *Generator) accepts(schemas []*document.Value, value *document.Value) bool {
	for _, schema := range schemas {
		if schema == nil {
			continue
		}
		if g.spent() > maxWork {
			return false
		}
		compiled := g.schema.Compiled()
		mismatches := g.schema.Check(schema, value)
		g.work += 1 + g.schema.Compiled() - compiled
		if len(mismatches) > 0 {
			if mismatches[0].Unchecked() {
				g.work += maxWork // it may have used up the validator's time limit
			}
			return false
		}
	}
	return true
}

// only returns a schema of one keyword.
func (g *Generator) only(keyword, text string) *document.Value {
	key := keyword + ":" + text
	if g.made[key] == nil {
		g.made[key] = document.NewObject()
		document.SetMember(g.made[key], keyword, document.NewString(text))
	}
	return g.made[key]
}

// A position is where a value is wanted.
type position struct {
	name  string // of the nearest property
	depth int
	// attempt counts the values that were refused here. Only the first attempt keeps to the generator's style.
	attempt int
}

func (p position) within(name string) position { return position{name: name, depth: p.depth + 1} }

func (g *Generator) isRandom(at position) bool { return g.style == varied || at.attempt > 0 }

// choose returns the first choice, or a random one if the position calls for that.
func choose[T any](g *Generator, at position, choices ...T) T {
	if !g.isRandom(at) {
		return choices[0]
	}
	return choices[g.random.IntN(len(choices))]
}

// value makes attempts until the schemas accept one. Failing that, it returns the first.
func (g *Generator) value(schemas []*document.Value, at position) (first *document.Value, ok bool) {
	const maxRecursion = 3
	g.work++
	if at.depth > maxValueDepth || g.spent() > maxWork || g.recursion(schemas) >= maxRecursion {
		return &document.Value{}, false
	}
	g.enter(schemas, 1)
	defer g.enter(schemas, -1)
	parts := g.flatten(schemas)
	if g.style == typical || g.style == varied && g.random.IntN(8) == 0 {
		for _, example := range examples(parts) {
			if g.accepts(schemas, example) {
				return document.Clone(example), true
			}
		}
	}
	for ; at.attempt < maxAttempts && (first == nil || g.spent() <= maxWork); at.attempt++ {
		chosen := g.chooseBranches(parts, at)
		value, isComplete := g.build(chosen, at)
		// Checking each nested container would compile the schemas below it once for each level.
		isSure := at.depth > 0 && len(value.Children) > 0 && !slices.ContainsFunc(chosen, needsCheck)
		if isComplete && (isSure || g.accepts(schemas, value)) {
			return value, true
		}
		if first == nil {
			first = value
		}
		if !isComplete && len(chosen) == len(parts) && len(typesOf(parts)) < 2 {
			break // a part of it has had its own attempts
		}
	}
	return first, false
}

// needsCheck reports whether a container may fail the schema, though each of its parts passes its own.
func needsCheck(schema *document.Value) bool {
	return schema.IsFalse() || document.First(schema, "oneOf", "not", "if", "enum", "const", "dependencies", "propertyNames", "minProperties", "maxProperties", "maxItems") != nil
}

func (g *Generator) enter(schemas []*document.Value, step int) {
	for _, schema := range schemas {
		if schema != nil {
			g.open[schema] += step
		}
	}
}

// recursion returns how often one of the schemas encloses the current place already.
func (g *Generator) recursion(schemas []*document.Value) (times int) {
	for _, schema := range schemas {
		times = max(times, g.open[schema])
	}
	return times
}

// hasRoom reports whether a container may get a member or an item that it does not require.
func (g *Generator) hasRoom(schemas []*document.Value, at position) bool {
	if g.style == minimal || g.recursion(schemas) > choose(g, at, 0, 1) {
		return false
	}
	return at.depth == 0 && g.spent() < maxWork/4 || at.depth < roomyDepth && g.spent() < roomyWork
}

func examples(parts []*document.Value) (found []*document.Value) {
	for _, list := range document.Each(parts, "examples") {
		found = append(found, list.Items()...)
	}
	return slices.Concat(found, document.Each(parts, "example"), document.Each(parts, "default"))
}

// chooseBranches adds one branch of each "anyOf", "oneOf" and "if" to the parts, and so on for what those bring.
func (g *Generator) chooseBranches(parts []*document.Value, at position) []*document.Value {
	parts = slices.Clone(parts)
	seen := map[*document.Value]bool{}
	for _, part := range parts {
		seen[part] = true
	}
	for i := 0; i < len(parts) && g.spent() <= maxWork; i++ {
		var branches []*document.Value
		for _, union := range []string{"anyOf", "oneOf"} {
			if choices := parts[i].Get(union).Items(); len(choices) > 0 {
				branches = append(branches, choose(g, at, choices...))
			}
		}
		if condition := parts[i].Get("if"); condition != nil {
			branches = append(branches, choose(g, at, []*document.Value{condition, parts[i].Get("then")}, []*document.Value{parts[i].Get("else")})...)
		}
		for _, part := range g.flatten(branches) {
			if !seen[part] {
				seen[part], parts = true, append(parts, part)
			}
		}
	}
	return parts
}

// build makes one attempt. It is incomplete if a member or an item that it requires was not found.
func (g *Generator) build(parts []*document.Value, at position) (value *document.Value, isComplete bool) {
	if constants := document.Each(parts, "const"); len(constants) > 0 {
		return document.Clone(constants[0]), true
	}
	if enums := document.Each(parts, "enum"); len(enums) > 0 {
		if choices := choose(g, at, enums...).Items(); len(choices) > 0 {
			return document.Clone(choose(g, at, choices...)), true
		}
	}
	types := typesOf(parts)
	if len(types) == 0 {
		return &document.Value{}, false
	}
	kind := types[0]
	if g.style == varied || at.attempt >= maxAttempts/2 {
		kind = choose(g, at, kind, choose(g, at, types...))
	}
	switch kind {
	case "object":
		return g.object(parts, at)
	case "array":
		return g.array(parts, at)
	case "string":
		return document.NewString(g.text(parts, at)), true
	case "number", "integer":
		return g.number(parts, kind == "integer", at), true
	case "boolean":
		return document.NewBool(choose(g, at, true, false)), true
	default:
		return &document.Value{}, true
	}
}

// typesOf lists the types that all the parts allow. The first is the one that their keywords suggest.
func typesOf(parts []*document.Value) []string {
	types := []string{"string", "number", "integer", "boolean", "object", "array", "null"}
	suggested := ""
	for _, part := range parts {
		if allowed := AllowedTypes(part); len(allowed) > 0 || part.IsFalse() {
			types = slices.DeleteFunc(types, func(name string) bool {
				return !slices.Contains(allowed, name) && (name != "integer" || !slices.Contains(allowed, "number"))
			})
		}
		switch {
		case document.First(part, "properties", "required", "additionalProperties", "patternProperties") != nil:
			suggested = "object"
		case document.First(part, "items", "contains", "minItems") != nil:
			suggested = "array"
		case document.First(part, "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf") != nil:
			suggested = "number"
		}
	}
	if i := slices.Index(types, suggested); i > 0 {
		types[0], types[i] = types[i], types[0]
	}
	return types
}
