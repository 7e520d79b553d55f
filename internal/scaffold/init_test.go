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
)

func start(t *testing.T, folder, template string) *kernel.Package {
	t.Helper()
	pkg, err := Init(filepath.Join(t.TempDir(), folder), template, "")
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
	pkg, err := kernel.Load(dir, kernel.Declared)
	if err != nil {
		t.Fatal(err)
	}
	for _, finding := range lint.Package(pkg) {
		if finding.Severity >= diag.Warning {
			t.Errorf("%s: %s: %s", finding.Place.Path(), finding.Rule.ID, finding.Message)
		}
	}
	return pkg
}

func oneOfEach(name, description string) []Part {
	var parts []Part
	for _, kind := range Kinds {
		parts = append(parts, Part{Kind: kind, Name: name, Description: description})
	}
	return parts
}

func TestAnyFolderNameGivesASoundPackage(t *testing.T) {
	for folder, id := range map[string]string{
		"My Notes!": "my-notes", "语言": "my-package", ".claude": "claude", "runtime": "runtime-package", "2048": "2048", "true": "true",
		"a..b": "a..b", "my_tool.v2": "my_tool.v2", `say "my-prefix"`: "say-my-prefix", strings.Repeat("x", 250): strings.Repeat("x", 64),
	} {
		for _, template := range Templates {
			dir := start(t, folder, template).Dir
			if template == "ui" {
				add(t, dir, oneOfEach("7up", "")...)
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
		adding.Go(func() { add(t, dir, Part{Kind: "widget", Name: name}) })
	}
	adding.Wait()
	if surfaces := checkStrictly(t, dir).Surfaces; len(surfaces) != 8 {
		t.Errorf("got %d surfaces", len(surfaces))
	}
}
