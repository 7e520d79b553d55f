package scaffold

import (
	"cmp"
	"fmt"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/document"
)

// readTools gives the tools of an MCP server's answer: one at least.
func readTools(source *diag.Source) ([]*document.Value, error) {
	var findings diag.List
	messages := []*document.Value{document.ParseJSON(source, &findings)}
	if findings.HasErrors() {
		if messages = messagesByLine(source); len(messages) == 0 {
			return nil, &BrokenError{findings}
		}
	}
	var tools []*document.Value
	refusal := ""
	for _, message := range messages {
		tools = append(tools, toolsIn(message)...)
		refusal = cmp.Or(message.Get("error", "message").Str(), refusal)
	}
	switch {
	case len(tools) > 0:
		return tools, nil
	case refusal != "":
		return nil, fmt.Errorf("%s holds no tool, but the server's error %s; ask the server again", source.Path, diag.Quote(refusal))
	default:
		return nil, fmt.Errorf(`%s holds no tool; it should be an MCP tools/list answer, {"tools": [{"name": ..., "inputSchema": ...}]}`, source.Path)
	}
}

// messagesByLine reads what the transports carry: a JSON-RPC message a line, which over HTTP follows "data:".
func messagesByLine(source *diag.Source) []*document.Value {
	var messages []*document.Value
	for number, line := range strings.Split(strings.TrimPrefix(source.Text, diag.BOM), "\n") {
		if !strings.Contains(line, `"jsonrpc"`) || !strings.Contains(line, `"tools"`) && !strings.Contains(line, `"error"`) {
			continue
		}
		if data, isEvent := strings.CutPrefix(line, "data:"); isEvent {
			line = "     " + data
		}
		// The padding keeps each value at its own line and column.
		if message := document.ParseValue(source.Path, []byte(strings.Repeat("\n", number)+line)); message.Get("jsonrpc") != nil {
			messages = append(messages, message)
		}
	}
	return messages
}

// toolsIn takes a JSON-RPC answer, its result, one tool, or a list of any of these.
func toolsIn(value *document.Value) []*document.Value {
	if inner := document.First(value, "result", "tools"); inner != nil {
		return toolsIn(inner)
	}
	if value.Get("name").Is(document.String) && inputSchemaOf(value) != nil {
		return []*document.Value{value}
	}
	var tools []*document.Value
	for _, item := range value.Items() {
		if item.Get("name").Is(document.String) && item.Get("tools") == nil {
			tools = append(tools, item) // in a list, a tool without arguments may have no schema
		} else {
			tools = append(tools, toolsIn(item)...)
		}
	}
	return tools
}

func inputSchemaOf(tool *document.Value) *document.Value {
	return document.First(tool, "inputSchema", "input_schema", "parameters")
}
