package mcp

import (
	"cmp"
	"encoding/json"
	"slices"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"neuralis/internal/document"
	"neuralis/internal/kernel"
	"neuralis/internal/sandbox"
)

// A Tool is a tool as MCP lists it.
type Tool struct {
	*sdk.Tool
	Size int `json:"size"` // of its name, description and schema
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
	schema, _ := tool.InputSchema.MarshalJSON() // it has been parsed
	return Tool{Size: len(tool.Name) + len(tool.Description) + len(schema), Tool: &sdk.Tool{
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

// toolResult recasts what a tool returned, since a client refuses the whole of a result that MCP does not allow.
func toolResult(returned sandbox.ToolResult) *sdk.CallToolResult {
	var members map[string]json.RawMessage
	var blocks []json.RawMessage
	result := &sdk.CallToolResult{IsError: returned.IsError}
	if json.Unmarshal(returned.JSON, &members) != nil || json.Unmarshal(members["content"], &blocks) != nil {
		blocks = []json.RawMessage{returned.JSON}
	}
	for _, block := range blocks {
		result.Content = append(result.Content, contentOf(block))
	}
	switch structured := members["structuredContent"]; {
	case len(structured) == 0 || string(structured) == "null":
	case structured[0] == '{':
		result.StructuredContent = structured
	default:
		result.StructuredContent = map[string]json.RawMessage{"result": structured}
	}
	return result
}

// contentOf gives a block that is not MCP's as text that holds its JSON.
func contentOf(block json.RawMessage) sdk.Content {
	var parsed sdk.CallToolResult
	if json.Unmarshal(slices.Concat([]byte(`{"content":[`), block, []byte("]}")), &parsed) == nil && isComplete(parsed.Content[0]) {
		return parsed.Content[0]
	}
	return &sdk.TextContent{Text: string(block)}
}

func isComplete(content sdk.Content) bool {
	switch content := content.(type) {
	case *sdk.TextContent:
		return true
	case *sdk.ImageContent:
		return len(content.Data) > 0 && content.MIMEType != ""
	case *sdk.AudioContent:
		return len(content.Data) > 0 && content.MIMEType != ""
	case *sdk.ResourceLink:
		return content.URI != "" && content.Name != ""
	case *sdk.EmbeddedResource:
		return content.Resource != nil && content.Resource.URI != "" && (content.Resource.Text != "" || content.Resource.Blob != nil)
	default:
		return false
	}
}

func failedCall(reason string) *sdk.CallToolResult {
	return &sdk.CallToolResult{IsError: true, Content: []sdk.Content{&sdk.TextContent{Text: reason}}}
}
