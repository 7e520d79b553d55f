package scaffold

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/testenv"
	"neuralis/internal/vfs"
)

func typeCheck(t *testing.T, dir string) {
	t.Helper()
	if out, err := exec.Command(testenv.NodeModule(t, ".bin/tsc"), "--strict", "-p", dir).CombinedOutput(); err != nil {
		t.Errorf("tsc: %v\n%s", err, out)
	}
}

func TestTypesAdmitWhatIsRightAndCatchWhatIsWrong(t *testing.T) {
	dir := start(t, "demo", "wasm").Dir
	add(t, dir, oneOfEach("extra", "Ends a comment */ and\na line.")...)
	add(t, dir, Part{Kind: "tool", Name: "all-kinds", From: diag.NewSource("tool.json", testenv.Read(t, "testdata/all-kinds.json"))})
	testenv.Write(t, dir, map[string]string{"src/uses.ts": testenv.Read(t, "testdata/uses.ts"), "src/modules.ts": testenv.Read(t, "testdata/modules.ts")})
	testenv.Write(t, dir, map[string]string{"src/web.ts": testenv.Read(t, "testdata/web.ts")})
	typeCheck(t, dir)
}

func TestAGlobalThatTheAuthorDeclaresIsLeftToThem(t *testing.T) {
	pkg := start(t, "demo", "wasm")
	testenv.Write(t, pkg.Dir, map[string]string{
		"src/lib/own.d.ts": diag.BOM + "declare const Http: { mine: true };\r\n// declare const URL: unknown;\r\ndeclare class Buffer {}\r\ninterface RequestInit { mine: true }\r\n",
		"src/uses.ts":      `export const used = [Http.mine, new URL("a:b").href, { mine: true } satisfies RequestInit];`,
	})
	if _, err := WriteEditorFiles(t.Context(), pkg); err != nil {
		t.Fatal(err)
	}
	typeCheck(t, pkg.Dir)
}

func TestTheUITemplateHasTypesWithAndWithoutReacts(t *testing.T) {
	pkg := start(t, "demo", "ui")
	add(t, pkg.Dir, Part{Kind: "widget", Name: "chart", Description: "{ </p>"})
	testenv.Write(t, pkg.Dir, map[string]string{"app/uses.tsx": testenv.Read(t, "testdata/uses.tsx")})
	typeCheck(t, pkg.Dir)
	typeCheck(t, pkg.Abs("app"))

	if err := os.Symlink(testenv.NodeModule(t, "."), pkg.Abs("node_modules")); err != nil {
		t.Fatal(err)
	}
	testenv.Write(t, pkg.Dir, map[string]string{"app/real.ts": `export { useActionState } from "react";`})
	if _, err := WriteEditorFiles(t.Context(), pkg); err != nil {
		t.Fatal(err)
	}
	typeCheck(t, pkg.Abs("app"))
}

func TestTheBrowsersConfigMakesWayForTheSandboxs(t *testing.T) {
	dir := testenv.Dir(t, map[string]string{"package.json": `{"name": "p", "neuralis": {"app": {"module": {"entry": "dist/app/host.js"}}}}`})
	hasDOM := func(config string) bool { return strings.Contains(testenv.Read(t, dir, config), "DOM") }
	if add(t, dir, Part{Kind: "skill", Name: "first"}); !hasDOM("tsconfig.json") {
		t.Error("browser code alone lacks the browser's types")
	}
	if add(t, dir, Part{Kind: "tool", Name: "ping"}); hasDOM("tsconfig.json") || !hasDOM("app/tsconfig.json") {
		t.Error("the two kinds of code do not each have their own types")
	}
}

func TestALinkCannotTurnTheGeneratedFoldersOnOthers(t *testing.T) {
	dir := testenv.Dir(t, map[string]string{"p/package.json": `{"name": "p", "neuralis": {}}`, "other/types/mine": "mine"})
	if err := os.Symlink("../other", filepath.Join(dir, "p/.neuralis")); err != nil {
		t.Fatal(err)
	}
	pkg, err := kernel.Load(t.Context(), vfs.Disk, filepath.Join(dir, "p"), kernel.Declared)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := WriteEditorFiles(t.Context(), pkg); err == nil || testenv.Read(t, dir, "other/types/mine") != "mine" {
		t.Errorf("got %v", err)
	}
}
