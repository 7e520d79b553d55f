package lint

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"neuralis/internal/diag"
	"neuralis/internal/testenv"
	"neuralis/internal/vfs"
)

func fixFolder(t *testing.T, dir string) (*Result, []Change) {
	t.Helper()
	result, changes, err := Fix(t.Context(), vfs.New(nil), []string{dir}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	return result, changes
}

func TestFixesThatTouchSettleInOneRun(t *testing.T) {
	windows := strings.NewReplacer("\n", "\r\n").Replace
	const rest = "\t\"description\":   \"語\",\n\t\"type\": \"object\",\n\t\"additionalProperties\": false,\n" +
		"\t\"x-neuralis\": {\"operation\": \"a.b\", \"transport\": \"embedded\", \"annotations\": {\"category\": \"read\"}}"
	dir := testenv.Dir(t, files{
		"tools/echo.json": windows(diag.BOM + "{\n" + rest + ",\n}\n"),
		"package.json":    manifestWith(`"credentials": [{"id": "KEY", "label": "Key", "isSecret": true, "envVar": "KEY",}]`),
		"testing.json":    `{"schema_version": 1, "tests": [],}`,
	})
	result, changes := fixFolder(t, dir)
	if len(result.Findings) > 0 || !strings.HasPrefix(testenv.Read(t, dir, "tools/echo.json"), diag.BOM) {
		t.Fatalf("findings are left, or a file was written too soon: %+v", result.Findings)
	}
	for _, change := range changes {
		if err := change.Write(); err != nil {
			t.Fatal(err)
		}
	}
	for path, want := range map[string]string{
		"tools/echo.json": windows("{\n\t\"$schema\": \"http://json-schema.org/draft-07/schema#\",\n\t\"title\": \"echo\",\n" + rest + "\n}\n"),
		"package.json":    manifestWith(`"credentials": [{"id": "KEY", "label": "Key"}]`),
		"testing.json":    `{"schema_version": 1, "tests": []}`,
	} {
		if got := testenv.Read(t, dir, path); got != want {
			t.Errorf("%s is\n%q, want\n%q", path, got, want)
		}
	}
	if _, again := fixFolder(t, dir); len(again) > 0 {
		t.Errorf("a second run changes %+v", again)
	}
}

func TestFixLeavesAFileThatIsLinkedIn(t *testing.T) {
	root := testenv.Dir(t, files{"theirs.json": toolWith(`"examples": [1,], `, ""), "p/package.json": manifestWith(""), "p/tools/.keep": ""})
	if err := os.Symlink("../../theirs.json", filepath.Join(root, "p", "tools", "a.json")); err != nil {
		t.Fatal(err)
	}
	if result, changes := fixFolder(t, filepath.Join(root, "p")); len(changes) > 0 || len(result.Findings) == 0 {
		t.Errorf("changes %+v, findings %+v", changes, result.Findings)
	}
}

func TestFixKeepsAnEditThatWasSavedMeanwhile(t *testing.T) {
	dir := testenv.Dir(t, files{"package.json": diag.BOM + manifestWith("")})
	_, changes := fixFolder(t, dir)
	testenv.Write(t, dir, files{"package.json": "newer"})
	if err := changes[0].Write(); err == nil || testenv.Read(t, dir, "package.json") != "newer" {
		t.Errorf("error %v, text %q", err, testenv.Read(t, dir, "package.json"))
	}
}

func TestAFileWithTwoNamesIsFixedOnceUnderItsOwn(t *testing.T) {
	dir := testenv.Dir(t, files{"package.json": manifestWith(""), "tools/own.json": strings.Replace(toolWith("", ""), `"title": "t", `, "", 1)})
	if err := os.Symlink("own.json", filepath.Join(dir, "tools", "alias.json")); err != nil {
		t.Fatal(err)
	}
	if _, changes := fixFolder(t, dir); len(changes) != 1 || filepath.Base(changes[0].Path) != "own.json" || !strings.Contains(changes[0].After, `"title": "own"`) {
		t.Errorf("changes %+v", changes)
	}
}

func TestFixOfMarkdown(t *testing.T) {
	const skill = "---\r\nname: a\r\ndescription: d\r\nrequiredFeatures: [files.read]\r\n---\r\n"
	if _, changes := fixFolder(t, testenv.Dir(t, files{"SKILL.md": diag.BOM + skill})); len(changes) != 1 || changes[0].After != skill {
		t.Errorf("a BOM gives %+v", changes)
	}
	// Moving the frontmatter up would switch its gate on.
	if _, changes := fixFolder(t, testenv.Dir(t, files{"SKILL.md": "\r\n" + skill})); len(changes) > 0 {
		t.Errorf("a blank line gives %+v", changes)
	}
}

func TestFixKeepsLineEndsThatAreOnlyAReturn(t *testing.T) {
	tool := strings.NewReplacer(`"title": "t", `, "", ", ", ",\r").Replace(toolWith("", ""))
	_, changes := fixFolder(t, testenv.Dir(t, files{"package.json": manifestWith(""), "tools/a.json": tool}))
	if len(changes) != 1 || !strings.Contains(changes[0].After, ",\r\"title\": \"a\",\r") {
		t.Errorf("changes %+v", changes)
	}
}
