package trial

import (
	"slices"
	"strings"
	"testing"

	"neuralis/internal/capability"
	"neuralis/internal/testenv"
	"neuralis/internal/vfs"
)

const tools = `[{"kind": "manual", "name": "get", "config": {"url": "https://h.test"}, "capture": {"n": "$.data.rows[1].n"}},
	{"kind": "knowledge", "name": "faq"}, {"kind": "knowledge", "name": "terms"},
	{"kind": "python_sandboxed", "name": "check", "code": "x", "output_schema": {
		"required": ["unlisted"],
		"definitions": {"node": {"properties": {"next": {"$ref": "#/definitions/node"}, "all": {"items": {"$ref": "#/definitions/node"}}}}},
		"allOf": [{"required": ["more"], "properties": {"more": {"type": "boolean"}}}],
		"properties": {
			"tree": {"$ref": "#/definitions/node"},
			"case": {"type": "string", "pattern": "^(AE|SAE)-\\d{4,}(-[^a-z])?$"}, "hash": {"type": "string", "pattern": "^[0-9a-f]+$", "minLength": 40},
			"level": {"enum": ["low", "high"]},
			"code": {"type": "string", "minLength": 30}, "short": {"type": ["null", "string"], "maxLength": 2},
			"big": {"type": "integer", "exclusiveMinimum": 10, "multipleOf": 5}, "share": {"type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 1},
			"pair": {"type": "array", "minItems": 2, "items": {"oneOf": [{"type": "integer"}, {"type": "string"}]}}}}}]`

func TestGeneratedMocksFitTheContractsAndChangeNothingElse(t *testing.T) {
	const manifest = `{"slug": "a", "name": "A", "egress_domains": ["h.test"], "variables": [{"name": "n", "type": "integer"}]`
	for name, test := range map[string]struct{ file, text, kept string }{
		"no section": {"prompt.md", "", ""},
		"inline":     {"capability.json", manifest + `, "testing": {"x": 1.0}}`, `"x": 1.0`},
		"null":       {"testing.json", `{"tools": null}`, ""},
		"some":       {"testing.json", `{"tools": {"faq": {"variants": null}, "terms": {}}}`, ""},
		"arrays":     {"testing.json", `{"tools": [{"name": "get", "variants": []}]}`, ""},
		"CRLF, tabs": {"testing.json", "{\r\n\t\"tools\": {}\r\n}\r\n", "\r\n\t\t\"get\": {\r\n"},
		"expected":   {"testing.json", `{"default_scenario": "s", "scenarios": {"s": {"tool_variants": {"get": "found"}}}}`, `"variants":{"found"`},
	} {
		t.Run(name, func(t *testing.T) {
			dir := testenv.Dir(t, map[string]string{"capability.json": manifest + "}", "tools.json": tools})
			testenv.Write(t, dir, map[string]string{test.file: test.text})
			names, err := GenerateMocks(capability.Load(vfs.Disk, dir, capability.Tenant, nil))
			if err != nil || !slices.Equal(names, []string{"get", "faq", "terms", "check"}) {
				t.Fatalf("it generates %q, %v", names, err)
			}
			workspace, text := capability.Load(vfs.Disk, dir, capability.Tenant, nil), testenv.Read(t, dir, test.file)
			for _, finding := range workspace.Findings {
				t.Error(finding.Message)
			}
			if !strings.Contains(text, test.kept) {
				t.Errorf("the file lacks %q:\n%s", test.kept, text)
			}
			if names, err := GenerateMocks(workspace); names != nil || err != nil {
				t.Errorf("a second run generates %q, %v", names, err)
			}
		})
	}
}

func TestABrokenFileIsLeftAlone(t *testing.T) {
	dir := testenv.Dir(t, map[string]string{"capability.json": `{"slug": "a", "name": "A", "tools": [{"kind": "knowledge", "name": "k"}]}`, "testing.json": `{"tools": `})
	if names, err := GenerateMocks(capability.Load(vfs.Disk, dir, capability.Tenant, nil)); names != nil || err != nil || testenv.Read(t, dir, "testing.json") != `{"tools": ` {
		t.Errorf("it generates %q, %v", names, err)
	}
}
