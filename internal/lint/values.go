package lint

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
	"neuralis/internal/schema"
)

// checkValues finds a schema that refuses the values that its author meant to allow.
func (s *subject) checkValues(node *schema.Node) {
	s.checkStep(node.Value.Get("multipleOf"))
	if !onlyTests(node) {
		s.checkListedValues(node.Value)
		s.checkBounds(node.Value)
	}
}

func (s *subject) checkListedValues(node *document.Value) {
	types := schema.AllowedTypes(node)
	for _, keyword := range []*document.Value{node.Get("const"), node.Get("enum")} {
		if keyword == nil || len(types) == 0 || s.reported(node.Get("type").Place) {
			continue
		}
		values := []*document.Value{keyword}
		if keyword.Key == "enum" {
			values = keyword.Items()
		}
		if i := slices.IndexFunc(values, func(value *document.Value) bool { return !schema.HasType(value, types) }); i >= 0 {
			s.findings.Add(ruleSchemaUnsatisfiable.At(values[i].Place, `%s is in %q, and can never pass: the "type" is %s`,
				values[i].Describe(), keyword.Key, diag.Quote(strings.Join(types, ", "))).WithHint(`correct the value or the "type"`))
		}
	}
}

var boundKeywords = [][2]string{
	{"minimum", "maximum"}, {"minimum", "exclusiveMaximum"}, {"exclusiveMinimum", "maximum"}, {"exclusiveMinimum", "exclusiveMaximum"},
	{"minLength", "maxLength"}, {"minItems", "maxItems"}, {"minProperties", "maxProperties"},
}

func (s *subject) checkBounds(node *document.Value) {
	for _, keywords := range boundKeywords {
		lower, upper := node.Get(keywords[0]), node.Get(keywords[1])
		least, hasLeast := lower.Float()
		most, hasMost := upper.Float()
		if !hasLeast || !hasMost {
			continue
		}
		if least > most || least == most && strings.Contains(lower.Key+upper.Key, "exclusive") {
			s.findings.Add(ruleSchemaUnsatisfiable.At(lower.Place, "no value can pass both %q: %s and %q: %s", lower.Key, lower.Describe(), upper.Key, upper.Describe()).
				WithHint("put the lower bound below the upper one"))
		}
	}
}

func (s *subject) checkStep(step *document.Value) {
	// A whole number of 1024ths, such as 0.5 or 0.25, is exact in binary, and so are its multiples.
	size, _ := step.Float()
	if size <= 0 || size*1024 == math.Trunc(size*1024) {
		return
	}
	refused := "some true multiples"
	for factor := 2.0; factor < 1000; factor++ {
		written := strconv.FormatFloat(factor*size, 'g', 12, 64)
		if multiple, _ := strconv.ParseFloat(written, 64); multiple/size != factor {
			refused = written
			break
		}
	}
	s.findings.Add(ruleSchemaFractionalStep.At(step.Place, `with "multipleOf": %s, a validator in JavaScript refuses %s`, step.Describe(), refused).
		WithHint("take an integer in the smallest unit, such as cents; or remove the keyword and round in the handler"))
}

// checkSharedIDs finds two tools with one "$id". An instance of AJV compiles only the first.
func (s *subject) checkSharedIDs() {
	owners := map[string]string{}
	for _, tool := range s.Tools {
		id := tool.Document.Get("$id")
		address := strings.TrimSuffix(id.Str(), "#")
		if owner, taken := owners[address]; taken {
			s.findings.Add(schema.RuleSchemaUncompilable.At(id.Place, "%s is also the $id of %s, and AJV refuses an $id that it has seen", id.Describe(), diag.Quote(owner)).
				WithHint("remove it, or give each tool its own"))
		} else if address != "" && address[0] != '#' {
			owners[address] = tool.Path
		}
	}
}

var (
	ruleSchemaUnsatisfiable = diag.Define(diag.Rule{
		ID: "schema/unsatisfiable", Basis: diag.Spec, Check: diag.Warning,
		Summary:     "A schema contradicts itself",
		Explanation: "Its \"type\" refuses a value of its \"enum\" or \"const\", or its lower bound is above its upper one. The model sends what the schema offers, and the host refuses the call.",
		Failing:     example.ToolProperty(`"size": {"type": "string", "enum": [16, 32]}`),
		Passing:     example.ToolProperty(`"size": {"type": "integer", "enum": [16, 32]}`),
	})
	ruleSchemaFractionalStep = diag.Define(diag.Rule{
		ID: "schema/fractional-multiple", Basis: diag.Inference, Check: diag.Warning,
		Summary: "\"multipleOf\" is a decimal fraction",
		Explanation: "AJV divides in binary floating point, where 19.99 / 0.01 is not a whole number. Unless the host has set a tolerance, it refuses such a value. " +
			"Steps that are exact in binary, such as 0.5 and 0.25, are safe.",
		Failing: example.ToolProperty(`"price": {"type": "number", "multipleOf": 0.01}`),
		Passing: example.ToolProperty(`"cents": {"type": "integer"}`),
	})
)
