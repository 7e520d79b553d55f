package scaffold

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/document"
)

// A toolList is what an MCP server's answer holds, over all its pages.
type toolList struct {
	tools    []*document.Value // one at least
	nameless []*document.Value // entries that have a schema and no name
	cursor   string            // the last page's "nextCursor"; "" if the list is whole
	broken   diag.List         // the errors of messages that could not be read
}

func readTools(source *diag.Source) (*toolList, error) {
	var findings diag.List
	list := &toolList{}
	messages := []*document.Value{document.ParseJSON(source, &findings)}
	if findings.HasErrors() {
		if messages = messagesInARow(source); len(messages) == 0 {
			messages = messagesByLine(source, &list.broken)
		}
		if len(messages) == 0 {
			return nil, &BrokenError{findings}
		}
	}
	refusal := ""
	for _, message := range messages {
		list.collect(message)
		refusal = cmp.Or(message.Get("error", "message").Str(), refusal)
	}
	switch {
	case len(list.tools) > 0:
		return list, nil
	case refusal != "":
		return nil, fmt.Errorf("%s holds no tool, but the server's error %s; ask the server again", source.Path, diag.Quote(refusal))
	default:
		return nil, fmt.Errorf(`%s holds no tool; it should be an MCP tools/list answer, {"tools": [{"name": ..., "inputSchema": ...}]}`, source.Path)
	}
}

// messagesInARow reads JSON values that follow one another, as `cat` joins pages. It returns none if there is other text.
func messagesInARow(source *diag.Source) []*document.Value {
	text := strings.TrimPrefix(source.Text, diag.BOM)
	decoder := json.NewDecoder(strings.NewReader(text))
	var values []string // with the white space before each, so that it keeps its line
	for start := 0; strings.TrimSpace(text[start:]) != ""; start = int(decoder.InputOffset()) {
		if decoder.Decode(new(json.RawMessage)) != nil {
			return nil
		}
		values = append(values, text[start:decoder.InputOffset()])
	}
	return document.ParseValue(source.Path, []byte("["+strings.Join(values, ",")+"]")).Items()
}

// messagesByLine reads what the transports carry: a JSON-RPC message a line, which over HTTP follows "data:".
func messagesByLine(source *diag.Source, broken *diag.List) (messages []*document.Value) {
	for number, line := range strings.Split(strings.TrimPrefix(source.Text, diag.BOM), "\n") {
		if data, isEvent := strings.CutPrefix(line, "data:"); isEvent {
			line = "     " + data
		}
		isAnswer := strings.Contains(line, `"tools"`) || strings.Contains(line, `"jsonrpc"`) && strings.Contains(line, `"error"`)
		if !isAnswer || !strings.HasPrefix(strings.TrimSpace(line), "{") {
			continue
		}
		var findings diag.List
		padded := diag.NewSource(source.Path, strings.Repeat("\n", number)+line) // each value keeps its line and column
		if message := document.ParseJSON(padded, &findings); findings.HasErrors() {
			broken.Add(findings...)
		} else if message.Get("jsonrpc") != nil {
			messages = append(messages, message)
		}
	}
	return messages
}

// collect takes a JSON-RPC answer, its result, one tool, or a list of any of these.
func (l *toolList) collect(value *document.Value) {
	if value.Get("tools").Is(document.Array) {
		l.cursor = value.Get("nextCursor").Str()
	}
	switch inner := document.First(value, "result", "tools"); {
	case inner != nil:
		l.collect(inner)
	case inputSchemaOf(value) != nil && value.Get("name").Is(document.String):
		l.tools = append(l.tools, value)
	case inputSchemaOf(value) != nil:
		l.nameless = append(l.nameless, value)
	}
	for _, item := range value.Items() {
		if item.Get("name").Is(document.String) && item.Get("tools") == nil {
			l.tools = append(l.tools, item) // in a list, a tool without arguments may have no schema
		} else {
			l.collect(item)
		}
	}
}

func inputSchemaOf(tool *document.Value) *document.Value {
	return document.First(tool, "inputSchema", "input_schema", "parameters")
}
