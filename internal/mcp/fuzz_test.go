package mcp

import (
	"encoding/json"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"neuralis/internal/sandbox"
)

func FuzzAClientCanReadAnyToolResult(f *testing.F) {
	f.Add(`{"content":[{"type":"text","text":"a"},{"type":"image","data":"eA==","mimeType":"a/b"},null,1],"structuredContent":[1]}`)
	f.Add(`{"content":[{"type":"resource","resource":{"uri":"a:b","blob":""}},{"type":"resource_link","uri":"a:b","name":"c","_meta":{}}]}`)
	f.Add(`{"content":null}`)
	f.Fuzz(func(t *testing.T, returned string) {
		if !json.Valid([]byte(returned)) {
			t.Skip()
		}
		result := recaster{"2025-11-25", t.Logf}.result(sandbox.ToolResult{JSON: json.RawMessage(returned)})
		var received struct{ Content []json.RawMessage }
		sent, err := json.Marshal(&sdk.CallToolResult{Content: result.Content})
		if err != nil || json.Unmarshal(sent, &received) != nil || len(received.Content) != len(result.Content) || json.Unmarshal(sent, new(sdk.CallToolResult)) != nil {
			t.Fatalf("%s is sent as %s (%v)", returned, sent, err)
		}
	})
}
