package scaffold

import (
	"strings"
	"testing"

	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/vfs"
)

// A converted schema must still tell the same good calls from the same bad ones.
func TestConversionKeepsTheMeaning(t *testing.T) {
	dir := start(t, "demo", "skill").Dir
	for name, c := range map[string]struct{ schema, good, bad, note string }{
		"tuple": {
			`{"properties": {"a": {"type": "array", "prefixItems": [{"type": "string"}], "items": {"type": "number"}}}}`,
			`{"a": ["x", 1]}`, `{"a": ["x", "y"]}`, `became "items"`},
		"dependent": {
			`{"properties": {"role": {}, "b": {}}, "dependentRequired": {"b": ["role"]}}`,
			`{"b": 1, "targetRole": 1}`, `{"b": 1}`, `became "dependencies"`},
		"exclusive": {
			`{"properties": {"a": {"minimum": 1, "exclusiveMinimum": true, "maximum": 2, "exclusiveMaximum": false}}}`,
			`{"a": 2}`, `{"a": 1}`, "was a boolean"},
		"required-flag": {
			`{"properties": {"a": {"required": true}, "b": {"required": false}}}`,
			`{"a": 1}`, `{"b": 1}`, "list in the parent"},
		"nullable-choice": {
			`{"properties": {"a": {"anyOf": [{"type": "string"}, {"type": "number"}], "nullable": true}}}`,
			`{"a": null}`, `{"a": true}`, `had no "type"`},
		"nullable-ref": {
			`{"properties": {"a": {"$ref": "#/$defs/a", "nullable": true}, "b": {"type": "string", "nullable": "true"}}, "$defs": {"a": {"type": "string"}}}`,
			`{"a": null, "b": null}`, `{"a": 1}`, "became the boolean"},
		"draft-04-id": {
			`{"properties": {"id": {"$ref": "#text"}}, "definitions": {"a": {"id": "#text", "type": "string", "$async": true}}}`,
			`{"id": "a"}`, `{"id": 1}`, `became "$id"`},
		"id-twice": {
			`{"properties": {"a": {"$id": "#x", "type": "string"}, "b": {"$id": "#x"}}}`,
			`{"b": 1}`, `{"a": 1}`, `dropped the $id "#x"`},
		"nulls": {`{"type": "object", "properties": null, "required": null}`, `{}`, `{"a": 1}`, "was null"},
		"root-ref": {
			`{"$ref": "#/$defs/In", "$defs": {"In": {"type": "object", "required": ["userId"], "properties": {"userId": {}, "next": {"$ref": "#/$defs/In"}}}}}`,
			`{"targetUserId": 1, "next": {"userId": 2}}`, `{"targetUserId": 1, "next": {}}`, `root's "$ref"`},
		"branches": {
			`{"oneOf": [{"properties": {"session": {"type": "string"}}, "required": ["session"]}, {"required": ["url"]}]}`,
			`{"targetSession": "a"}`, `{"targetSession": 1}`, `listed "url"`},
		"name-taken": {
			`{"properties": {"role": {"type": "string"}, "targetRole": {"type": "number"}, "copy": {"$ref": "#/properties/role"}}}`,
			`{"targetRole_": "a", "targetRole": 1, "copy": "b"}`, `{"copy": 1}`, `to "targetRole_"`},
		"escapes": {`{"properties": {"a": {"pattern": "^a\\:\\.\\_$"}}}`, `{"a": "a:._"}`, `{"a": "a:x_"}`, "respelt"},
		"python": {
			`{"properties": {"a": {"pattern": "\\A(?P<x>[\\w-.]+)@[.-\\d]\\Z"}}}`,
			`{"a": "a-.@-"}`, `{"a": "a@1 "}`, `as ^(?<x>[\w\-.]+)@[.\-\d]$`},
		"pattern-key": {
			`{"properties": {"a": {"patternProperties": {"^x\\-": {"type": "string"}}}}}`,
			`{"a": {"x-y": "s"}}`, `{"a": {"x-y": 1}}`, "respelt"},
		"unreadable":   {`{"properties": {"a": {"type": "string", "pattern": "(?i)a"}}}`, `{"a": "A"}`, `{"a": 1}`, "in the handler: (?i)a"},
		"null-default": {`{"properties": {"a": {"type": "string", "default": null}}}`, `{}`, `{"a": null}`, "the type refuses"},
		"php":          {`{"type": "object", "properties": []}`, `{}`, `{"a": 1}`, "empty list"},
		"repeats":      {`{"properties": {"a": {}}, "required": ["a", "a"]}`, `{"a": 1}`, `{}`, "repeats"},
		"no-schema":    {`null`, `{}`, `{"a": 1}`, `set "title"`},
		"stock-title":  {`{"title": "otherArguments"}`, `{}`, `{"a": 1}`, `set "title" to "Stock title"`},
		"legacy":       {`{"x-tool": {}, "x-neuralis": 1, "additionalProperties": true}`, `{}`, `{"a": 1}`, `dropped "x-tool"`},
	} {
		t.Run(name, func(t *testing.T) {
			from := diag.NewSource("tool.json", `[{"name": "other", "inputSchema": `+c.schema+`}]`)
			changes, err := Add(t.Context(), dir, Part{Kind: "tool", Name: name, From: from, SchemaOnly: true})
			if notes := strings.Join(changes.Notes, "\n"); err != nil || !strings.Contains(notes, c.note) {
				t.Fatalf("error %v, notes:\n%s", err, notes)
			}
			pkg, err := kernel.Load(t.Context(), vfs.Disk, dir, kernel.Declared)
			if err != nil {
				t.Fatal(err)
			}
			if err := pkg.Tool(name).CheckArguments([]byte(c.good)); err != nil {
				t.Errorf("the good call: %v", err)
			}
			if pkg.Tool(name).CheckArguments([]byte(c.bad)) == nil {
				t.Error("the bad call passes")
			}
		})
	}
}

func TestAnAnswerIsReadAsEachTransportCarriesIt(t *testing.T) {
	const hello = `{"jsonrpc": "2.0", "id": 0, "result": {"capabilities": {"tools": {}}}}`
	page := func(name string) string {
		return `{"jsonrpc": "2.0", "id": 1, "result": {"tools": [{"name": "` + name + `", "inputSchema": {}}]}}`
	}
	for label, text := range map[string]string{
		"events":  "event: message\r\ndata: " + page("a") + "\r\n\r\ndata:" + page("b") + "\r\n\r\n",
		"lines":   hello + "\n" + page("a") + "\n" + page("b") + "\n",
		"batch":   "[" + hello + "," + page("a") + "," + page("b") + "]",
		"servers": `[{"name": "one", "tools": [{"name": "a"}]}, {"name": "two", "tools": [{"name": "b"}]}]`,
		"joined":  "{\n\"tools\": [{\"name\": \"a\"}]\n}{\n\"tools\": [{\"name\": \"b\"}]\n}\n",
		"marked":  diag.BOM + `{"tools": [{"name": "a"}, {"name": "b"}]}`,
	} {
		list, err := readTools(diag.NewSource("answer", text))
		if err != nil {
			t.Errorf("%s: %v", label, err)
		} else if tools := list.tools; len(tools) != 2 || tools[0].Get("name").Str() != "a" || tools[1].Get("name").Str() != "b" {
			t.Errorf("%s: %d tools", label, len(tools))
		}
	}
	_, err := readTools(diag.NewSource("answer", `{"jsonrpc": "2.0", "error": {"message": "No session"}}`))
	if err == nil || !strings.Contains(err.Error(), "No session") {
		t.Errorf("a server's error gave %v", err)
	}
}
