package kernel

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/testenv"
	"neuralis/internal/vfs"
)

func TestIdentity(t *testing.T) {
	for _, c := range []struct {
		folder, npm, flat string
		trust             Trust
		want              string
	}{
		{"a", `{"name": "npm", "version": "1", "neuralis": {"id": "own", "name": "Own", "version": "2"}}`, "", Declared, "own Own 2 untrusted"},
		{"a", `{"name": "npm", "version": "1", "neuralis": {"id": "own", "name": "Own"}}`, "", FirstParty, "npm npm 1 first-party"},
		{"a", `{"name": "npm", "neuralis": {"id": "", "access": {"trust": "trusted"}}}`, "", Declared, "npm npm  trusted"},
		{"a", `{"name": "npm"}`, `{"id": "flat", "version": "3"}`, Declared, "npm npm 3 untrusted"},
		{"a", `{"neuralis": {}}`, `{"id": "flat"}`, Declared, "flat flat  untrusted"},
		{"My Skill (2)", "", "", Declared, "my-skill-2 my-skill-2  untrusted"},
		{".claude", "", "", Declared, "claude claude  untrusted"},
		{"_packages/My Skill", "", "", Declared, "My Skill My Skill  untrusted refused"},
		{"Templates", "", "", Declared, "templates templates  untrusted refused"},
		{"c#", `{"name": "a", "neuralis": {}}`, "", Trusted, "a a  trusted refused"},
		{`a\b`, `{"name": "a", "neuralis": {}}`, "", Declared, "a a  untrusted refused"},
		{"a\tb", `{"name": "a", "neuralis": {}}`, "", Declared, "a a  untrusted refused"},
		{"a\x7f", `{"name": "a", "neuralis": {}}`, "", Declared, "a a  untrusted refused"},
		{"why?", `{"name": "a", "neuralis": {}}`, "", Declared, "a a  untrusted refused"},
		{strings.Repeat("é", 42) + "abcd", `{"name": "a", "neuralis": {}}`, "", Declared, "a a  untrusted refused"},
		{strings.Repeat("é", 42) + "abc", `{"name": "a", "neuralis": {}}`, "", Declared, "a a  untrusted"},
		{"c#", `{"name": "a", "neuralis": {}}`, "", FirstParty, "a a  first-party"},
		{"c#/a", `{"name": "a", "neuralis": {}}`, "", Declared, "a a  untrusted"},
	} {
		dir := filepath.Join(t.TempDir(), c.folder)
		for name, text := range map[string]string{skillFile: "Hello.", NPMManifest: c.npm, FlatManifest: c.flat} {
			if text != "" {
				testenv.Write(t, dir, map[string]string{name: text})
			}
		}
		pkg := loadDir(t, dir, c.trust)
		got := strings.Join([]string{pkg.ID, pkg.Name, pkg.Version, pkg.Trust.String()}, " ")
		if pkg.Findings.HasErrors() {
			got += " refused"
		}
		if got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestFind(t *testing.T) {
	root := testenv.Dir(t, map[string]string{
		"own/package.json": `{"neuralis": {}}`, "own/skills/x/SKILL.md": "", "own/src/commands/a.ts": "", "own/examples/inner/neuralis.package.json": "{}",
		"own/_packages/drop/SKILL.md": "", "own/web/package.json": "{}",
		"bare/skills/x/SKILL.md": "", "bare/skills/x/scripts/a.sh": "",
		"repo/.git/HEAD": "", "repo/package.json": "{}", "repo/plugins/p/agents/a.md": "",
		"home/.claude/settings.json": "", "home/work/a.txt": "",
		"code/AGENTS.md": "", "code/mine/.git/HEAD": "", "own/vendored/.git/HEAD": "",
	})
	t.Setenv("HOME", filepath.Join(root, "home"))
	for start, want := range map[string]string{
		"own": "own", "own/skills/x": "own", "own/src": "own", "own/web": "own", "own/examples/inner": "own/examples/inner", "own/_packages/drop": "own/_packages/drop",
		"bare/skills/x/scripts": "bare", "repo/plugins/p/agents": "repo/plugins/p", "repo/plugins": "repo", "home/work": "",
		"code/mine": "", "own/vendored": "own",
	} {
		if got, found := Find(vfs.Disk, filepath.Join(root, start)); found != (want != "") || found && got != filepath.Join(root, want) {
			t.Errorf("%s: got %q", start, got)
		}
	}
}

func TestEveryFeatureReferenceIsGathered(t *testing.T) {
	files := definition(FirstParty, `"requires": {"providesFeatures": ["grant"], "accessFeature": "access", "defaultRoleGrants": {"member": ["grant"]}},
		"commands": [{"requires": {"features": ["command"]}}], "events": [{"requires": {"features": ["event"]}}], "team": [{"permissions": {"features": ["team"]}}],
		"app": {"surfaces": [{"kind": "dock", "requires": {"features": ["surface"]}}]}`).files
	files["tools/echo.json"] = toolText("", `"requires": {"features": ["tool"], "escalations": ["escalation"]},`)
	files["workflows/a.json"] = `{"requires": {"features": ["workflow"]}}`
	files["rules/a.md"] = "---\nid: a\nrequiredFeatures:\n- markdown\n---"
	files["rules/dropped.md"] = "---\nrequiredFeatures: [dropped]\n---"
	uses := load(t, files, FirstParty).FeatureUses
	for _, use := range uses {
		if !strings.Contains(use.By, use.ID) || strings.Trim(use.Place.Text(), `"`) != use.ID {
			t.Errorf("got %+v", use)
		}
	}
	if len(uses) != 10 {
		t.Errorf("got %d uses", len(uses))
	}
}

func TestOpenBagsRefuseReservedKeys(t *testing.T) {
	tool := load(t, toolWith(`"properties": {"bag": {"$ref": "#/definitions/bag"}, "own": {"additionalProperties": true, "propertyNames": true}, "plain": {}},
		"definitions": {"bag": {"additionalProperties": true}},`, "").files, Declared).Tool("echo")
	for arguments, want := range map[string]string{
		`{"bag": {"constructors": 1, "_a": 2}, "own": {"$a": 1}, "plain": {"__a": 1}}`: "<nil>",
		`{"bag": {"__proto__": 1}}`: `the input must not use "__proto__" as a key`,
		`{"bag": {"prototype": 1}}`: `the input must not use "prototype" as a key`,
		`{"bag": {"$ref": 1}}`:      `the input must not use "$ref" as a key`,
		`{"bags": {}}`:              `"bags" is not a known property`,
		`[]`:                        `the input must be an object, not an array`,
	} {
		if got := fmt.Sprint(tool.CheckArguments([]byte(arguments))); got != want {
			t.Errorf("%s: got %s", arguments, got)
		}
	}
	if tool.Document.Get("definitions", "bag", "propertyNames") != nil {
		t.Error("the document as written is changed")
	}
}

func TestFixesLeaveNothingToReport(t *testing.T) {
	files := definition(Declared, `"credentials": [{"isSecret": true, "id": "A", "label": "A", "envVar": "A"}], "team": [{"appearance": {"icon": "chart line"}}]`).files
	files["tools/a.json"] = strings.Replace(toolText("", ""), `"title": "echo", `, "", 1)
	files["tools/b.json"] = strings.Replace(toolText("", ""), `"$schema"`, `"$comment"`, 1)
	files["tools/c.json"] = strings.Replace(toolText("", ""), `-07`, `-04`, 1)
	pkg, edits, overlay := load(t, files, Declared), map[*diag.Source][]diag.Edit{}, vfs.Overlay{}
	for _, finding := range pkg.Findings {
		edits[finding.Place.Source] = append(edits[finding.Place.Source], finding.Fix...)
	}
	for source, list := range edits {
		overlay[source.Path] = document.Apply(source.Text, list...)
	}
	fixed, err := Load(t.Context(), vfs.New(overlay), pkg.Dir, Declared)
	if err != nil || len(pkg.Findings) != 6 || len(fixed.Findings) != 0 {
		t.Errorf("%d findings before; after: %+v, %v", len(pkg.Findings), fixed.Findings, err)
	}
}

func TestNoFixChangesWhatASchemaAdmits(t *testing.T) {
	text := toolText(`"properties": {"pair": {"prefixItems": [{}, {}], "items": false}},`, "")
	for _, changed := range []string{strings.Replace(text, "draft-07", "draft/2020-12", 1), strings.Replace(text, "$schema", "$comment", 1)} {
		findings := load(t, map[string]string{NPMManifest: "{}", "tools/a.json": changed}, Declared).Findings
		if len(findings) != 1 || findings[0].Fix != nil || !strings.Contains(findings[0].Hint, "prefixItems") {
			t.Errorf("got %+v", findings)
		}
	}
}

func TestAMisspeltGrantIsToldItsFeature(t *testing.T) {
	findings := load(t, definition(Declared, `"requires": {"providesFeatures": ["demo.read"], "defaultRoleGrants": {"member": ["demo.raed"]}}`).files, Declared).Findings
	if len(findings) != 1 || !strings.HasPrefix(findings[0].Hint, `did you mean "demo.read"?`) {
		t.Errorf("got %+v", findings)
	}
}

func TestADeclaredTierIsToldWhatUntrustedCosts(t *testing.T) {
	widget := func(name string) string {
		return "\n" + `{"kind": "widget", "id": "` + name + `", "type": "` + name + `", "component": {"renderer": "direct", "import": "a/app/A"}}`
	}
	for members, want := range map[string]string{
		`"name": "A"`:                 "nothing more in the manifest would fail",
		`"runtime": {"type": "wasm"}`: "this would fail: any call to the network or to another package",
		`"runtime": {"type": "node"}`: "loads without its code (line 1)",
		`"app": {"module": {"entry": "dist/app/host.js"}, "surfaces": [` + widget("a") + "," + widget("b") + `]}`: "(lines 2, 3)",
	} {
		pkg := load(t, map[string]string{"package.json": `{"name": "a", "neuralis": {"access": {"trust": "first-party"}, ` + members + `}}`}, Declared)
		if !slices.ContainsFunc(pkg.Findings, func(f diag.Finding) bool {
			return f.Rule == ruleManifestDeclaredTrust && strings.HasSuffix(f.Message, want)
		}) {
			t.Errorf("%s: no note ends in %q: %v", members, want, pkg.Findings)
		}
	}
}

func TestLinks(t *testing.T) {
	root := testenv.Dir(t, map[string]string{
		"outside/SKILL.md": "Outside.", "outside/tool.json": toolText("", ""),
		"demo/skills/a/SKILL.md": "A.", "demo/shared/notes.txt": "", "demo/shared/tool.json": toolText("", ""), "demo/tools/.keep": "", "demo/docs/.keep": "",
	})
	for link, target := range map[string]string{
		"tools/inside.json": "../shared/tool.json", "tools/outside.json": "../../outside/tool.json", "tools/loop.json": "loop.json",
		"skills/out": "../../outside", "skills/a/references": "../../shared", "skills/a/up": "..", "skills/a/gone.txt": "nothing",
		"shared/back": "../skills/a", "docs/gone.md": "nothing.md",
		"skills/lost": "nothing", "agents": "agents", "unrelated": "../outside", "stale": "nothing",
	} {
		if err := os.Symlink(target, filepath.Join(root, "demo", link)); err != nil {
			testenv.Skip(t, err)
		}
	}
	pkg := loadDir(t, filepath.Join(root, "demo"), Declared)
	var got []string
	for _, finding := range diag.Merge(pkg.Findings) {
		got = append(got, fmt.Sprint(filepath.Base(finding.Place.Path()), " ", finding.Severity, " ", finding.Rule.ID))
	}
	want := []string{
		"agents warning file/unreadable", "gone.md warning file/unreadable", "gone.txt warning file/unreadable", "gone.txt warning file/unreadable",
		"lost warning file/unreadable", "out warning file/outside-package",
		"loop.json error file/unreadable", "outside.json error file/outside-package",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if files := pkg.Skills[len(pkg.Skills)-1].Files; !slices.Equal(files, []string{skillFile, "references/notes.txt", "references/tool.json"}) {
		t.Errorf("got the bundle %q", files)
	}
	if pkg.Tool("inside").Document == nil || pkg.Tool("outside").Document != nil {
		t.Error("only the link within the package should be read")
	}
}

func TestLinksThatMultiplyEndAtTheLimit(t *testing.T) {
	files := map[string]string{skillFile: ""}
	for i := range 500 {
		files[fmt.Sprint("f20/", i)] = ""
	}
	dir := testenv.Dir(t, files)
	for i := range 40 {
		testenv.Write(t, dir, map[string]string{fmt.Sprint("f", i/2, "/.keep"): ""})
		if err := os.Symlink(fmt.Sprint("../f", i/2+1), filepath.Join(dir, fmt.Sprint("f", i/2, "/", i))); err != nil {
			testenv.Skip(t, err)
		}
	}
	if findings := loadDir(t, dir, Declared).Findings; len(findings) != 1 || findings[0].Rule != ruleFileTangledLinks {
		t.Errorf("got %+v", findings)
	}
}

func manyTools(t testing.TB, count int) string {
	files := definition(Declared, "").files
	for i := range count {
		files[fmt.Sprintf("tools/tool_%d.json", i)] = toolText(`"required": ["id"], "properties": {
			"id": {"type": "string", "pattern": "^[a-z0-9_-]+$", "description": "The note's id."},
			"order": {"enum": ["new", "old"]}, "limit": {"type": "integer", "minimum": 1, "maximum": 100},
			"tags": {"type": "array", "items": {"type": "string"}}, "meta": {"type": "object", "additionalProperties": true}},`, "")
	}
	return testenv.Dir(t, files)
}

func TestAllocationsGrowLinearly(t *testing.T) {
	cost := func(count int) float64 {
		dir := manyTools(t, count)
		return testing.AllocsPerRun(1, func() { loadDir(t, dir, Declared) })
	}
	if few, many := cost(100), cost(1000); many > 12*few {
		t.Errorf("100 tools take %v allocations, and 1,000 take %v", few, many)
	}
}

func BenchmarkLoad(b *testing.B) {
	for _, count := range []int{100, 1000} {
		b.Run(fmt.Sprint(count, "-tools"), func(b *testing.B) {
			dir := manyTools(b, count)
			b.ReportAllocs()
			for b.Loop() {
				loadDir(b, dir, Declared)
			}
		})
	}
}
