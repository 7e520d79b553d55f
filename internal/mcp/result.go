package mcp

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/sandbox"
)

// firstVersionWith names the version of the protocol that added a type of block.
var firstVersionWith = map[string]string{"audio": "2025-03-26", "resource_link": "2025-06-18"}

// A recaster makes what a tool returned valid for one version of the protocol, since a client refuses the whole of an invalid result.
type recaster struct {
	version string
	warn    func(format string, args ...any)
}

func (r recaster) result(returned sandbox.ToolResult) *sdk.CallToolResult {
	var members map[string]json.RawMessage
	var blocks []json.RawMessage
	result := &sdk.CallToolResult{IsError: returned.IsError}
	if json.Unmarshal(returned.JSON, &members) != nil || json.Unmarshal(members["content"], &blocks) != nil {
		blocks = []json.RawMessage{returned.JSON}
	}
	for _, block := range blocks {
		result.Content = append(result.Content, r.content(block))
	}
	switch structured := members["structuredContent"]; {
	case len(structured) == 0 || string(structured) == "null":
	case structured[0] == '{':
		result.StructuredContent = structured
	default:
		result.StructuredContent = map[string]json.RawMessage{"result": structured}
	}
	if meta := members["_meta"]; meta != nil {
		result.Meta = r.meta(meta)
	}
	return result
}

func (r recaster) meta(returned json.RawMessage) sdk.Meta {
	var members map[string]json.RawMessage
	if json.Unmarshal(returned, &members) != nil {
		r.warn("_meta is left out, since it is not an object")
	}
	meta := sdk.Meta{}
	for key, value := range members {
		if key == "progressToken" || strings.HasPrefix(key, "io.modelcontextprotocol/") {
			r.warn("%s is left out of _meta, since MCP reserves that key", diag.Quote(key))
		} else {
			meta[key] = value
		}
	}
	return meta
}

// content gives a block that is not MCP's as text that holds its JSON.
func (r recaster) content(returned json.RawMessage) sdk.Content {
	block := document.ParseValue("", returned)
	kind := block.Get("type").Str()
	if first := firstVersionWith[kind]; r.version < first && slices.Contains(sdk.SupportedProtocolVersions(), r.version) {
		r.warn("a block of the type %s is sent as text, since the client speaks MCP %s and that type needs %s", kind, r.version, first)
		return &sdk.TextContent{Text: string(returned)}
	}
	r.dropInvalid(block, blockExtras)
	r.dropInvalid(block.Get("annotations"), annotationMembers)
	var parsed sdk.CallToolResult
	if block.Is(document.Object) && json.Unmarshal([]byte(`{"content":[`+document.Compact(block)+"]}"), &parsed) == nil && isComplete(parsed.Content[0]) {
		return parsed.Content[0]
	}
	r.warn("a block that MCP does not allow is sent as text that holds its JSON")
	return &sdk.TextContent{Text: string(returned)}
}

// An optionalMember is one that a block can do without.
type optionalMember struct {
	key, wanted string
	isValid     func(*document.Value) bool
}

var (
	blockExtras = []optionalMember{
		{"annotations", "an object", isObject},
		{"_meta", "an object", isObject},
		{"icons", `a list of objects with a URI as "src", and "light" or "dark" as any "theme"`, isListOf(func(icon *document.Value) bool {
			theme := icon.Get("theme")
			return isURI(icon.Get("src").Str()) && (theme == nil || theme.Str() == "light" || theme.Str() == "dark")
		})},
	}
	annotationMembers = []optionalMember{
		{"priority", "a number from 0 to 1", func(value *document.Value) bool {
			priority, ok := value.Float()
			return ok && priority >= 0 && priority <= 1
		}},
		{"audience", `a list of "user" and "assistant"`, isListOf(func(role *document.Value) bool { return role.Str() == "user" || role.Str() == "assistant" })},
		{"lastModified", "a time such as 2025-01-12T15:00:58Z", func(value *document.Value) bool {
			// Go also takes a comma before the fraction, and an hour of one digit.
			parsed, err := time.Parse(time.RFC3339, value.Str())
			return err == nil && strings.HasPrefix(value.Str(), parsed.Format("2006-01-02T15:04:05")) && !strings.Contains(value.Str(), ",")
		}},
	}
)

func (r recaster) dropInvalid(object *document.Value, members []optionalMember) {
	for _, member := range members {
		if value := object.Get(member.key); value != nil && !member.isValid(value) {
			r.warn("a block's %s is left out, since MCP wants %s", member.key, member.wanted)
			document.DeleteMember(object, member.key)
		}
	}
}

func isObject(value *document.Value) bool { return value.Is(document.Object) }

func isListOf(isValid func(*document.Value) bool) func(*document.Value) bool {
	return func(list *document.Value) bool {
		return list.Is(document.Array) && !slices.ContainsFunc(list.Items(), func(item *document.Value) bool { return !isValid(item) })
	}
}

func isURI(text string) bool {
	address, err := url.Parse(text)
	return err == nil && address.IsAbs()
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
