package capability

import (
	"fmt"
	"maps"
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

type files = map[string]string

func load(t *testing.T, scope Scope, more files) *Workspace {
	t.Helper()
	all := files{ManifestFile: `{"slug": "demo", "name": "Demo"}`}
	maps.Copy(all, more)
	return Load(vfs.Disk, testenv.Dir(t, all), scope, nil)
}

// shown words each finding as "rule file:line text at its place".
func shown(findings diag.List) []string {
	var lines []string
	for _, f := range diag.Merge(findings) {
		start, _ := f.Place.Range()
		lines = append(lines, fmt.Sprintf("%s %s:%d %s", strings.TrimPrefix(f.Rule.ID, "capability/"), filepath.Base(f.Place.Path()), start.Line, diag.Shorten(f.Place.Text(), 24)))
	}
	return lines
}

func expect(t *testing.T, workspace *Workspace, want ...string) {
	t.Helper()
	if got := shown(workspace.Findings); !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

const pythonTools = `[{"kind": "python_sandboxed", "name": "check", "config": {"source_file": %q, "timeout": 1.50}}]`

func TestASectionFileWinsOverAnInlineSection(t *testing.T) {
	workspace := load(t, Tenant, files{
		ManifestFile: `{"slug": "demo", "x-note": 1.0, "name": "Demo", "tools": [{"kind": "broken"}], "variables": [{"name": "inline"}],
			"prompt": {"token": "MINE", "fragment": "{{TOOL:broken}}"}}`,
		"tools.json":     fmt.Sprintf(pythonTools, "tools/check.py"),
		"tools/check.py": "def handler(args): pass\n",
		"prompt.md":      "From the file.",
	})
	expect(t, workspace)
	want := `{"slug":"demo","x-note":1.0,"name":"Demo",` +
		`"tools":[{"kind":"python_sandboxed","name":"check","config":{"timeout":1.50,"code":"def handler(args): pass\n"}}],` +
		`"variables":[{"name":"inline"}],"prompt":{"token":"MINE","fragment":"From the file."}}`
	if got := document.Compact(workspace.Manifest.Value); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestBOMAndCRLFReadLikeACleanFile(t *testing.T) {
	clean := files{"tools.json": fmt.Sprintf(pythonTools, "check.py") + "\n", "tools/check.py": "def handler(args):\n  pass\n", "prompt.md": "é\n\nUse {{TOOL:nope}}\n"}
	windows := files{}
	for name, text := range clean {
		windows[name] = diag.BOM + strings.ReplaceAll(text, "\n", "\r\n")
	}
	a, b := load(t, Tenant, clean), load(t, Tenant, windows)
	expect(t, a, "unknown-tool prompt.md:3 {{TOOL:nope}}")
	expect(t, b, "unknown-tool prompt.md:3 {{TOOL:nope}}")
	if !document.Equal(a.Manifest.Value, b.Manifest.Value) {
		t.Error("the manifests differ")
	}
}

func TestNothingIsInlinedFromOutside(t *testing.T) {
	outside := filepath.Join(testenv.Dir(t, files{"private.py": "PRIVATE"}), "private.py")
	for _, name := range []string{outside, "../private.py", "tools/../../private.py", `..\private.py`, "tools/link.py", "tools/folder/private.py", "tools/notes.txt", "tools/none.py", ""} {
		dir := testenv.Dir(t, files{ManifestFile: `{"slug": "demo", "name": "Demo"}`, "tools.json": fmt.Sprintf(pythonTools, name), "tools/notes.txt": "PRIVATE"})
		for link, target := range (files{"tools/link.py": outside, "tools/folder": filepath.Dir(outside), "prompt.md": outside}) {
			if err := os.Symlink(target, filepath.Join(dir, link)); err != nil {
				testenv.Skip(t, err)
			}
		}
		workspace := Load(vfs.Disk, dir, Tenant, nil)
		if got := shown(workspace.Findings); len(got) != 2 || got[0] != "source-file prompt.md:1 " || !strings.HasPrefix(got[1], "source-file tools.json:1") {
			t.Errorf("%q gives %q", name, got)
		}
		if strings.Contains(document.Compact(workspace.Manifest.Value), "PRIVATE") {
			t.Errorf("%q is inlined", name)
		}
	}
}

func TestABrokenSectionIsOneFinding(t *testing.T) {
	uses := files{
		"logic.json": `[{"kind": "tool_logic", "tool": "a", "available_when": "v", "capture": {"v": "$.data"}}]`,
		"prompt.md":  "{{TOOL:a}} {{capability_config.k}}",
		"tools.json": `[{`, "variables.json": `{}`, "config-schema.json": `[]`,
	}
	expect(t, load(t, Tenant, uses), "shape config-schema.json:1 []", "json/syntax tools.json:1 ", "shape variables.json:1 {}")
}

func TestInitGivesAValidWorkspaceAndOverwritesNothing(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	if _, err := Init(dir, Metadata{Slug: "order-status", Name: `The "best"`}); err != nil {
		t.Fatal(err)
	}
	if _, err := Init(dir, Metadata{Slug: "other"}); err == nil {
		t.Error("a second init succeeds")
	}
	workspace := Load(vfs.Disk, dir, Tenant, nil)
	expect(t, workspace)
	if got := workspace.Manifest.Token(); got != "ORDER_STATUS" {
		t.Errorf("the token is %q", got)
	}
}

func TestUnsavedFilesReachAWorkspace(t *testing.T) {
	dir := testenv.Dir(t, files{ManifestFile: `{"slug": "saved", "name": "Demo"}`})
	workspace := Load(vfs.New(vfs.Overlay{
		filepath.Join(dir, ManifestFile):      `{"slug": "unsaved", "name": "Demo"}`,
		filepath.Join(dir, "tools.json"):      `[{"kind": "` + Python + `", "name": "sum", "config": {"source_file": "sum.py"}}]`,
		filepath.Join(dir, "tools", "sum.py"): "def handler(args): pass",
	}), dir, Tenant, nil)
	tool, _ := workspace.Manifest.Tool("sum")
	if slug, code := workspace.Manifest.Slug(), tool.Code().Str(); slug != "unsaved" || code != "def handler(args): pass" || workspace.Findings.HasErrors() {
		t.Errorf("slug %q, code %q, findings %q", slug, code, shown(workspace.Findings))
	}
}
