package lsp

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"neuralis/internal/lint"
	"neuralis/internal/testenv"
	"neuralis/internal/vfs"
)

func TestEachSuggestionIsAQuickFix(t *testing.T) {
	sound := map[string]string{
		"package.json":      strings.Replace(manifest, `"runtime"`, `"team": [{"id": "a", "appearance": {"icon": "Rocket"}}], "runtime"`, 1),
		"tools/echo.json":   tool,
		"src/tools/echo.ts": handler, "src/routes/list.ts": "export const pattern = 'list';\nexport const feature = 'notes.read';\nexport function GET() { return {}; }\n",
		"skills/a/SKILL.md":               "---\nname: a\ndescription: Use it to take notes.\nrequiredFeatures: [notes.read]\n---\n[a](references/my%20guide.md#top), `references/other.md`\n",
		"skills/a/references/my guide.md": "", "skills/a/references/other.md": "",
		"workflows/w.json":     `{"title": "W", "defaultInstructionTemplate": "Say \"hi\" to {{TEAM}}", "inputs": {"TEAM": {}}}`,
		"testing.json":         `{"schema_version": 1, "scenarios": {"empty": {}}, "tests": [{"name": "a", "scenario": "empty", "tool": "echo", "input": {"text": "a"}}]}`,
		"cap/capability.json":  `{"slug": "orders", "name": "Orders"}`,
		"cap/constraints.json": `{"singleton": true}`,
		"cap/variables.json":   `[{"name": "order_id", "type": "string"}]`,
		"cap/tools.json":       `[{"name": "find_order", "description": "Finds it.", "kind": "python_sandboxed", "config": {"source_file": "tools/find.py"}}]`,
		"cap/tools/find.py":    "def handler(args):\n    return {}\n",
		"cap/prompt.md":        "Call {{TOOL:find_order}}.",
		"cap/logic.json":       `[{"kind": "tool_logic", "tool": "find_order"}]`,
	}
	e := startEditor(t, testenv.Dir(t, sound))
	for _, c := range [][3]string{
		{"package.json", `"Rocket"`, `"lucide-rockt"`},
		{"package.json", `"team"`, `"teem"`},
		{"tools/echo.json", `"embedded"`, `"embeddet"`},
		{"tools/echo.json", `"embedded"`, `"embe\u0064ed"`},
		{"tools/echo.json", `"requires"`, `"requirse"`},
		{"tools/echo.json", `["text"]`, `["txet"]`},
		{"tools/echo.json", `"string"`, `"strng"`},
		{"tools/echo.json", `notes.read`, `notes.raed`},
		{"src/routes/list.ts", `notes.read`, `note.read`},
		{"skills/a/SKILL.md", `notes.read`, `notes.reed`},
		{"skills/a/SKILL.md", `requiredFeatures`, `required_features`},
		{"skills/a/SKILL.md", `description`, `descriptiom`},
		{"skills/a/SKILL.md", `my%20guide`, `my%20giude`},
		{"skills/a/SKILL.md", `other.md`, `ohter.md`},
		{"workflows/w.json", `{{TEAM}}`, `{{TAEM}}`},
		{"workflows/w.json", `"title"`, `"titel"`},
		{"testing.json", `"scenario": "empty"`, `"scenario": "emty"`},
		{"testing.json", `"tool": "echo"`, `"tool": "ecoh"`},
		{"cap/constraints.json", `singleton`, `singelton`},
		{"cap/tools.json", `tools/find.py`, `tools/fnid.py`},
		{"cap/prompt.md", `find_order`, `find_orders`},
		{"cap/logic.json", `find_order`, `findorder`},
	} {
		name, broken := c[0], strings.Replace(sound[c[0]], c[1], c[2], 1)
		e.write(name, broken)
		results := map[string]string{}
		for _, action := range e.actions(name, "quickfix") {
			results[action.Title] = edited(broken, action.Edit.DocumentChanges[0].Edits...)
		}
		if broken == sound[name] || !slices.Contains(slices.Collect(maps.Values(results)), sound[name]) {
			t.Errorf("%s in %s gives %q for %+v", c[2], name, results, e.diagnostics(name))
		}
		e.close(name)
	}
}

func TestAMisnamedFileIsRenamed(t *testing.T) {
	e := startEditor(t, testenv.Dir(t, map[string]string{"capability.json": `{"slug": "orders", "name": "Orders"}`}))
	e.write("varaibles.json", "[]")
	if got := e.actions("varaibles.json"); len(got) != 1 || e.name(got[0].Edit.DocumentChanges[0].NewURI) != "variables.json" {
		t.Errorf("the actions are %+v", got)
	}
}

func TestFixAllDoesWhatCheckFixDoes(t *testing.T) {
	broken := strings.NewReplacer(`  "additionalProperties": false,`+"\n", "", `"read"}`, `"read",}`, "draft-07/schema#", "draft-04/schema#").Replace(tool)
	dir := notes(t)
	e := startEditor(t, dir)
	e.write("tools/echo.json", broken)
	actions := e.actions("tools/echo.json", "source.fixAll")
	testenv.Write(t, dir, map[string]string{"tools/echo.json": broken})
	_, changes, err := lint.Fix(t.Context(), vfs.New(nil), []string{dir}, lint.Options{})
	testenv.Must(t, err)
	if len(actions) != 1 || edited(broken, actions[0].Edit.DocumentChanges[0].Edits...) != changes[0].After {
		t.Errorf("fix-all is %+v, and --fix gives %s", actions, changes[0].After)
	}
	if fixes := e.actions("tools/echo.json", "quickfix"); len(fixes) < 2 {
		t.Errorf("the quick fixes are %+v", fixes)
	}
}
