package lsp

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/uri"

	"neuralis/internal/diag"
	"neuralis/internal/lint"
	"neuralis/internal/project"
	"neuralis/internal/testenv"
	"neuralis/internal/vfs"
)

func TestUnsavedTextIsCheckedAndNeverWritten(t *testing.T) {
	dir := notes(t)
	before := slices.Collect(vfs.Disk.Walk(dir))
	e := startEditor(t, dir)
	e.expect("tools/echo.json")
	e.write("tools/echo.json", strings.Replace(tool, `"embedded"`, `"embeddet"`, 1))
	e.expect("tools/echo.json", "tool/extension")
	e.close("tools/echo.json")
	e.expect("tools/echo.json")

	e.write("tools/shout.json", strings.Replace(tool, "notes.echo", "notes.shout", 1))
	e.expect("tools/shout.json", "code/no-handler")
	e.write("src/tools/shout.ts", handler)
	e.expect("tools/shout.json")
	if after := slices.Collect(vfs.Disk.Walk(dir)); !slices.Equal(before, after) || testenv.Read(t, dir, "tools/echo.json") != tool {
		t.Errorf("the files changed: %q", after)
	}
}

func TestAHalfTypedManifestBlamesNoOtherFile(t *testing.T) {
	e := startEditor(t, notes(t))
	e.write("package.json", manifest[:len(manifest)-3])
	e.expect("package.json", "json/syntax")
	e.expect("tools/echo.json")
	e.write("package.json", `{"name": "notes"}`)
	e.write("neuralis.package.json", `{"requires": {`)
	e.expect("neuralis.package.json", "json/syntax")
	e.expect("tools/echo.json")
	e.write("neuralis.package.json", `{"runtime": {"type": "wasm"}}`)
	e.expect("tools/echo.json", "feature/unknown")
}

func TestAnotherPackageMendsAFinding(t *testing.T) {
	e := startEditor(t, testenv.Dir(t, map[string]string{
		"a/package.json":       `{"name": "a", "version": "1.0.0", "neuralis": {"requires": {"accessFeature": "b.use"}}}`,
		"b/package.json":       `{"name": "b", "version": "1.0.0"}`,
		"site/package.json":    `{"name": "Not A Package",}`,
		"cap/capability.json":  `{"slug": "orders", "name": "Orders"}`,
		"cap/constraints.json": `{"singelton": true}`,
	}))
	e.expect("a/package.json", "feature/unknown")
	e.expect("site/package.json")
	e.expect("cap/constraints.json", "capability/stray-gate")
	e.write("b/package.json", `{"name": "b", "version": "1.0.0"}`)
	e.expect("a/package.json", "feature/unknown")
	e.write("b/package.json", `{"name": "b", "version": "1.0.0", "neuralis": {"requires": {"providesFeatures": ["b.use"]}}}`)
	e.expect("a/package.json")
	e.close("b/package.json")
	e.expect("a/package.json", "feature/unknown")
	e.write("neuralis.check.json", `{"version": 1, "overrides": []}`)
	e.expect("neuralis.check.json", "check/config")
	e.write("neuralis.check.json", `{"schema_version": 1, "overrides": [{"rule": "feature/unknown", "severity": "off", "reason": "b is elsewhere"}]}`)
	e.expect("neuralis.check.json")
	e.expect("a/package.json")
	e.notify("workspace/didChangeWorkspaceFolders", object{"event": object{"added": []object{}, "removed": []object{{"uri": uri.File(e.dir), "name": ""}}}})
	e.expect("cap/constraints.json")
}

func TestAnImportFromOutsideThePackageIsFollowed(t *testing.T) {
	e := startEditor(t, testenv.Dir(t, map[string]string{
		"a/package.json": manifest, "a/tools/echo.json": tool, "a/src/tools/echo.ts": `export { echo as default } from "../../../shared";`,
		"shared.ts": "export const echo = () => 1;",
	}))
	e.write("shared.ts", "export const echo = () => 1;")
	e.expect("a/src/tools/echo.ts")
	e.write("shared.ts", "export const echo = (;")
	if len(e.diagnostics("shared.ts")) != 1 {
		t.Errorf("shared.ts shows %+v", e.diagnostics("shared.ts"))
	}
}

func TestChangesOnTheDisk(t *testing.T) {
	e := startEditor(t, notes(t))
	e.expect("tools/echo.json")
	testenv.Must(t, os.RemoveAll(filepath.Join(e.dir, "src")))
	e.notify("workspace/didChangeWatchedFiles", object{"changes": []object{{"uri": e.file("src")["uri"], "type": 3}}})
	e.expect("tools/echo.json", "code/no-handler")
}

func TestASaveInHelixRereadsEveryPackage(t *testing.T) {
	const user = `{"name": "a", "version": "1.0.0", "neuralis": {"requires": {"accessFeature": "b.use"}}}`
	e := startEditorNamed(t, "helix", testenv.Dir(t, map[string]string{"a/package.json": user, "b/package.json": `{"name": "b", "neuralis": {}}`}))
	e.write("a/package.json", user)
	e.expect("a/package.json", "feature/unknown")
	testenv.Write(t, e.dir, map[string]string{"b/package.json": `{"name": "b", "neuralis": {"requires": {"providesFeatures": ["b.use"]}}}`})
	e.notify("textDocument/didSave", object{"textDocument": e.file("a/package.json")})
	e.expect("a/package.json")
}

func TestAFolderBehindALink(t *testing.T) {
	links := t.TempDir()
	testenv.Link(t, links, map[string]string{"notes": notes(t)})
	e := startEditor(t, filepath.Join(links, "notes"))
	e.write("src/tools/echo.ts", "export default (;")
	if len(e.diagnostics("src/tools/echo.ts")) != 1 {
		t.Errorf("the editor shows %+v", e.shown)
	}
}

func TestPositionsAreInTheEditorsEncoding(t *testing.T) {
	text := strings.ReplaceAll(strings.Replace(tool, `"type": "object"`, `"type": "number"`, 1), "\n", "\r\n")
	for encoding, column := range map[string]int{"utf-8": 35, "utf-16": 32, "utf-32": 31, "ebcdic": 32} {
		e := startEditor(t, notes(t), encoding)
		e.write("tools/echo.json", text)
		want := span{position{2, column}, position{2, column + len(`"number"`)}}
		if got := e.diagnostics("tools/echo.json"); len(got) != 1 || got[0].Range != want {
			t.Errorf("%s gives %+v, want %v", encoding, got, want)
		}
	}
}

func TestAHiddenBOMStillCounts(t *testing.T) {
	dir := notes(t)
	testenv.Write(t, dir, map[string]string{"tools/echo.json": diag.BOM + tool})
	e := startEditor(t, dir)
	e.write("tools/echo.json", tool)
	e.expect("tools/echo.json", "json/bom")
	if actions := e.actions("tools/echo.json"); len(actions) > 0 {
		t.Errorf("no edit can remove a hidden BOM, but there are %+v", actions)
	}
	e.write("tools/echo.json", diag.BOM+tool)
	if got := edited(diag.BOM+tool, e.actions("tools/echo.json")[0].Edit.DocumentChanges[0].Edits...); got != tool {
		t.Errorf("the fix gives %q", got)
	}
}

func TestFindingsAreThoseOfCheck(t *testing.T) {
	dir := testenv.Dir(t, map[string]string{
		"a/package.json": manifest, "a/tools/echo.json": strings.Replace(tool, "notes.read", "notes.raed", 1), "a/src/tools/echo.ts": "import fs from 'node:net'; export default () => fs",
		"b/package.json": manifest, "b/skills/x/SKILL.md": "---\nname: x\n---\n[a](gone.md)\n", "b/workflows/w.json": "{",
	})
	files := vfs.New(nil)
	result, err := lint.Check(t.Context(), files, project.Search(files, dir), lint.Options{})
	testenv.Must(t, err)
	e := startEditor(t, dir)
	var got, want []string
	for _, finding := range result.Findings {
		start, _ := finding.Place.Range()
		want = append(want, fmt.Sprint(e.name(uri.File(finding.Place.Path()).String()), start.Line-1, start.Column-1, finding.Rule.ID, int(severities[finding.Severity])))
	}
	e.diagnostics("")
	for name, diagnostics := range e.shown {
		for _, d := range diagnostics {
			got = append(got, fmt.Sprint(name, d.Range.Start.Line, d.Range.Start.Character, d.Code, d.Severity))
		}
	}
	slices.Sort(got)
	slices.Sort(want)
	if len(want) < 5 || !slices.Equal(got, want) {
		t.Errorf("the editor shows\n%s\ncheck gives\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestOnlyTheLastOfManyEditsCounts(t *testing.T) {
	e := startEditor(t, notes(t))
	for i := range len(tool) {
		e.write("tools/echo.json", strings.ToValidUTF8(tool[:i], ""))
	}
	e.expect("tools/echo.json")
}
