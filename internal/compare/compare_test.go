package compare

import (
	"slices"
	"strings"
	"testing"

	"neuralis/internal/diag"
	"neuralis/internal/project"
	"neuralis/internal/testenv"
	"neuralis/internal/vfs"
)

type files = map[string]string

func manifest(version, members string) string {
	return `{"name": "demo", "version": "` + version + `", "neuralis": {` + members + `}}`
}

func route(pattern string) string {
	return "export const pattern = '" + pattern + "';\nexport const GET = () => ({ status: 200 });"
}

func TestPackages(t *testing.T) {
	tool, wasm := textTool[0].Text, manifest("1.0.0", `"runtime": {"type": "wasm"}`)
	skill := func(more string) string { return "---\nname: a\ndescription: d\n" + more + "---\n" }
	for name, c := range map[string]struct {
		before, after files
		want          []string
	}{
		"a new major":           {files{"tools/echo.json": tool}, files{"package.json": manifest("2.0.0-rc.1", "")}, []string{"note breaking/tool-removed"}},
		"a lower version":       {files{"tools/echo.json": tool}, files{"package.json": manifest("0.9.0", "")}, []string{"error breaking/tool-removed"}},
		"a new minor below 1.0": {files{"package.json": manifest("0.9.0", ""), "tools/echo.json": tool}, files{"package.json": manifest("0.10.0", "")}, []string{"note breaking/tool-removed"}},
		"a new patch below 1.0": {files{"package.json": manifest("0.9.0", ""), "tools/echo.json": tool}, files{"package.json": manifest("0.9.1", "")}, []string{"error breaking/tool-removed"}},
		"reach in a new major":  {nil, files{"package.json": manifest("2.0.0", `"runtime": {"type": "node"}`)}, []string{"warning reach/tier"}},
		"an override": {
			files{"tools/echo.json": tool},
			files{"neuralis.check.json": `{"overrides": [{"rule": "breaking/tool-removed", "severity": "off", "reason": "Unused."}]}`}, nil,
		},
		"a broken old tool":     {files{"tools/echo.json": "{"}, files{"tools/echo.json": tool}, []string{"note breaking/unsure"}},
		"a broken new tool":     {files{"tools/echo.json": tool}, files{"tools/echo.json": "{"}, nil},
		"a broken old manifest": {files{"package.json": `{"neuralis": {`}, nil, []string{"note breaking/unsure"}},
		"a broken new route":    {files{"src/routes/a.ts": route("a")}, files{"src/routes/a.ts": "export const"}, []string{"note breaking/unsure"}},
		"a new write tool":      {nil, files{"tools/echo.json": strings.Replace(tool, `"read"`, `"write"`, 1)}, nil},
		"a new admin tool":      {nil, files{"tools/echo.json": strings.Replace(tool, `"read"`, `"admin"`, 1)}, []string{"warning reach/category"}},
		"a wider route":         {files{"src/routes/a.ts": route("a/b")}, files{"src/routes/z.ts": route("a/:name")}, nil},
		"a narrower route":      {files{"src/routes/a.ts": route("a/*")}, files{"src/routes/a.ts": route("a/:name")}, []string{"error breaking/route-removed"}},
		"routes without source": {
			files{"package.json": wasm, "dist/routes.json": `[{"pattern": "a", "methods": ["GET", "PUT"], "file": "src/routes/a.ts"}]`},
			files{"package.json": wasm, "src/routes/a.ts": route("a")}, []string{"error breaking/method-removed"},
		},
		"a skill's gate and credential": {
			files{"skills/a/SKILL.md": skill("requiredFeatures: [files.read]\n")},
			files{"skills/a/SKILL.md": skill("credentials: [KEY]\n")}, []string{"warning reach/gate-removed", "warning reach/credential"},
		},
		"the package's gate":                 {nil, files{"package.json": manifest("1.0.0", `"requires": {"accessFeature": "demo.use"}`)}, []string{"error breaking/feature-required"}},
		"another id":                         {nil, files{"package.json": manifest("1.0.0", `"id": "other"`)}, []string{"error breaking/package-removed"}},
		"another npm name under the same id": {nil, files{"package.json": `{"name": "other", "version": "1.0.0", "neuralis": {"id": "demo"}}`}, nil},
		"a mention in a skill's file, and none in docs": {
			files{"tools/note_add.json": tool},
			files{"skills/a/SKILL.md": skill("") + "Try note_add_all.", "skills/a/references/x.md": "Try **note_add**.", "docs/changes.md": skill("") + "note_add is gone."},
			[]string{"error breaking/tool-removed", "warning breaking/still-named"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			open := func(tree files) *project.Package {
				dir := testenv.Dir(t, files{"package.json": manifest("1.0.0", "")})
				testenv.Write(t, dir, tree)
				pkg, err := project.Load(t.Context(), vfs.New(nil), dir, project.Options{})
				if err != nil {
					t.Fatal(err)
				}
				return pkg
			}
			var got []string
			for _, finding := range Packages(open(c.before).Package, open(c.after)) {
				got = append(got, finding.Severity.String()+" "+finding.Rule.ID)
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestMentions(t *testing.T) {
	for text, want := range map[string]bool{
		"まずnote_addを呼びます。": true, "先调用note_add，再回答": true, "note_add를 호출": true, "「search」を使う": true, "Use “search”.": true,
		"Try _note_add_.": true, "Try *note_add*.": true, `Try note\_add.`: true, "`名前`": true,
		"note_add_allを呼ぶ": false, "énote_add": false, "これはsearchです": false, "名前 とは": false, "my_note_add_": false,
	} {
		c := &comparison{removed: removals{}}
		for _, name := range []string{"note_add", "search", "名前"} {
			c.removed.add("tool", name, "")
		}
		c.findIn("the skill", []passage{{text, func(int, int) diag.Place { return diag.InFile("SKILL.md") }}}, nil)
		if got := len(c.findings) == 1; got != want {
			t.Errorf("%q gives %d findings", text, len(c.findings))
		}
	}
}
