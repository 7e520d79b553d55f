// Package schema judges JSON Schema draft-07 documents, and holds values to them.
//
// A schema is judged by one walk over the parsed document, so every fault has its place. It is compiled
// only when a value is first held to it. No $ref is ever fetched, or read from another file.
package schema

import (
	"math"
	"slices"

	"neuralis/internal/document"
)

// A Node is a schema within a document: an object or a boolean.
type Node struct {
	Value   *document.Value
	Parent  *Node  // nil for the root
	Keyword string // the parent's keyword that holds it, such as "properties" or "items"
}

// Walk visits root and each schema within it, parents first. It follows no $ref, and never takes
// data (an enum, a default, a property that is named like a keyword) for a schema.
func Walk(root *document.Value, visit func(*Node)) {
	walk(&Node{Value: root}, visit)
}

func walk(node *Node, visit func(*Node)) {
	if !isSchema(node.Value) {
		return
	}
	visit(node)
	for _, keyword := range node.Value.Members() {
		for _, child := range subschemas(keyword) {
			walk(&Node{Value: child, Parent: node, Keyword: keyword.Key}, visit)
		}
	}
}

func isSchema(value *document.Value) bool {
	return value.Is(document.Object) || value.Is(document.Bool)
}

func subschemas(keyword *document.Value) []*document.Value {
	switch formOf(keyword) {
	case schemaByName:
		return keyword.Members()
	case schemaList:
		return keyword.Items()
	case oneSchema:
		return []*document.Value{keyword}
	default:
		return nil
	}
}

// A form is what a keyword's value must look like.
type form uint8

const (
	anyValue form = iota
	oneSchema
	schemaList
	schemaByName
	text
	flag
	number
	positiveNumber
	count
	list
	distinctValues
	distinctNames
	typeNames
)

func formOf(keyword *document.Value) form {
	switch keyword.Key {
	case "additionalItems", "additionalProperties", "contains", "propertyNames", "not", "if", "then", "else":
		return oneSchema
	case "allOf", "anyOf", "oneOf":
		return schemaList
	case "items":
		if keyword.Is(document.Array) {
			return schemaList
		}
		return oneSchema
	case "properties", "patternProperties", "dependencies", "definitions", "$defs": // AJV reads $defs in this draft too
		return schemaByName
	case "$id", "$schema", "$ref", "$comment", "title", "description", "pattern", "format", "contentMediaType", "contentEncoding":
		return text
	case "readOnly", "writeOnly", "uniqueItems":
		return flag
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum":
		return number
	case "multipleOf":
		return positiveNumber
	case "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties":
		return count
	case "examples":
		return list
	case "enum":
		return distinctValues
	case "required":
		return distinctNames
	case "type":
		return typeNames
	default:
		return anyValue
	}
}

// laterKeywords constrain a value in drafts 2019-09 and 2020-12, and mean nothing in draft-07.
var laterKeywords = []string{
	"prefixItems", "unevaluatedItems", "unevaluatedProperties", "dependentRequired", "dependentSchemas",
	"minContains", "maxContains", "$recursiveRef", "$dynamicRef",
}

// LaterKeyword gives the first keyword of a later draft that draft-07 would ignore, or nil.
func LaterKeyword(root *document.Value) (first *document.Value) {
	Walk(root, func(node *Node) {
		for _, keyword := range node.Value.Members() {
			if first == nil && slices.Contains(laterKeywords, keyword.Key) {
				first = keyword
			}
		}
	})
	return first
}

// Types lists the types that a schema names, in either form of "type".
func Types(schema *document.Value) []string {
	types := schema.Get("type")
	if types.Is(document.String) {
		return []string{types.Text}
	}
	return types.Strings()
}

// AllowedTypes is Types, and "null" where OpenAPI's "nullable", which AJV honours, adds it.
func AllowedTypes(schema *document.Value) []string {
	types := Types(schema)
	if schema.Get("nullable").IsTrue() && len(types) > 0 && !slices.Contains(types, "null") {
		return append(types, "null")
	}
	return types
}

// HasType reports whether a value is of one of the named types.
func HasType(value *document.Value, types []string) bool {
	if number, ok := value.Float(); ok && number == math.Trunc(number) && slices.Contains(types, "integer") {
		return true
	}
	names := [...]string{
		document.Null: "null", document.Bool: "boolean", document.Number: "number",
		document.String: "string", document.Array: "array", document.Object: "object",
	}
	return slices.Contains(types, names[value.Kind])
}
