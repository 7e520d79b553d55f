package scaffold

import (
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/lint"
	"neuralis/internal/project"
	"neuralis/internal/testenv"
	"neuralis/internal/vfs"
	"neuralis/templates"
)

func start(t *testing.T, folder, template string) *kernel.Package {
	t.Helper()
	pkg, err := Init(t.Context(), filepath.Join(t.TempDir(), folder), template, "", templates.Command{})
	if err != nil {
		t.Fatal(err)
	}
	return pkg
}

func add(t *testing.T, dir string, parts ...Part) {
	t.Helper()
	for _, part := range parts {
		if _, err := Add(t.Context(), dir, part); err != nil {
			t.Errorf("add %s %s: %v", part.Kind, part.Name, err)
		}
	}
}

func checkStrictly(t *testing.T, dir string) *kernel.Package {
	t.Helper()
	pkg, err := project.Load(t.Context(), vfs.New(nil), dir, project.Options{})
	if err != nil {
		t.Fatal(err)
	}
	findings, err := lint.Package(t.Context(), pkg)
	testenv.Must(t, err)
	for _, finding := range findings {
		if finding.Severity >= diag.Warning {
			t.Errorf("%s: %s: %s", finding.Place.Path(), finding.Rule.ID, finding.Message)
		}
	}
	return pkg.Package
}

func oneOfEach(name, description string) []Part {
	var parts []Part
	for _, kind := range Kinds {
		part := Part{Kind: kind, Name: name, Description: description}
		switch kind {
		case "secret":
			part.Name = SecretName(name)
		case "skill":
			part.Name = strings.ReplaceAll(strings.ToLower(name), "_", "-")
		}
		parts = append(parts, part)
	}
	return parts
}

func TestSlowAnyFolderNameGivesASoundPackage(t *testing.T) {
	for folder, id := range map[string]string{
		"My Notes!": "my-notes", "语言": "package-9f6fee", ".claude": "claude", "runtime": "runtime-package", "2048": "2048", "true": "true",
		"Заметки 2": "package-3cfd47", "Łódź Straße": "lodz-strasse", "ＡＢＣ": "abc",
		"a..b": "a..b", "my_tool.v2": "my_tool.v2", `say "my-prefix"`: "say-my-prefix", strings.Repeat("x", 250): strings.Repeat("x", 64),
	} {
		for _, template := range Templates {
			dir := start(t, folder, template).Dir
			if template == "ui" {
				add(t, dir, oneOfEach("7up", "Does a job.")...)
			}
			if pkg := checkStrictly(t, dir); pkg.ID != id {
				t.Errorf("%s from %s has the id %s, want %s", folder, template, pkg.ID, id)
			}
		}
	}
}

func TestDerivedIDsAreValid(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		folder := rapid.OneOf(rapid.String(), rapid.StringMatching(`[a.@/_ -]{0,80}`)).Draw(t, "folder")
		if id := IDFor(folder); !isFreeID(id) {
			t.Fatalf("%q", id)
		}
	})
}

func TestANewFeatureIsNeverTheHosts(t *testing.T) {
	for _, folder := range []string{"files", "drive"} {
		if got := start(t, folder, "wasm").Provided[0].ID; got != folder+"-package.read" {
			t.Errorf("%s provides %s", folder, got)
		}
	}
}

func TestANameMayHaveCapitalsAndUnderscores(t *testing.T) {
	for _, template := range []string{"wasm", "ui"} {
		dir := start(t, "demo", template).Dir
		add(t, dir, oneOfEach("Burn_Down", "Does a job.")...)
		checkStrictly(t, dir)
		for _, kind := range []string{"tool", "workflow", "widget"} {
			if _, err := Add(t.Context(), dir, Part{Kind: kind, Name: "burn_down"}); err == nil {
				t.Errorf("two of the kind %s differ only in case, which some file systems ignore", kind)
			}
		}
	}
}

func TestASourceFileGetsANameThatIsFree(t *testing.T) {
	dir := start(t, "demo", "ui").Dir
	for _, c := range []struct{ kind, name, want string }{
		{"route", "a/b", "src/routes/a-b.ts"},
		{"route", "a/:b", "src/routes/a-b2.ts"},
		{"route", "Tally", "src/routes/Tally2.ts"},
		{"widget", "host", "app/Host2.tsx"},
	} {
		if changes, err := Add(t.Context(), dir, Part{Kind: c.kind, Name: c.name}); err != nil || changes.Created[0] != c.want {
			t.Errorf("%s %s: created %v, error %v", c.kind, c.name, changes.Created, err)
		}
	}
}

func TestAFilesListGainsOnlyWhatItLacks(t *testing.T) {
	for before, want := range map[string]string{
		`[]`:                          `["skills"]`,
		`["skills/"]`:                 `["skills/"]`,
		`["skills/*/*.md"]`:           `["skills/*/*.md"]`,
		`["skills/old"]`:              `["skills/old","skills/new/SKILL.md"]`,
		`["docs","!skills/**/*.tmp"]`: `["docs","skills","!skills/**/*.tmp"]`,
	} {
		dir := testenv.Dir(t, map[string]string{"package.json": `{"name":"p","neuralis":{},"files":` + before + `}`})
		add(t, dir, Part{Kind: "skill", Name: "new"})
		if got := testenv.Read(t, dir, "package.json"); !strings.HasSuffix(got, want+"}") {
			t.Errorf("%s became %s, want %s", before, got, want)
		}
	}
}

func TestADescriptionStaysText(t *testing.T) {
	for _, text := range []string{`a: b # c`, `"quoted" \n`, `it's "both"`, `--- */ </p> __NAME__ ${x} {{TOPIC}}`, `[a]`} {
		dir := start(t, "demo", "wasm").Dir
		add(t, dir, oneOfEach("part", text)...)
		pkg := checkStrictly(t, dir)
		for _, got := range []string{pkg.Tool("part").Description, pkg.Skills[0].Description, pkg.Workflows[0].Document.Get("description").Str()} {
			if got != text {
				t.Errorf("got %q, want %q", got, text)
			}
		}
	}
}

func TestAddsAtOnceLoseNothing(t *testing.T) {
	dir := start(t, "demo", "skill").Dir
	var adding sync.WaitGroup
	for _, name := range []string{"a", "b", "c", "d"} {
		adding.Go(func() { add(t, dir, Part{Kind: "widget", Name: name, Description: "Does a job."}) })
	}
	adding.Wait()
	if surfaces := checkStrictly(t, dir).Surfaces; len(surfaces) != 8 {
		t.Errorf("got %d surfaces", len(surfaces))
	}
}
