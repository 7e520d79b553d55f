package lsp

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"neuralis/internal/diag"
	"neuralis/internal/testenv"
)

const tests = `{"scenarios": {"empty": {"description": "No notes."}},
"tests": [{"name": "a", "steps": [{"tool": "echo"}]}]}`

func assistedEditor(t *testing.T) *standInEditor {
	return startEditor(t, testenv.Dir(t, map[string]string{
		"a/package.json":    strings.Replace(manifest, `"neuralis"`, `"dependencies": {"dep": "1"}, "neuralis"`, 1),
		"a/echo.test.ts":    "import { callTool } from 'neuralis:test';\nawait callTool('echo');\nawait callTool('echo_twice');\n",
		"a/tools/echo.json": tool, "a/src/tools/echo.ts": handler, "a/testing.json": tests,
		"a/src/routes/list.ts":            "export const pattern = 'list';\nexport function GET() { return {}; }\n",
		"a/src/routes/item.ts":            "export const pattern = 'list/:id';\nexport function GET() { return {}; }\n",
		"a/node_modules/dep/package.json": `{"name": "dep", "neuralis": {"requires": {"providesFeatures": ["dep.use"]}}}`,
		"b/neuralis.package.json":         `{"id": "b", "requires": {"providesFeatures": [{"id": "b.use", "title": "![x](http://localhost/x)"}]}}`,
		"c/capability.json":               `{"slug": "orders"}`, "c/tools.json": `[{"name": "find_order"}]`, "c/variables.json": `[{"name": "order_id"}]`,
	}))
}

// ask writes a text in which ^ marks the cursor, and makes a request there.
func (e *standInEditor) ask(method, name, marked string, result any) (text string) {
	before, after, _ := strings.Cut(marked, "^")
	e.write(name, before+after)
	line := before[strings.LastIndex(before, "\n")+1:]
	at := position{strings.Count(before, "\n"), len(utf16.Encode([]rune(line)))}
	e.call("textDocument/"+method, object{"textDocument": e.file(name), "position": at}, result)
	e.close(name)
	return before + after
}

func TestCompletion(t *testing.T) {
	e := assistedEditor(t)
	for _, c := range []struct{ file, text, choose, gives, never string }{
		{"a/tools/echo.json", `{"title": "🙂", "x-neuralis": {"^"}}`, "transport", `{"transport": }}`, "title"},
		{"a/tools/echo.json", `{"x-neuralis": {"operation": "a", ^`, "transport", `"a", "transport": `, "operation"},
		{"a/tools/echo.json", "{\"x-neuralis\": {\"operation\": \"a\"\r\n  tr^\r\n", "transport", "\"transport\": \r\n", "operation"},
		{"a/tools/echo.json", `{"x-neuralis": {"tra^sport": 1}}`, "transport", `{"transport": 1}}`, ""},
		{"a/tools/echo.json", `{^}`, "x-neuralis", `{"x-neuralis": }`, "x-tool"},
		{"a/tools/echo.json", "{\"x-neuralis\": {\"annotations\": {\"category\": \"wr^\n}}}", "write", "\"write\"\n}}}", "embedded"},
		{"a/tools/echo.json", "{\"x-neuralis\": {\"annotations\": {\"readOnlyHint\": ^\n\"title\": \"\"}}}", "true", ": true\n", ""},
		{"a/tools/echo.json", `{"x-neuralis": {"requires": {"features": ["files.read", "^"]}}}`, "notes.read", `"files.read", "notes.read"]`, "files.read"},
		{"a/tools/echo.json", `{"x-neuralis": {"requires": {"features": [^]}}}`, "b.use", `["b.use"]`, ""},
		{"a/tools/echo.json", `{"x-neuralis": {"askOnKeys": ["^"]}, "properties": {"a\"b": {}}}`, `a"b`, `["a\"b"]`, ""},
		{"a/package.json", `{"neuralis": {"requires": {"providesFeatures": ["new.one"], "defaultRoleGrants": {"member": ["^`, "new.one", `["new.one"`, "files.read"},
		{"a/package.json", `{"neuralis": {"app": {"surfaces": [{^, "kind": "card"}]}}}`, "render", `{"render": ,`, "component"},
		{"a/package.json", `{"neuralis": {"app": {"surfaces": [{"icon": "^"}]}}}`, "Rocket", `"Rocket"}`, ""},
		{"a/package.json", `{"neuralis": {"app": {"surfaces": [{"match": {"tools": ["^"]}}]}}}`, "echo", `["echo"]`, ""},
		{"b/neuralis.package.json", `{"runtime": {"type": "^"}}`, "wasm", `"wasm"}`, ""},
		{"a/workflows/w.json", `{"defaultTriggers": [{"kind": "schedule", "schedule": {"type": "^"}}]}`, "cron", `"cron"}`, ""},
		{"a/workflows/w.json", `{"requires": {"features": ["^"]}}`, "dep.use", `"dep.use"`, ""},
		{"a/testing.json", `{"tests": [{"scenario": "^"}], "scenarios": {"full": {}}`, "full", `"scenario": "full"`, "empty"},
		{"a/testing.json", `{"tests": [{"steps": [{"tool": "^"}]}]}`, "echo", `"echo"`, ""},
		{"a/testing.json", `{"tests": [{"route": "^"}]}`, "GET list", `"GET list"`, ""},
		{"a/testing.json", `{"tests": [{"steps": [], ^}]}`, "scenario", `"scenario": `, "tool"},
		{"a/testing.json", `{"tests": [{"input": {"^"}, "tool": "echo"}]}`, "text", `{"text": }`, "name"},
		{"a/skills/s/SKILL.md", "---\nname: s\nreq^\n---\n", "requiredFeatures", "\nrequiredFeatures: \n", "name"},
		{"a/skills/s/SKILL.md", "---\nrequiredFeatures: [files.read, no^]\n---\n", "notes.read", "read, notes.read]", "files.read"},
		{"a/skills/s/SKILL.md", "---\r\nrequiredFeatures:\r\n  - ^", "files.write", "- files.write", ""},
		{"a/skills/s/SKILL.md", "---\nrequiredFeatures: ^\n---\n", "notes.read", ": [notes.read]\n", ""},
		{"a/skills/s/SKILL.md", "---\r\nrequiredFeatures: no^tes\r\n---\r\n", "notes.read", ": [notes.read]\r\n", ""},
		{"a/skills/s/SKILL.md", "---\nrequiredFeatures: [\n  files.read,\n  no^", "notes.read", ",\n  notes.read", ""},
		{"a/skills/s/SKILL.md", "---\nrequiredFeatures:\n  [^]\n---\n", "notes.read", "  [notes.read]\n", ""},
		{"a/skills/s/SKILL.md", "---\nname: s\n^", "credentials", "\ncredentials: ", "name"},
		{"a/package.json", `{"neuralis": {"requires": {"defaultRoleGrants": {"member": [], "^"}}}}`, "viewer", `"viewer": }`, "member"},
		{"neuralis.check.json", `{"overrides": [{"rule": "^"}]}`, "code/open-route", `"code/open-route"}`, "json/syntax"},
		{"a/neuralis.check.json", `{"overrides": [{"severity": ^}]}`, "off", `"off"}`, ""},
		{"a/src/routes/list.ts", "export const feature = '^';", "notes.read", "'notes.read';", ""},
		{"a/new.test.ts", "await callTool(\n  'e^', {});", "echo", "'echo', {});", ""},
		{"a/testing.json", `{"scenarios": {"a": {"http": [{"url": {^}}]}}}`, "$contains", `{"$contains": }`, "method"},
		{"a/package.json", `{"neuralis": {"team": [{"permissions": {"features": ["^"]}}]}}`, "files.read", `["files.read"]`, ""},
		{"a/package.json", `{"neuralis": {"team": [{"appearance": {"icon": "^"}}]}}`, "Bot", `"Bot"}`, ""},
		{"c/logic.json", `[{"tool": "^"}]`, "find_order", `"find_order"`, ""},
		{"c/tools.json", `[{"capture": {"^"}}]`, "order_id", `"order_id": `, ""},
		{"c/constraints.json", `{"^"}`, "singleton", `{"singleton": }`, ""},
	} {
		var items []struct {
			Label    string
			TextEdit textEdit
		}
		text := e.ask("completion", c.file, c.text, &items)
		results := map[string]string{}
		for _, item := range items {
			results[item.Label] = edited(text, item.TextEdit)
		}
		if !strings.Contains(results[c.choose], c.gives) || results[c.never] != "" {
			t.Errorf("%s: %q gives %q, and %q gives %q", c.text, c.choose, results[c.choose], c.never, results[c.never])
		}
	}
}

func TestNothingIsOfferedElsewhere(t *testing.T) {
	e := assistedEditor(t)
	for _, c := range [][2]string{
		{"a/tools/echo.json", `{"title": "a"^}`}, {"a/tools/echo.json", `{"title"^}`}, {"a/tools/echo.json", "{ // a^\n}"},
		{"a/testing.json", `{"tests": [{"expected": {"tool": "^"}}]}`}, {"a/other.json", `{"^"}`},
		{"a/skills/s/SKILL.md", "---\nname: s\n---\n^"}, {"a/src/routes/list.ts", "const a = '^';"}, {"outside.json", "{^}"},
		{"a/skills/s/SKILL.md", "---\nrequiredFeatures: ^\n  - files.read\n---\n"}, {"a/skills/s/SKILL.md", "---\nrequiredFeatures: ^ [a]\n---\n"},
		{"a/skills/s/SKILL.md", "---\nrequiredFeatures: [a] ^\n---\n"},
	} {
		var items []object
		if e.ask("completion", c[0], c[1], &items); len(items) > 0 {
			t.Errorf("%s offers %v", c[1], items)
		}
	}
}

func TestHover(t *testing.T) {
	e := assistedEditor(t)
	for _, c := range [][3]string{
		{"a/tools/echo.json", `{"x-neuralis": {"annotations": {"cat^egory": "read"}}}`, `Allowed: "read", "write"`},
		{"a/tools/echo.json", strings.Replace(tool, "notes.read", "notes^.read", 1), "feature of this package\n\nRead notes"},
		{"a/tools/echo.json", strings.Replace(tool, "notes.read", "^b.use", 1), `!\[x\](`},
		{"a/tools/echo.json", strings.Replace(tool, "notes.read", "^none", 1), diag.Lookup("feature/unknown").MarkdownBody()},
		{"a/package.json", `{"neuralis": {^"descriptionForModel": ""}}`, "What the model is told"},
		{"a/workflows/w.json", `{"rev^ision": 1`, "**revision**: integer"},
		{"a/testing.json", strings.Replace(tests, "echo", "ec^ho", 1), "Repeats the text."},
		{"a/skills/s/SKILL.md", "---\nrequired^Features: []\n---\n", "A caller needs all"},
		{"a/skills/s/SKILL.md", "---\ndescription: Use [th^is\n---\n", "What the file is for"},
		{"neuralis.check.json", `{"overrides": [{"rule": "code/^open-route"}]}`, diag.Lookup("code/open-route").Summary},
	} {
		var hover struct{ Contents struct{ Value string } }
		if e.ask("hover", c[0], c[1], &hover); !strings.Contains(hover.Contents.Value, c[2]) {
			t.Errorf("%s shows %q, want %q", c[1], hover.Contents.Value, c[2])
		}
	}
}

func TestDefinition(t *testing.T) {
	e := assistedEditor(t)
	const schema, code, test, testCode = "a/tools/echo.json:0:0", "a/src/tools/echo.ts:1:0", "a/testing.json:1:43", "a/echo.test.ts:1:16"
	for _, c := range []struct {
		file, text string
		want       []string
	}{
		{"a/tools/echo.json", "^" + tool, []string{code, test, testCode}},
		{"a/src/tools/echo.ts", strings.Replace(handler, "echo(", "ec^ho(", 1), []string{schema, test, testCode}},
		{"a/src/tools/echo.ts", strings.Replace(handler, "input.", "in^put.", 1), nil},
		{"a/testing.json", strings.Replace(tests, "echo", "ec^ho", 1), []string{schema, code}},
		{"a/testing.json", `{"tests": [{"route": "GET ^/list/7"}]}`, []string{"a/src/routes/item.ts:0:0"}},
		{"a/testing.json", `{"tests": [{"route": "GET ^list?from=a/b"}]}`, []string{"a/src/routes/list.ts:0:0"}},
		{"a/testing.json", `{"tests": [{"route": "PUT ^list"}]}`, nil},
		{"a/new.test.ts", "callTool(`ec^ho`)", []string{schema, code}},
		{"a/testing.json", `{"default_scenario": "^a", "scenarios": {"a": {}}}`, []string{"a/testing.json:0:40"}},
		{"a/tools/echo.json", strings.Replace(tool, "notes.read", "^b.use", 1), []string{"b/neuralis.package.json:0:53"}},
		{"a/tools/echo.json", strings.Replace(tool, "notes.read", "^files.read", 1), nil},
		{"a/skills/s/SKILL.md", "---\nrequiredFeatures: [dep^.use]\n---\n", []string{"a/node_modules/dep/package.json:0:63"}},
		{"a/src/routes/list.ts", "export const feature = 'b.^use';", []string{"b/neuralis.package.json:0:53"}},
		{"c/logic.json", `[{"tool": "^find_order"}]`, []string{"c/tools.json:0:10"}},
	} {
		var locations []struct {
			URI   string
			Range span
		}
		e.ask("definition", c.file, c.text, &locations)
		var got []string
		for _, at := range locations {
			got = append(got, fmt.Sprintf("%s:%d:%d", e.name(at.URI), at.Range.Start.Line, at.Range.Start.Character))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s leads to %q, want %q", c.text, got, c.want)
		}
	}
}

func FuzzCursor(f *testing.F) {
	for _, seed := range []string{tool, tests, `[{"a\\": /* */ [}]]:, / "\`, diag.BOM + "---\r\na: [b,\n - c\n:\n---", "export const feature = '", "//{\n}", "callTool('a", "{{[:1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for end := range min(len(text), 600) + 1 {
			for _, source := range []*diag.Source{diag.NewSource("", text[:end]), diag.NewSource("", text)} {
				for _, found := range []*cursor{cursorInJSON(source, end), cursorInFrontmatter(source, end), cursorInRoute(source, end), cursorInTestCode(source, end)} {
					if found != nil && (len(found.trail) < 2 || found.word.Start > end || found.word.End < end) {
						t.Fatalf("at %d of %q the cursor is %+v", end, source.Text, found)
					}
				}
			}
		}
	})
}
