package openapi

import (
	"fmt"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/schema"
)

// DefaultMaxTokens is the budget for one tool's description and schema.
const DefaultMaxTokens = 2000

// Tokens estimates what a tool costs in a model's context, at four bytes of its description and schema to a token.
func Tokens(description string, input *document.Value) int {
	return (len(description) + len(document.Compact(input)) + 3) / 4
}

// details are tried in turn, until the tool fits.
var details = []detail{
	{depth: 32, textDepth: 32, textLength: 600, enumLength: 1000},
	{depth: 32, textDepth: 32, textLength: 120, enumLength: 1000, loses: "descriptions are shortened"},
	{depth: 32, textDepth: 2, textLength: 120, enumLength: 50, loses: "nested descriptions and long enums are left out"},
	{depth: 5, textDepth: 2, textLength: 120, enumLength: 50, loses: "fields below level 5 are not listed"},
	{depth: 4, textDepth: 2, textLength: 120, enumLength: 50, loses: "fields below level 4 are not listed"},
	{depth: 3, textDepth: 2, textLength: 80, enumLength: 20, loses: "fields below level 3 are not listed"},
	{depth: 2, textDepth: 2, textLength: 80, enumLength: 20, loses: "fields below level 2 are not listed"},
	{depth: 2, textDepth: 0, enumLength: 10, loses: "descriptions and fields below level 2 are left out"},
	{depth: 1, textDepth: 0, enumLength: 10, loses: "descriptions and all nested fields are left out"},
}

// fitInput sets the tool's schema to the most detailed one within the budget.
func (d *Document) fitInput(inputs []input, budget int, tool *Tool) error {
	for _, level := range details {
		c := d.converter("readOnly", level, false, max(2*budget, 1000)) // a schema takes more than half a token
		tool.Input, tool.Cut = c.root(inputs), level.loses
		if c.written > c.limit || Tokens(tool.Description, tool.Input) > budget {
			continue
		}
		dropBadDefaults(tool.Input)
		var findings diag.List
		if schema.Check(tool.Input, &findings); len(findings) > 0 {
			return fmt.Errorf("a host would refuse its schema: %s", findings[0].Message)
		}
		return nil
	}
	return fmt.Errorf("it needs about %d tokens at the least, and the budget is %d; raise --max-tokens", Tokens(tool.Description, tool.Input), budget)
}

// root returns the schema of all the arguments.
func (c *converter) root(inputs []input) *document.Value {
	properties := document.NewObject()
	var required []string
	for _, in := range inputs {
		converted := c.convert([]*document.Value{in.schema}, nil, 1)
		if in.schema == nil && in.in != "body" {
			converted = document.ObjectOf("type", "string")
		}
		if own := converted.Get("description").Str(); own == "" || in.in != "body" {
			c.describe(converted, in.description, 1)
		}
		if c.exact {
			addExamples(converted, in.example)
			limitToSendable(converted, in)
		}
		document.SetMember(properties, in.name, converted)
		if in.required {
			required = append(required, in.name)
		}
	}
	root := document.ObjectOf("type", "object", "additionalProperties", false, "properties", properties)
	if len(required) > 0 {
		document.SetMember(root, "required", stringList(required))
	}
	return c.withDefinitions(root)
}

func (c *converter) withDefinitions(root *document.Value) *document.Value {
	if len(c.definitions.Children) > 0 {
		document.SetMember(root, "definitions", c.definitions)
	}
	return root
}

// AnswerSchemas returns a schema whose properties describe the JSON answers of the tools, under the names given.
func (d *Document) AnswerSchemas(names []string, tools []*Tool) *document.Value {
	c, properties := d.exactConverter("writeOnly"), document.NewObject()
	for i, tool := range tools {
		converted := c.convert([]*document.Value{tool.answer}, nil, 1)
		converted.Key = names[i]
		properties.Children = append(properties.Children, converted)
	}
	return c.withDefinitions(document.ObjectOf("properties", properties))
}
