package trial

import (
	"cmp"
	"math"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"

	"neuralis/internal/capability"
	"neuralis/internal/document"
	"neuralis/internal/schema"
)

// The limits keep a sample of a recursive or a demanding schema small.
const (
	maxDepth  = 12
	maxLength = 100
	maxValues = 5000
)

// response makes a successful result that fits the tool's output schema and holds what its captures look for.
func response(manifest capability.Manifest, tool capability.Tool, captures []*document.Value) *document.Value {
	result := document.NewObject()
	root := manifest.OutputSchema(tool)
	if root != nil {
		result = (&sampler{schema: schema.New(root)}).sample(root, "value", nil)
	}
	if tool.Kind() == capability.Manual {
		if !capability.DescribesEnvelope(root) {
			data := result
			result = document.NewObject()
			document.SetMember(result, "status", document.NewNumber("200"))
			document.SetMember(result, "data", data)
		} else if status := result.Get("status"); status.Is(document.Number) && status.Text == "1" {
			status.Text = "200"
		}
	}
	for _, capture := range captures {
		if path, err := capability.ParseJSONPath(capture.Str()); err == nil && !path.Open && path.Follow(result) == nil {
			result = put(result, path.Steps, (&sampler{}).ofType(manifest.Variable(capture.Key), capture.Key, nil))
		}
	}
	// The host makes this envelope, so neither a capture nor a schema can add to it.
	if tool.Kind() == capability.Manual {
		for _, member := range result.MembersExcept("status", "data") {
			document.DeleteMember(result, member.Key)
		}
	}
	return result
}

// put gives the container with a value at the end of the steps. What is there already stays.
func put(container *document.Value, steps []capability.PathStep, value *document.Value) *document.Value {
	if len(steps) == 0 {
		return cmp.Or(container, value)
	}
	step := steps[0]
	if !step.IsIndex {
		if container = cmp.Or(container, document.NewObject()); container.Is(document.Object) {
			document.SetMember(container, step.Key, put(container.Get(step.Key), steps[1:], value))
		}
		return container
	}
	length := max(step.Index+1, -step.Index)
	if container = cmp.Or(container, document.NewArray()); container.Is(document.Array) && length > 0 && length <= maxLength {
		for len(container.Children) < length {
			container.Children = append(container.Children, put(nil, steps[1:], document.Clone(value)))
		}
		i := (step.Index + len(container.Children)) % len(container.Children)
		container.Children[i] = put(container.Children[i], steps[1:], value)
	}
	return container
}

type sampler struct {
	schema *schema.Schema
	made   int
}

// sample makes a value for a schema. The name is that of its property, and outer lists the schemas that it lies in.
func (s *sampler) sample(node *document.Value, name string, outer []*document.Value) *document.Value {
	if s.made++; node == nil || len(outer) > maxDepth || s.made > maxValues {
		return &document.Value{}
	}
	for _, given := range slices.Concat([]*document.Value{node.Get("const")}, node.Get("examples").Items(), []*document.Value{node.Get("default")}, node.Get("enum").Items()) {
		if given != nil {
			return document.Clone(given)
		}
	}
	outer = append(slices.Clip(outer), node)
	value := s.ofType(node, name, outer)
	parts := slices.Clone(node.Get("allOf").Items())
	if choices := document.First(node, "oneOf", "anyOf").Items(); len(choices) > 0 {
		parts = append(parts, choices[0])
	}
	if target := s.schema.Resolve(node); target != nil {
		parts = append(parts, target)
	}
	for i, part := range parts {
		more := s.sample(part, name, outer)
		if i == 0 && typeOf(node) == "" {
			value = more
		} else if value.Is(document.Object) {
			for _, member := range more.Members() {
				document.SetMember(value, member.Key, member)
			}
		}
	}
	return value
}

func typeOf(node *document.Value) string {
	types := schema.Types(node)
	switch i := slices.IndexFunc(types, func(name string) bool { return name != "null" }); {
	case i >= 0:
		return types[i]
	case len(types) > 0:
		return "null"
	case document.First(node, "properties", "required") != nil:
		return "object"
	case node.Get("items") != nil:
		return "array"
	default:
		return ""
	}
}

func (s *sampler) ofType(node *document.Value, name string, outer []*document.Value) *document.Value {
	switch typeOf(node) {
	case "null":
		return &document.Value{}
	case "boolean":
		return document.NewBool(true)
	case "integer", "number":
		return number(node)
	case "array":
		return s.array(node, name, outer)
	case "object":
		return s.object(node, outer)
	default:
		return text(node, name)
	}
}

// recurses reports whether a schema refers back to one that it lies in.
func (s *sampler) recurses(node *document.Value, outer []*document.Value) bool {
	return node.Get("$ref") != nil && slices.Contains(outer, s.schema.Resolve(node))
}

func (s *sampler) array(node *document.Value, name string, outer []*document.Value) *document.Value {
	items, array := node.Get("items"), document.NewArray()
	for _, item := range items.Items() {
		array.Children = append(array.Children, s.sample(item, name, outer))
	}
	length := bound(node, "minItems", 0)
	if items.Is(document.Object) && !s.recurses(items, outer) {
		length = max(length, min(1, bound(node, "maxItems", 1)))
	}
	for len(array.Children) < length {
		array.Children = append(array.Children, s.sample(items, name, outer))
	}
	return array
}

func (s *sampler) object(node *document.Value, outer []*document.Value) *document.Value {
	object := document.NewObject()
	for _, property := range node.Get("properties").Members() {
		if !s.recurses(property, outer) && (property.Is(document.Object) || property.IsTrue()) {
			document.SetMember(object, property.Key, s.sample(property, property.Key, outer))
		}
	}
	for _, required := range node.Get("required").Strings() {
		if object.Get(required) == nil {
			document.SetMember(object, required, text(nil, required))
		}
	}
	return object
}

func bound(node *document.Value, keyword string, absent int) int {
	if limit, ok := node.Get(keyword).Float(); ok {
		return int(min(limit, maxLength))
	}
	return absent
}

// number is 1, or else the first candidate near a bound that the schema allows.
func number(node *document.Value) *document.Value {
	candidates := []float64{1}
	step, stepped := node.Get("multipleOf").Float()
	if !stepped {
		step = 1
	}
	var bounds []float64
	for _, keyword := range []string{"minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum"} {
		if limit, ok := node.Get(keyword).Float(); ok && !math.IsInf(limit, 0) {
			near := math.Ceil(limit/step) * step
			bounds, candidates = append(bounds, limit), append(candidates, limit, near, near+step, near-step)
		}
	}
	if len(bounds) > 1 {
		candidates = append(candidates, bounds[0]/2+bounds[1]/2)
	}
	for _, candidate := range append(candidates, step) {
		value := document.ParseValue("", strconv.AppendFloat(nil, candidate, 'f', -1, 64))
		if value != nil && schema.New(node).Check(node, value) == nil {
			return value
		}
	}
	return document.NewNumber("1")
}

// text makes a string: a readable one if the schema allows that, and else one built from its pattern.
func text(node *document.Value, name string) *document.Value {
	sample := []rune(cmp.Or(samplesByFormat[node.Get("format").Str()], "example-"+name))
	sample = append(sample, []rune(strings.Repeat("x", max(bound(node, "minLength", 0)-len(sample), 0)))...)
	readable := document.NewString(string(sample[:min(len(sample), bound(node, "maxLength", len(sample)))]))

	pattern, err := syntax.Parse(node.Get("pattern").Str(), syntax.Perl)
	if node.Get("pattern") == nil || err != nil { // Go reads no lookaround and no back-reference
		return readable
	}
	compiled := schema.New(node)
	candidate := readable
	for repeats := 1; repeats <= maxLength; repeats++ {
		if compiled.Check(node, candidate) == nil {
			return candidate
		}
		candidate = document.NewString(matching(pattern, repeats))
	}
	return readable
}

var samplesByFormat = map[string]string{
	"date":      "2025-01-01",
	"date-time": "2025-01-01T00:00:00Z",
	"email":     "user@example.com",
	"time":      "00:00:00Z",
	"uri":       "https://example.com/",
	"uuid":      "00000000-0000-4000-8000-000000000000",
}

// matching writes a text that a pattern matches, with each repetition as near to repeats times as it allows.
func matching(pattern *syntax.Regexp, repeats int) string {
	times, parts := 1, pattern.Sub
	switch pattern.Op {
	case syntax.OpLiteral:
		return string(pattern.Rune)
	case syntax.OpCharClass:
		return memberOf(pattern.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "x"
	case syntax.OpAlternate:
		parts = parts[:1]
	case syntax.OpStar, syntax.OpPlus:
		times = repeats
	case syntax.OpRepeat:
		if times = max(repeats, pattern.Min); pattern.Max >= 0 {
			times = min(times, pattern.Max)
		}
	default: // a group or a sequence is its parts, and an anchor has none
	}
	var once strings.Builder
	for _, part := range parts {
		once.WriteString(matching(part, repeats))
	}
	if once.Len()*times > maxValues {
		return once.String()
	}
	return strings.Repeat(once.String(), times)
}

// memberOf chooses a character of a class, which is given as the two ends of each range. Letters and digits come first.
func memberOf(class []rune) string {
	for _, wanted := range "aA1" {
		for ends := range slices.Chunk(class, 2) {
			if ends[0] <= wanted && wanted <= ends[1] {
				return string(wanted)
			}
		}
	}
	return string(class[:min(len(class), 1)])
}
