package compare

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"neuralis/internal/document"
)

type dict = map[string]any

// A generator draws from few names and values, so that schemas and arguments often meet at a boundary.
type generator struct{ *rand.Rand }

var (
	propertyNames = []string{"a", "b", "c", "xa"}
	scalars       = []any{nil, true, false, -1.0, 0.0, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0, "", "a", "b", "ab", "xa", "abc"}
	typeNames     = []string{"null", "boolean", "integer", "number", "string", "array", "object"}
	keywords      = slices.DeleteFunc(slices.Sorted(maps.Keys(constraints)), func(k string) bool { return k == "nullable" || k == "format" })
)

func pick[T any](g generator, from []T) T { return from[g.IntN(len(from))] }

func some[T any](g generator, from []T) (list []any) {
	for _, i := range g.Perm(len(from))[:1+g.IntN(3)] {
		list = append(list, from[i])
	}
	return list
}

func (g generator) root() dict {
	return dict{
		"type": "object", "additionalProperties": false, "properties": dict{"a": g.schema(3, true)},
		"definitions": dict{"one": g.schema(2, false), "two": g.schema(1, false)},
	}
}

// schema makes a subschema. A reference comes only below a property or an item, where it cannot loop.
func (g generator) schema(depth int, mayRefer bool) any {
	if g.IntN(15) == 0 {
		return g.IntN(2) == 0
	}
	s := dict{}
	if g.IntN(2) == 0 {
		s["type"] = pick(g, typeNames)
	}
	for range g.IntN(4) {
		g.set(s, pick(g, keywords), depth, mayRefer)
	}
	return s
}

func (g generator) set(s dict, keyword string, depth int, mayRefer bool) {
	several := func(mayRefer bool) (list []any) {
		for range 1 + g.IntN(3) {
			list = append(list, g.schema(depth-1, mayRefer))
		}
		return list
	}
	switch keyword {
	case "$ref":
		if mayRefer {
			s[keyword] = "#/definitions/" + pick(g, []string{"one", "two"})
		}
	case "type":
		s[keyword] = some(g, typeNames)
	case "enum":
		s[keyword] = some(g, scalars)
	case "const":
		s[keyword] = g.value(1)
	case "required":
		s[keyword] = some(g, propertyNames)[:1]
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum":
		s[keyword] = float64(g.IntN(7)) / 2
	case "multipleOf":
		s[keyword] = pick(g, []float64{0.5, 1, 1.5, 2, 4})
	case "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties":
		s[keyword] = float64(g.IntN(3))
	case "pattern":
		s[keyword] = pick(g, []string{"^a", "a", "b$"})
	case "uniqueItems":
		s[keyword] = g.IntN(2) == 0
	default:
		if depth <= 0 {
			return
		}
		switch keyword {
		case "allOf", "anyOf", "oneOf":
			s[keyword] = several(mayRefer)
		case "properties":
			s[keyword] = dict{pick(g, propertyNames): g.schema(depth-1, true), pick(g, propertyNames): g.schema(depth-1, true)}
		case "patternProperties":
			s[keyword] = dict{pick(g, []string{"^x", "a$"}): g.schema(depth-1, true)}
		case "dependencies":
			s[keyword] = dict{pick(g, propertyNames): pick(g, []any{some(g, propertyNames), g.schema(depth-1, false)})}
		case "items":
			s[keyword] = pick(g, []any{several(true), g.schema(depth-1, true)})
		case "additionalProperties", "additionalItems":
			s[keyword] = pick(g, []any{false, g.schema(depth-1, true)})
		case "if":
			s["if"], s[pick(g, []string{"then", "else"})] = g.schema(depth-1, false), g.schema(depth-1, mayRefer)
		default:
			s[keyword] = g.schema(depth-1, mayRefer)
		}
	}
}

func (g generator) value(depth int) any {
	switch kind := g.IntN(4); {
	case depth > 0 && kind == 0:
		list := []any{}
		for range g.IntN(4) {
			list = append(list, g.value(depth-1))
		}
		return list
	case depth > 0 && kind == 1:
		members := dict{}
		for range g.IntN(4) {
			members[pick(g, propertyNames)] = g.value(depth - 1)
		}
		return members
	}
	return pick(g, scalars)
}

// subschemas lists the objects within a schema that are schemas, in a fixed order.
func subschemas(value any) (found []dict) {
	if list, ok := value.([]any); ok {
		for _, item := range list {
			found = append(found, subschemas(item)...)
		}
	}
	s, ok := value.(dict)
	if !ok {
		return found
	}
	found = append(found, s)
	for _, key := range slices.Sorted(maps.Keys(s)) {
		switch key {
		case "const", "enum":
		case "properties", "patternProperties", "dependencies", "definitions":
			for _, name := range slices.Sorted(maps.Keys(s[key].(dict))) {
				found = append(found, subschemas(s[key].(dict)[name])...)
			}
		default:
			found = append(found, subschemas(s[key])...)
		}
	}
	return found
}

// edit adds, changes or removes one keyword below the root.
func (g generator) edit(root dict) {
	below := subschemas(root["properties"].(dict)["a"])
	if len(below) == 0 || g.IntN(5) == 0 {
		below = subschemas(root)[1:]
	}
	if len(below) == 0 {
		return
	}
	s := pick(g, below)
	switch present := slices.Sorted(maps.Keys(s)); {
	case len(present) == 0 || g.IntN(3) == 0:
		g.set(s, pick(g, keywords), 1, false)
	case g.IntN(2) == 0:
		delete(s, pick(g, present))
	default:
		g.set(s, pick(g, present), 1, false)
	}
}

// validator is the judge: jsonschema/v6 itself, and nothing of this project. Its draft-07 ignores the keywords
// beside a $ref, where the host's does not, so each $ref moves into an allOf.
func validator(t *testing.T, text []byte) *jsonschema.Schema {
	var root any
	if err := json.Unmarshal(text, &root); err != nil {
		t.Fatal(err)
	}
	for _, s := range subschemas(root) {
		if ref, ok := s["$ref"]; ok {
			others, _ := s["allOf"].([]any)
			s["allOf"] = append(others, dict{"$ref": ref})
			delete(s, "$ref")
		}
	}
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(jsonschema.Draft7)
	if err := compiler.AddResource("urn:tool", root); err != nil {
		t.Fatal(err)
	}
	compiled, err := compiler.Compile("urn:tool")
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return compiled
}

func TestWithoutAChangeTheNewSchemaAcceptsWhatTheOldOneDid(t *testing.T) {
	const pairs, argumentsPerPair = 2000, 100
	var silent, passed, broken, breaking, confirmed, doubtful int
	for seed := range uint64(pairs) {
		g := generator{rand.New(rand.NewPCG(seed, 0))}
		root := g.root()
		before, _ := json.Marshal(root)
		for range 1 + g.IntN(2) {
			g.edit(root)
		}
		after, _ := json.Marshal(root)
		if slices.Equal(before, after) {
			continue
		}
		if g.IntN(2) == 0 {
			before, after = after, before
		}
		if same := findNarrowings(document.ParseValue("", before), document.ParseValue("", before)); same != nil {
			t.Fatalf("seed %d: %s differs from itself: %s", seed, before, summary(same))
		}
		found := findNarrowings(document.ParseValue("", before), document.ParseValue("", after))
		old, current := validator(t, before), validator(t, after)
		var lost any
		accepted := 0
		for range argumentsPerPair {
			if arguments := (dict{"a": g.value(2)}); old.Validate(arguments) == nil {
				if accepted++; current.Validate(arguments) != nil {
					lost = arguments
					broken++
					break
				}
			}
		}
		switch {
		case len(found) == 0 && lost != nil:
			t.Fatalf("seed %d: no change was found, yet %v passes only the first of\n%s\n%s", seed, lost, before, after)
		case len(found) == 0:
			silent, passed = silent+1, passed+accepted
		case !slices.ContainsFunc(found, func(c narrowing) bool { return c.Kind != kindDoubt }):
			doubtful++
		case lost != nil:
			confirmed++
			fallthrough
		default:
			breaking++
		}
	}
	t.Logf("%d changed pairs were silent, and %d arguments passed both; %d were doubtful; %d were breaking, %d of them shown by an argument; %d lost an argument",
		silent, passed, doubtful, breaking, confirmed, broken)
	// A comparison that always doubts, or arguments that never pass or never tell the two apart, would prove nothing.
	if silent < pairs/3 || passed < 20*silent || broken < pairs/10 || doubtful > pairs/10 || confirmed < breaking*2/3 {
		t.Error("the test has become too weak to prove anything")
	}
}
