package mcp

import (
	"cmp"
	"encoding/json"
	"slices"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"neuralis/internal/document"
	"neuralis/internal/kernel"
)

// A Tool is a tool as MCP lists it.
type Tool struct {
	*sdk.Tool
	Size int `json:"size"` // of its name, description and schema

	fault string // why MCP does not allow its schema
}

func describeTool(tool *kernel.Tool) Tool {
	declared := tool.Document.Get("x-neuralis", "annotations")
	hint := func(key string) *bool {
		if value := declared.Get(key); value.Is(document.Bool) {
			return new(value.IsTrue())
		}
		return nil
	}
	annotations := &sdk.ToolAnnotations{
		Title:           declared.Get("title").Str(),
		IdempotentHint:  declared.Get("idempotentHint").IsTrue(),
		DestructiveHint: hint("destructiveHint"),
		OpenWorldHint:   hint("openWorldHint"),
	}
	// A client may skip its question on the word of these two hints, so where a tool's declarations disagree, the riskier wins.
	switch {
	case mayNeedConsent(tool):
		annotations.DestructiveHint = new(true)
	case (tool.Category == "read" || tool.Category == "network") && *cmp.Or(hint("readOnlyHint"), new(tool.Category == "read")):
		annotations.ReadOnlyHint, annotations.DestructiveHint = true, new(false)
	}
	if tool.Category == "network" {
		annotations.OpenWorldHint = cmp.Or(annotations.OpenWorldHint, new(true))
	}
	listed := withObjectProperties(tool.InputSchema)
	schema, _ := listed.MarshalJSON() // it has been parsed
	return Tool{fault: schemaFault(listed), Size: len(tool.Name) + len(tool.Description) + len(schema), Tool: &sdk.Tool{
		Name: tool.Name, Title: cmp.Or(annotations.Title, tool.Document.Get("title").Str()), Description: tool.Description,
		InputSchema: json.RawMessage(schema), Annotations: annotations, Meta: sdk.Meta{"neuralis/category": tool.Category},
	}}
}

// mayNeedConsent reports whether a tool is destructive, has "askOnKeys", or is of a category in which the host asks about every call.
func mayNeedConsent(tool *kernel.Tool) bool {
	extension := tool.Document.Get("x-neuralis")
	return extension.Get("annotations", "destructiveHint").IsTrue() || extension.Get("askOnKeys") != nil ||
		!slices.Contains([]string{"read", "write", "execute", "network", "machine"}, tool.Category)
}

// withObjectProperties spells the schemas true and false as objects, where MCP allows no other form.
func withObjectProperties(schema *document.Value) *document.Value {
	schema = document.Clone(schema)
	for _, property := range schema.Get("properties").Members() {
		if property.Is(document.Bool) {
			admitsNothing := property.IsFalse()
			*property = document.Value{Kind: document.Object, Key: property.Key}
			if admitsNothing {
				document.SetMember(property, "not", document.NewObject())
			}
		}
	}
	return schema
}

// schemaFault says why a client would refuse a list with this schema in it, or returns "". The SDK checks only the root's type.
func schemaFault(schema *document.Value) string {
	properties, required, dialect := schema.Get("properties"), schema.Get("required"), schema.Get("$schema")
	switch {
	case properties != nil && (!isObject(properties) || slices.ContainsFunc(properties.Members(), func(member *document.Value) bool { return !isObject(member) })):
		return `"properties" must be an object of schemas`
	case required != nil && !isListOf(func(key *document.Value) bool { return key.Is(document.String) })(required):
		return `"required" must be a list of strings`
	case dialect != nil && !dialect.Is(document.String):
		return `"$schema" must be a string`
	default:
		return ""
	}
}
