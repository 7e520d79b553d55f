package lint

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"neuralis/internal/diag"
	"neuralis/internal/testenv"
	"neuralis/internal/vfs"
)

func TestEveryStageReadsUnsavedFiles(t *testing.T) {
	dir := testenv.Dir(t, files{"package.json": manifestWith(""), "src/lib/saved.ts": "export const = 1;"})
	overlay := vfs.Overlay{}
	for name, text := range (files{
		"package.json":        manifestWith(`"runtime": {"type": "wasm"}`),
		"tsconfig.json":       `{"compilerOptions": {"paths": {"~/*": ["./src/lib/*"]}}}`,
		"neuralis.check.json": `{"overrides": [{"rule": "feature/unknown", "severity": "error", "reason": "r"}]}`,
		"tools/a.json":        toolWith("", ""),
		"src/tools/a.ts":      "import { one } from '~/saved';\nexport default () => ({ one, one });",
		"src/lib/saved.ts":    "export const one = 1;",
		"src/routes/r.ts":     "export { feature } from '../gates/index.js';\nexport const pattern = 'r', GET = () => {};",
		"src/gates/index.ts":  "export const feature = 'demo.none';",
		"skills/s/SKILL.md":   "---\nname: s\ndescription: Does s. Use it for s.\n---\n[a](new.md)",
		"skills/s/new.md":     "[b](gone.md)",
		"testing.json":        `{"schema_version": 1, "tests": [{"tool": "b", "input": {}}]}`,
	}) {
		overlay[filepath.Join(dir, name)] = text
	}
	result, err := Check(t.Context(), vfs.New(overlay), []string{dir}, Options{})
	testenv.Must(t, err)
	var got []string
	for _, f := range result.Findings {
		if f.Severity > diag.Note {
			got = append(got, fmt.Sprint(diag.Printer{Dir: dir}.Relative(f.Place.Path()), " ", f.Severity, " ", f.Rule.ID))
		}
	}
	want := []string{
		"skills/s/new.md warning content/broken-link", "src/gates/index.ts error feature/unknown",
		"src/tools/a.ts warning build/suspicious-code", "testing.json error testing/unknown-tool",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestACheckCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	dir := testenv.Dir(t, files{"package.json": manifestWith("")})
	if _, err := Check(ctx, vfs.New(nil), []string{dir}, Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
