package scaffold

import (
	"strings"
	"testing"

	"neuralis/internal/diag"
	"neuralis/internal/kernel"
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
		"escapes": {`{"properties": {"a": {"pattern": "^a\\:\\.\\_$"}}}`, `{"a": "a:._"}`, `{"a": "a:x_"}`, "backslashes"},
		"legacy":  {`{"x-tool": {}, "x-neuralis": 1, "additionalProperties": true}`, `{}`, `{"a": 1}`, `dropped "x-tool"`},
	} {
		t.Run(name, func(t *testing.T) {
			from := diag.NewSource("tool.json", `{"name": "other", "inputSchema": `+c.schema+`}`)
			changes, err := Add(t.Context(), dir, Part{Kind: "tool", Name: name, From: from, SchemaOnly: true})
			if notes := strings.Join(changes.Notes, "\n"); err != nil || !strings.Contains(notes, c.note) {
				t.Fatalf("error %v, notes:\n%s", err, notes)
			}
			pkg, err := kernel.Load(dir, kernel.Declared)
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
