package schema

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"neuralis/internal/diag"
	"neuralis/internal/document"
)

func (m *matcher) checkType(schema, value *document.Value) bool {
	types := Types(schema)
	if schema.Get("nullable").IsTrue() && len(types) > 0 { // OpenAPI's keyword, which AJV honours
		types = append(types, "null")
	}
	number, isNumber := value.Float()
	own := [...]string{"null", "boolean", "number", "string", "array", "object"}[value.Kind]
	if len(types) == 0 || slices.Contains(types, own) || isNumber && number == math.Trunc(number) && slices.Contains(types, "integer") {
		return true
	}
	for i, name := range types {
		switch name {
		case "integer", "array", "object":
			types[i] = "an " + name
		case "boolean", "number", "string":
			types[i] = "a " + name
		}
	}
	m.fail(value.Place, "must be %s, not %s", strings.Join(types, " or "), value.Describe())
	return false
}

func (m *matcher) checkNumber(schema, value *document.Value) {
	number, _ := value.Float()
	for _, keyword := range schema.Members() {
		bound, ok := keyword.Float()
		wanted := ""
		switch {
		case !ok:
		case keyword.Key == "minimum" && number < bound:
			wanted = "at least"
		case keyword.Key == "maximum" && number > bound:
			wanted = "at most"
		case keyword.Key == "exclusiveMinimum" && number <= bound:
			wanted = "above"
		case keyword.Key == "exclusiveMaximum" && number >= bound:
			wanted = "below"
		case keyword.Key == "multipleOf" && !isMultiple(number, bound):
			wanted = "a multiple of"
		}
		if wanted != "" {
			m.fail(value.Place, "must be %s %s, not %s", wanted, keyword.Describe(), value.Describe())
		}
	}
}

// isMultiple allows for binary fractions, in which 0.07 / 0.01 is not quite 7.
func isMultiple(number, of float64) bool {
	times := number / of
	return math.Abs(times-math.Round(times)) <= 1e-15*math.Abs(times)
}

// checkSize applies a pair of keywords such as minLength and maxLength.
func (m *matcher) checkSize(schema, value *document.Value, minKeyword, maxKeyword string, size int, unit string) {
	if least, ok := schema.Get(minKeyword).Float(); ok && float64(size) < least {
		m.fail(value.Place, "must have at least %s, not %d", diag.Count(int(least), unit), size)
	}
	if most, ok := schema.Get(maxKeyword).Float(); ok && float64(size) > most {
		m.fail(value.Place, "must have at most %s, not %d", diag.Count(int(most), unit), size)
	}
}

func (m *matcher) checkString(schema, value *document.Value) {
	m.checkSize(schema, value, "minLength", "maxLength", utf8.RuneCountInString(value.Text), "character")
	if pattern := schema.Get("pattern"); pattern.Is(document.String) && !m.matches(pattern.Text, value.Text, value.Place) {
		m.fail(value.Place, "must match the pattern %s, and %s does not", pattern.Describe(), value.Describe())
	}
}

func (m *matcher) checkArray(schema, value *document.Value) {
	m.checkSize(schema, value, "minItems", "maxItems", len(value.Children), "item")
	items := schema.Get("items")
	for i, item := range value.Children {
		switch {
		case !items.Is(document.Array):
			m.checkAt(step{index: i}, items, item)
		case i < len(items.Children):
			m.checkAt(step{index: i}, items.Children[i], item)
		default:
			m.checkAt(step{index: i}, schema.Get("additionalItems"), item)
		}
	}
	if schema.Get("uniqueItems").IsTrue() {
		if repeated := repeats(value.Children); repeated != nil {
			m.fail(repeated[0].Place, "must not hold %s twice", show(repeated[0]))
		}
	}
	if wanted := schema.Get("contains"); wanted != nil && !slices.ContainsFunc(value.Children, func(item *document.Value) bool { return m.try(wanted, item) == nil }) {
		m.fail(value.Place, "must hold an item that matches %s", show(wanted))
	}
}

func (m *matcher) checkObject(schema, value *document.Value) {
	m.checkSize(schema, value, "minProperties", "maxProperties", len(value.Children), "key")
	for _, name := range schema.Get("required").Strings() {
		if value.Get(name) == nil {
			m.failAt(name, value.Place, "is required")
		}
	}
	for _, dependency := range schema.Get("dependencies").Members() {
		if value.Get(dependency.Key) == nil {
			continue
		}
		for _, name := range dependency.Strings() {
			if value.Get(name) == nil {
				m.failAt(name, value.Place, "is required along with "+diag.Quote(dependency.Key))
			}
		}
		if isSchema(dependency) {
			m.check(dependency, value)
		}
	}
	for _, member := range value.Children {
		if !m.done() {
			m.checkMember(schema, member)
		}
	}
}

func (m *matcher) failAt(key string, place diag.Place, message string) {
	m.path = append(m.path, step{key, -1})
	m.fail(place, "%s", message)
	m.path = m.path[:len(m.path)-1]
}

func (m *matcher) checkMember(schema, member *document.Value) {
	if names := schema.Get("propertyNames"); names != nil {
		if failure := m.try(names, &document.Value{Kind: document.String, Text: member.Key, Place: member.KeyPlace}); failure != nil {
			m.failAt(member.Key, member.KeyPlace, "is not an allowed key: a key "+failure.Message)
		}
	}
	at, properties := step{member.Key, -1}, schema.Get("properties")
	property := m.index(properties)[member.Key]
	m.checkAt(at, property, member)
	declared := property != nil
	for _, patterned := range schema.Get("patternProperties").Members() {
		if m.matches(patterned.Key, member.Key, member.KeyPlace) {
			declared = true
			m.checkAt(at, patterned, member)
		}
	}
	switch others := schema.Get("additionalProperties"); {
	case declared:
	case !others.Is(document.Bool) || others.IsTrue():
		m.checkAt(at, others, member)
	default:
		message := "is not a known property"
		if nearest := diag.Nearest(member.Key, properties.Keys(), 1); nearest != nil {
			message += " (did you mean " + diag.Quote(nearest[0]) + "?)"
		}
		m.failAt(member.Key, member.KeyPlace, message)
	}
}
