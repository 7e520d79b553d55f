package lint

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"neuralis/internal/diag"
	"neuralis/internal/project"
	"neuralis/internal/testenv"
	"neuralis/internal/vfs"
)

type files = map[string]string

func manifestWith(members string) string {
	return `{"name": "demo", "version": "1.0.0", "neuralis": {` + members + `}}`
}

func toolWith(root, extension string) string {
	return `{"$schema": "http://json-schema.org/draft-07/schema#", "title": "t", "description": "d", "type": "object", "additionalProperties": false, ` + root +
		`"x-neuralis": {"operation": "a.b", "transport": "embedded", ` + extension + `"annotations": {"category": "read"}}}`
}

func with(base files, more files) files {
	merged := maps.Clone(base)
	maps.Copy(merged, more)
	return merged
}

func checkFiles(t *testing.T, tree files) diag.List {
	t.Helper()
	result, err := Check(t.Context(), vfs.New(nil), project.Search(vfs.Disk, testenv.Dir(t, tree)), Options{})
	if err != nil {
		t.Fatal(err)
	}
	return result.Findings
}

// expect holds the warnings and errors to a list of "rule marked-text", where the text is what the finding's place starts with.
func expect(t *testing.T, tree files, want ...string) {
	t.Helper()
	var got []string
	for _, finding := range checkFiles(t, tree) {
		if finding.Severity > diag.Note {
			got = append(got, fmt.Sprintf("%s %s", finding.Rule.ID, finding.Place.Text()))
		}
	}
	if !slices.EqualFunc(got, want, strings.HasPrefix) {
		t.Errorf("for %v\ngot  %q\nwant %q", tree, got, want)
	}
}

func TestDiscover(t *testing.T) {
	skill := "---\nname: a\ndescription: d\n---\n"
	for _, c := range []struct {
		tree files
		want string
	}{
		{files{"package.json": manifestWith(""), "examples/a/package.json": manifestWith("")}, "."},
		{files{"a/package.json": manifestWith(""), "b/SKILL.md": skill, "c/README.md": "", "group/d/package.json": manifestWith("")}, "a b group/d"},
		{files{"package.json": `{}`, "AGENTS.md": "", "packages/a/package.json": manifestWith(""), "packages/web/package.json": `{}`,
			"node_modules/x/package.json": manifestWith(""), ".cache/x/package.json": manifestWith("")}, "packages/a"},
		{files{"CLAUDE.md": "", "_packages/a/skills/a/SKILL.md": skill}, "_packages/a"},
		{files{"skills/a/SKILL.md": skill, "skills/b/SKILL.md": skill}, "."},
		{files{"skills/a/SKILL.md": skill, "plugin/package.json": manifestWith("")}, ". plugin"},
		{files{"README.md": ""}, "."},
	} {
		root := testenv.Dir(t, c.tree)
		var got []string
		for _, dir := range project.Search(vfs.Disk, root) {
			relative, _ := filepath.Rel(root, dir)
			got = append(got, filepath.ToSlash(relative))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%v gives %q, want %q", slices.Sorted(maps.Keys(c.tree)), got, c.want)
		}
	}
}

func TestClashGoesToThePackageThatLoses(t *testing.T) {
	findings := checkFiles(t, files{
		"x/package.json": manifestWith(`"id": "zebra"`), "x/tools/echo.json": toolWith("", ""),
		"y/package.json": manifestWith(`"id": "ant"`), "y/tools/echo.json": toolWith("", ""),
	})
	if len(findings) != 1 || !strings.HasSuffix(filepath.ToSlash(findings[0].Place.Path()), "x/tools/echo.json") || !strings.Contains(findings[0].Message, `"ant"`) {
		t.Errorf("got %+v", findings)
	}
}

func TestAClashOfCopiesNamesTheOtherFolder(t *testing.T) {
	findings := checkFiles(t, files{
		"x/package.json": manifestWith(""), "x/tools/echo.json": toolWith("", ""),
		"y/package.json": manifestWith(""), "y/tools/echo.json": toolWith("", ""),
	})
	if len(findings) != 1 || !strings.HasPrefix(findings[0].Message, `the package in "../x" also has`) {
		t.Errorf("got %+v", findings)
	}
}

func TestADockEntryMayOpenASiblingsWidget(t *testing.T) {
	tree := files{"dock/package.json": manifestWith(`"app": {"surfaces": [{"kind": "dock", "id": "d", "label": "D", "action": {"type": "open-widget", "widget": "w"}}]}`)}
	expect(t, tree, `surface/foreign-widget "w"`)
	for path, text := range pageWith("bundle", "") {
		tree["widget/"+path] = text
	}
	expect(t, tree)
}

func TestOverrides(t *testing.T) {
	tree := files{"package.json": manifestWith(""), "agents/a.md": "A", "docs/old/b.md": "B", "rules/c.md": "C"}
	overriding := func(list string) files {
		return with(tree, files{project.OverridesFile: `{"overrides": [` + list + `]}`})
	}
	const rule = `"rule": "content/not-admitted", "reason": "r"`
	expect(t, overriding(`{`+rule+`, "severity": "off"}`))
	expect(t, overriding(`{`+rule+`, "severity": "off", "paths": ["./"]}`))
	expect(t, overriding(`{`+rule+`, "severity": "off", "paths": ["./docs/", "agents"]}`), "content/not-admitted C")
	expect(t, overriding(`{`+rule+`, "severity": "note", "paths": ["**/b.md", "rules/*"]}`), "content/not-admitted A")
	if got := checkFiles(t, overriding(`{`+rule+`, "severity": "off"}, {`+rule+`, "severity": "error", "paths": ["docs/old/b.md"]}`)); got.Tally() != "1 error" {
		t.Errorf("the last override must win; got %s", got.Tally())
	}

	tree = files{"package.json": manifestWith(`"tags": ["a",]`)}
	expect(t, overriding(`{"rule": "json/trailing-comma", "severity": "off", "reason": "r"}`), `check/config "json/trailing-comma"`, "json/trailing-comma ,")
	tree = files{"package.json": manifestWith("")}
	expect(t, overriding(`{"rule": "x", "severity": "quiet", "reason": " ", "path": 1, "paths": ["["]}`),
		`check/config "x"`, `check/config "quiet"`, `check/config " "`, `check/config "path"`, `check/config "["`)
	expect(t, with(tree, files{project.OverridesFile: `{"schema_version": 2}`}), "check/config 2")
}

func TestOverridesOfVersion1StillRead(t *testing.T) {
	expect(t, files{
		project.OverridesFile: testenv.Read(t, "testdata", "overrides-1.json"), "notes/package.json": manifestWith(""), "notes/docs/a.md": "A",
	})
}

func TestInstall(t *testing.T) {
	npm := func(members string) files {
		return files{"skills/a/SKILL.md": "---\nname: a\ndescription: d\n---\n",
			"package.json": `{"name": "demo", "version": "1.0.0", ` + members + `, "neuralis": {"access": {"trust": "first-party"}}}`}
	}
	const sound = `"scripts": {"build": "tsc"}, "files": ["skills/**"]`
	expect(t, npm(sound+`, "dependencies": {"a": "file:vendor/a"}, "exports": {"./package.json": "./package.json"}`))
	expect(t, npm(`"scripts": {}, "files": ["**", "!skills"]`), `install/scripts "scripts"`, `install/files "files"`)
	expect(t, npm(sound+`, "dependencies": {"a": "link:../a", "@neuralis/package-system": "1"}`), `install/manifest "link:../a"`, `install/manifest "@neuralis/package-system"`)
}
