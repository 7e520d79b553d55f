package ui

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"neuralis/internal/kernel"
	"neuralis/internal/project"
	"neuralis/internal/vfs"
)

func TestUnsavedFilesAreBundledAndAreInputs(t *testing.T) {
	dir := workspace(t, "", nil)
	added := filepath.Join(dir, "app", "added.ts")
	source := vfs.New(vfs.Overlay{filepath.Join(dir, "app", "host.tsx"): `export * from "./added";` + install, added: `export const word = "unsaved";`})
	pkg, err := project.Load(t.Context(), source, dir, project.Options{Trust: kernel.FirstParty})
	if err != nil {
		t.Fatal(err)
	}
	if result, err := Build(t.Context(), pkg, Options{}); err != nil || result.Findings.HasErrors() {
		t.Fatal(err, describe(dir, result.Findings))
	}
	if !strings.Contains(dist(t, dir)[EntryPath], "unsaved") || !slices.Contains(source.Inputs(), added) {
		t.Errorf("built %s from %v", dist(t, dir)[EntryPath], source.Inputs())
	}
}

func TestACheckAfterABuildDoesNotBundleAgain(t *testing.T) {
	pkg := loaded(t, workspace(t, "", nil))
	if _, err := Build(t.Context(), pkg, Options{SharedGlobal: "other"}); err != nil {
		t.Fatal(err)
	}
	// Bundling would fail with this context.
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if module, err := Analyse(ended, pkg); err != nil {
		t.Error(err)
	} else if findings := module.Findings(); len(findings) > 0 {
		t.Errorf("got %v", findings)
	}
	if _, err := Analyse(ended, loaded(t, pkg.Dir)); err == nil {
		t.Error("a cancelled check went on")
	}
}
