package kernel

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/hostkit"
	"neuralis/internal/testenv"
	"neuralis/internal/vfs"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func packageForFacts(t *testing.T) string {
	var docks []string
	for _, icon := range []string{"Anchor", "robot", "CHARTLINE", "Coffee"} {
		docks = append(docks, `{"kind": "dock", "id": "`+icon+`", "label": "L", "icon": "`+icon+`", "action": {"type": "action", "id": "workspace.agent-create"}}`)
	}
	tool := example.Tool("", "")[0].Text
	return testenv.Dir(t, map[string]string{
		"package.json":   `{"name": "demo", "neuralis": {"app": {"surfaces": [` + strings.Join(docks, ",") + `]}}}`,
		"tools/a.b.json": tool, "tools/Big.json": tool,
	})
}

func loadForFacts(t *testing.T, dir string) (*Package, []string) {
	t.Helper()
	pkg, err := Load(t.Context(), vfs.New(nil), dir, Declared)
	testenv.Must(t, err)
	var found []string
	for _, finding := range pkg.Findings {
		if finding.Severity != diag.Off {
			found = append(found, strings.TrimSpace(finding.Rule.ID+" "+filepath.Base(finding.Place.Path())+" "+finding.Place.Text()))
		}
	}
	slices.Sort(found)
	return pkg, found
}

var (
	guessedIcons = []string{`icon/unknown package.json "CHARTLINE"`, `icon/unknown package.json "robot"`}
	kernelsIcons = []string{`icon/unknown package.json "Coffee"`}
)

func TestTheInstalledKernelReplacesGuesses(t *testing.T) {
	dir := packageForFacts(t)
	if _, got := loadForFacts(t, dir); !slices.Equal(got, slices.Concat(guessedIcons, []string{"tool/name a.b.json"})) {
		t.Errorf("without a kernel: %q", got)
	}
	kernel := testenv.InstallKernel(t, dir)
	pkg, got := loadForFacts(t, dir)
	if !slices.Equal(got, slices.Concat(kernelsIcons, []string{"tool/name Big.json"})) || pkg.HostUI != (hostkit.UIFacts{SharedGlobal: "__stand_in_table__", APIVersion: 7}) {
		t.Errorf("with the stand-in: %q, %+v", got, pkg.HostUI)
	}
	// "exports" leads to the leaf, and the cache follows its content.
	testenv.Write(t, kernel, map[string]string{
		"package.json": `{"name": "@neuralis/package-system", "exports": {"./tool-name": {"types": "./a.d.ts", "import": {"default": "./lib/names.js"}}}}`,
	})
	for pattern, want := range map[string][]string{`/^[\w.]+$/g`: nil, `/^\w+$/g`: {"tool/name a.b.json"}} {
		testenv.Write(t, kernel, map[string]string{"lib/names.js": "export const TOOL_NAME_PATTERN = " + pattern})
		if _, got := loadForFacts(t, dir); !slices.Equal(got, slices.Concat(kernelsIcons, want)) {
			t.Errorf("with %s: %q", pattern, got)
		}
	}
}

func TestAKernelOfAnotherShapeGivesOneNote(t *testing.T) {
	dir := packageForFacts(t)
	kernel, trace := testenv.InstallKernel(t, dir), filepath.Join(dir, "trace")
	for code, reason := range map[string]string{
		`export const OTHER = 1;`: "it exports no ICON_LIBRARY",
		`export const = ;`:        "Expected identifier",
		`process.exit(3);`:        "process is not defined",
		`import { writeFileSync } from "node:fs"; writeFileSync(` + "`" + trace + "`" + `, "");`: "it imports node:fs",
		`export const ICON_LIBRARY = ["Bot"], normalizeIconName = () => "Bot";`:                  "does not tell",
	} {
		testenv.Write(t, kernel, map[string]string{"dist/src/icons/iconLibrary.js": code, "dist/src/validation/toolName.js": code, hostkit.SharedModulesFile: code})
		pkg, got := loadForFacts(t, dir)
		note := pkg.Findings[len(pkg.Findings)-1]
		if !slices.Equal(got, slices.Concat(guessedIcons, []string{"kernel/unreadable package.json", "tool/name a.b.json"})) ||
			note.Severity != diag.Note || !strings.Contains(note.Message, reason) || pkg.HostUI != (hostkit.UIFacts{}) {
			t.Errorf("with %s: %q, %s", code, got, note.Message)
		}
	}
	if _, err := os.Stat(trace); err == nil {
		t.Error("the kernel's code reached the disk")
	}
}
