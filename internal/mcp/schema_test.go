package mcp_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"neuralis/internal/testenv"
)

const oddResult = `{"_meta": {"acme/trace": 7, "progressToken": [], "io.modelcontextprotocol/related-task": 1}, "structuredContent": 1, "content": [
	{"type": "text", "text": "a", "annotations": {"priority": 5, "audience": ["user"], "lastModified": "2025-01-12"}},
	{"type": "text", "text": "b", "annotations": {"priority": 0.5, "audience": ["all"], "lastModified": "2025-01-12T5:00:58Z"}, "_meta": 1},
	{"type": "text", "text": "c", "annotations": []},
	{"type": "image", "mimeType": "image/png", "data": "data:image/png;base64,eA=="},
	{"type": "audio", "mimeType": "audio/wav", "data": "eA=="},
	{"type": "resource_link", "uri": "a:b", "name": "d", "icons": [{"src": "a:b", "theme": "blue"}]},
	{"type": "resource", "resource": {"uri": "a:b"}}, {"type": "tool_use", "id": "a", "name": "b"}, null]}`

func TestEveryMessageFitsTheOfficialSchemas(t *testing.T) {
	testenv.NodeModule(t, "@modelcontextprotocol/sdk")
	dir := demoPackage(t)
	testenv.Write(t, dir, files{
		"tools/echo.json":   strings.Replace(toolSchema("echo", `"category": "read"`, ""), `"properties": {`, `"properties": {"result": true, "never": false, `, 1),
		"src/tools/echo.ts": `export default (args, ctx) => (ctx.log("echoing"), args.result);`,
		"commands/move.md":  markdown("id: move", "Move $ARGUMENTS[1] to $ARGUMENTS[0].$ARGUMENTS[2]"),
	})
	var all strings.Builder
	for version, blocks := range map[string]int{"2024-11-05": 0, "2025-03-26": 1, "2025-06-18": 2, "2025-11-25": 2} {
		input := bytes.NewBufferString(`{"jsonrpc":"2.0","id":"InitializeResult","method":"initialize","params":{"protocolVersion":"` + version +
			`","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}` + "\n" + `{"jsonrpc":"2.0","method":"notifications/initialized"}` + "\n")
		for i, request := range [][3]string{
			{"EmptyResult", "logging/setLevel", `{"level":"debug"}`},
			{"ListToolsResult", "tools/list", "{}"},
			{"ListPromptsResult", "prompts/list", "{}"},
			{"ListResourcesResult", "resources/list", "{}"},
			{"GetPromptResult", "prompts/get", `{"name":"move","arguments":{"arguments":"it's 'b c'"}}`},
			{"ReadResourceResult", "resources/read", `{"uri":"neuralis://packages/@acme/demo/docs/guide.md"}`},
			{"ReadResourceResult", "resources/read", `{"uri":"neuralis://packages/@acme/demo/skills/plan/assets/dot.png"}`},
			{"CallToolResult", "tools/call", `{"name":"echo","arguments":{"result":` + strings.ReplaceAll(oddResult, "\n", "") + `}}`},
			{"CallToolResult", "tools/call", `{"name":"echo","arguments":{"result":{"content":[],"_meta":[1]}}}`},
			{"CallToolResult", "tools/call", `{"name":"echo","arguments":{"result":1234567890123456789}}`},
			{"Error", "tools/call", `{"name":"unknown"}`},
		} {
			fmt.Fprintf(input, `{"jsonrpc":"2.0","id":"%s %d","method":%q,"params":%s}`+"\n", request[0], i, request[1], request[2])
		}
		var log bytes.Buffer
		server := exec.CommandContext(t.Context(), os.Args[0], "mcp", dir)
		server.Stdin, server.Stderr = input, &log
		written, err := server.Output()
		testenv.Must(t, err)
		output := string(written)
		all.WriteString(output)
		holds(t, output, `"result":{},"never":{"not":{}}`, `"acme/trace":7`, `"text":"a","annotations":{"audience":["user"]}`, `"priority":0.5`,
			`"Move b c to it's."`, `\"result\" in the input is 1234567890123456789`)
		holds(t, log.String(), "content[3].data is not base64", "priority is left out")
		if got := strings.Count(output, `"type":"audio"`) + strings.Count(output, `"type":"resource_link"`); got != blocks {
			t.Errorf("version %s gets %d of the newer blocks, not %d", version, got, blocks)
		}
	}
	node := exec.CommandContext(t.Context(), "node", filepath.Join("testdata", "validate.mjs"))
	node.Stdin = strings.NewReader(all.String())
	if output, err := node.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}
