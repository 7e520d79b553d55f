package schema

import (
	"math"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
)

// Draft07 is the value of "$schema" that names the draft.
const Draft07 = "http://json-schema.org/draft-07/schema#"

var simpleTypes = []string{"string", "number", "integer", "boolean", "object", "array", "null"}

// maxFaults is how many faults of one schema are worth reading. The search for more stops there.
const maxFaults = 1000

// Check adds what is wrong with a schema: against the draft-07 metaschema, in its patterns, and in its references.
func Check(root *document.Value, findings *diag.List) {
	meta := metaschema{document.Under(ruleSchemaInvalid, findings)}
	meta.schema(root, "the document")
	s := New(root)
	before := len(*findings)
	for _, schema := range s.schemas {
		if len(*findings)-before >= maxFaults {
			return
		}
		meta.keywords(schema)
		checkPatterns(schema, findings)
	}
	s.checkReferences(findings)
}

// A metaschema applies the rules of the draft-07 metaschema, one schema at a time.
type metaschema struct{ document.Shape }

func (m metaschema) keywords(schema *document.Value) {
	for _, keyword := range schema.Members() {
		switch formOf(keyword) {
		case oneSchema:
			m.schema(keyword, keyword.Key)
		case schemaList:
			m.schemas(keyword)
		case schemaByName:
			m.byName(keyword)
		case text:
			m.Is(keyword, document.String)
		case flag:
			m.Is(keyword, document.Bool)
		case number, positiveNumber, count:
			m.number(keyword)
		case list:
			m.Is(keyword, document.Array)
		case distinctValues:
			m.filled(keyword)
			m.distinct(keyword)
		case distinctNames:
			m.names(keyword)
		case typeNames:
			m.types(keyword)
		}
	}
}

func (m metaschema) schema(value *document.Value, name string) {
	if isSchema(value) {
		return
	}
	example := "string"
	if slices.Contains(simpleTypes, value.Str()) {
		example = value.Text
	}
	m.Findings.Add(ruleSchemaInvalid.At(value.Place, "%s must be a schema, not %s", diag.Quote(name), value.Describe()).
		WithHint(`write an object such as {"type": %q}, or true or false`, example))
}

func (m metaschema) filled(keyword *document.Value) {
	if m.Is(keyword, document.Array) && len(keyword.Children) == 0 {
		m.Fault(keyword.Place, "add an item, or remove the keyword", "%s is an empty list", diag.Quote(keyword.Key))
	}
}

func (m metaschema) schemas(keyword *document.Value) {
	m.filled(keyword)
	for _, item := range keyword.Items() {
		m.schema(item, keyword.Key+"[]")
	}
}

func (m metaschema) byName(keyword *document.Value) {
	m.Is(keyword, document.Object)
	for _, member := range keyword.Members() {
		if keyword.Key == "dependencies" && member.Is(document.Array) {
			m.names(member)
		} else {
			m.schema(member, member.Key)
		}
	}
}

func (m metaschema) number(keyword *document.Value) {
	value, isNumber := keyword.Float()
	fault := func(wanted, hint string) {
		m.Fault(keyword.Place, hint, "%q must be %s, not %s", keyword.Key, wanted, keyword.Describe())
	}
	switch form := formOf(keyword); {
	case keyword.Is(document.Bool) && strings.HasPrefix(keyword.Key, "exclusive"):
		fault("a number", "true and false are draft-04; write the bound itself here")
	case !isNumber:
		m.Is(keyword, document.Number)
	case form == positiveNumber && value <= 0:
		fault("above 0", "write a step such as 1 or 0.01")
	case form == count && (value < 0 || value != math.Trunc(value)):
		fault("a whole number", "write 0 or more, without a fraction")
	}
}

func (m metaschema) names(keyword *document.Value) {
	if keyword.Is(document.Bool) {
		m.Findings.Add(ruleSchemaInvalid.At(keyword.Place, `"required" must be an array of property names, not %s`, keyword.Text).
			WithHint(`name the property in its parent: "required": ["name"]`))
		return
	}
	m.Items(keyword, document.String)
	m.distinct(keyword)
}

func (m metaschema) distinct(keyword *document.Value) {
	repeats := document.Repeats(keyword.Items())
	for _, item := range repeats[:min(len(repeats), maxFaults)] {
		m.Fault(item.Place, "keep one of the two", "%s lists %s twice", diag.Quote(keyword.Key), item.Describe())
	}
}

func (m metaschema) types(keyword *document.Value) {
	names := []*document.Value{keyword}
	if keyword.Is(document.Array) {
		m.filled(keyword)
		m.distinct(keyword)
		names = keyword.Children
	}
	for _, name := range names {
		if !slices.Contains(simpleTypes, name.Str()) {
			m.Findings.Add(ruleSchemaInvalid.At(name.Place, "%s is not the name of a JSON Schema type", name.Describe()).
				WithHint("use %s", diag.OneOf(simpleTypes)).SuggestNearest(name.Str(), simpleTypes))
		}
	}
}

func checkPatterns(schema *document.Value, findings *diag.List) {
	EachPattern(schema, func(pattern string, place diag.Place) {
		if _, fault := ParsePattern(pattern); fault != nil {
			findings.Add(ruleSchemaBadPattern.At(document.Within(place, fault.Start, fault.End),
				"the pattern %s is not a JavaScript regular expression: %s", diag.Quote(pattern), fault.Message).WithHint("%s", fault.Hint))
		}
	})
}

// EachPattern visits the "pattern" of one schema, and the keys of its "patternProperties".
func EachPattern(schema *document.Value, visit func(pattern string, place diag.Place)) {
	if pattern := schema.Get("pattern"); pattern.Is(document.String) {
		visit(pattern.Text, pattern.Place)
	}
	for _, member := range schema.Get("patternProperties").Members() {
		visit(member.Key, member.KeyPlace)
	}
}

var (
	ruleSchemaInvalid = diag.Define(diag.Rule{
		ID: "schema/invalid", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error,
		Summary:     "A schema breaks the rules of JSON Schema draft-07",
		Explanation: "A keyword has a value that the draft's metaschema does not allow. A keyword that the draft does not know is left alone.",
		Failing:     example.WithProperty(`{"type": "text"}`),
		Passing:     example.WithProperty(`{"type": "string"}`),
	})
	ruleSchemaBadPattern = diag.Define(diag.Rule{
		ID: "schema/bad-pattern", Basis: diag.Spec, Validate: diag.Warning, Check: diag.Error,
		Summary: "A pattern is not a JavaScript regular expression",
		Explanation: "The host compiles patterns with the u flag, which forbids needless escapes, lone braces and the syntax of other languages. " +
			"The package may load, and then every call of the tool fails.",
		Failing: example.WithProperty(`{"type": "string", "pattern": "^urn\\:doc$"}`),
		Passing: example.WithProperty(`{"type": "string", "pattern": "^urn:doc$"}`),
	})
)
