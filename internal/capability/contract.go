package capability

import (
	"fmt"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/schema"
)

var valueTypes = []string{"string", "number", "integer", "boolean", "array", "object"}

// hasType reports whether a value is of a JSON Schema type. Any value is of a type that is not known.
func hasType(value *document.Value, valueType string) bool {
	return !slices.Contains(valueTypes, valueType) || schema.HasType(value, []string{valueType})
}

// A Mismatch is one way in which a value breaks a contract.
type Mismatch struct {
	Place   diag.Place
	Message string
}

// CheckArguments compares an object of arguments with the tool's parameters. Null counts as left out.
func (t Tool) CheckArguments(arguments *document.Value) []Mismatch {
	var mismatches []Mismatch
	for _, parameter := range t.Parameters() {
		name := parameter.Get("name").Str()
		if argument := document.First(arguments, name); argument != nil {
			mismatches = append(mismatches, checkArgument(parameter, argument)...)
		} else if parameter.Get("required").IsTrue() {
			mismatches = append(mismatches, Mismatch{arguments.Place, fmt.Sprintf("the required parameter %s is missing", diag.Quote(name))})
		}
	}
	return mismatches
}

// checkArgument lets the enum of an array list either whole arrays or the items that one may hold.
func checkArgument(parameter, argument *document.Value) (mismatches []Mismatch) {
	name, valueType := parameter.Get("name").Str(), parameter.Get("type").Str()
	if !hasType(argument, valueType) {
		return []Mismatch{{argument.Place, fmt.Sprintf("%s must be of type %s, not %s", diag.Quote(name), valueType, argument.Describe())}}
	}
	enum, values := parameter.Get("enum").Items(), []*document.Value{argument}
	if len(enum) == 0 {
		return nil
	}
	if argument.Is(document.Array) && !enum[0].Is(document.Array) {
		values = argument.Items()
	}
	for _, value := range values {
		if !slices.ContainsFunc(enum, func(choice *document.Value) bool { return document.Equal(choice, value) }) {
			choices := strings.Join(mapped(enum, (*document.Value).Describe), ", ")
			mismatches = append(mismatches, Mismatch{value.Place, fmt.Sprintf("%s must be one of %s, not %s", diag.Quote(name), choices, value.Describe())})
		}
	}
	return mismatches
}

// CheckSomeConfig compares the values that a trial or a test gives with the configuration's schema.
// One tool seldom needs them all, so a required field may be left out.
func (m Manifest) CheckSomeConfig(values *document.Value) []Mismatch {
	root := document.Clone(m.Get("config_schema"))
	if !root.Is(document.Object) {
		return nil
	}
	document.DeleteMember(root, "required")
	return checkAgainst(root, values, "the configuration")
}

// checkAgainst holds a value to a schema. The messages call the whole value name.
func checkAgainst(root, value *document.Value, name string) (mismatches []Mismatch) {
	for _, mismatch := range schema.New(root).Check(root, value) {
		mismatches = append(mismatches, Mismatch{mismatch.Place, mismatch.Describe(name)})
	}
	return mismatches
}

// checkResult compares a tool's result with its output schema, if it has one.
// The schema of a manual tool may describe the result {status, data}, or its data alone.
func (m Manifest) checkResult(tool Tool, result *document.Value) []Mismatch {
	root := m.OutputSchema(tool)
	if root == nil {
		return nil
	}
	if data := result.Get("data"); tool.Kind() == Manual && data != nil && !DescribesEnvelope(root) {
		result = data
	}
	return checkAgainst(root, result, "the result")
}

// DescribesEnvelope reports whether an output schema is that of a whole result {status, data}.
func DescribesEnvelope(outputSchema *document.Value) bool {
	return outputSchema.Get("properties", "status") != nil && outputSchema.Get("properties", "data") != nil
}
