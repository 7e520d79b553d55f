package coverage_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"neuralis/internal/build"
	"neuralis/internal/coverage"
	"neuralis/internal/diag"
	"neuralis/internal/live"
	"neuralis/internal/sandbox"
	"neuralis/internal/testenv"
	"neuralis/internal/testrun"
	"neuralis/internal/vfs"
)

func TestMain(m *testing.M) { testenv.Main(m) }

type silent struct{}

func (silent) Step(string)              {}
func (silent) Report(diag.Report) error { return nil }

// newPackage has one tool, go, which one test calls.
func newPackage(t *testing.T, files map[string]string) string {
	dir := testenv.Dir(t, map[string]string{
		"package.json": `{"name": "lab", "version": "1.0.0", "type": "module", "neuralis": {"id": "lab", "name": "lab", "runtime": {"type": "wasm"}}}`,
		"tools/go.json": `{"$schema": "http://json-schema.org/draft-07/schema#", "title": "Go", "description": "Runs.", "type": "object", "properties": {}, "additionalProperties": false,
			"x-neuralis": {"operation": "lab.go", "transport": "embedded", "annotations": {"category": "read"}}}`,
		"testing.json": `{"schema_version": 1, "tests": [{"tool": "go", "input": {}}]}`,
	})
	testenv.Write(t, dir, files)
	return dir
}

// runTests returns the coverage by file, and all that the tests logged and failed with.
func runTests(t *testing.T, dir string, measured bool, timeout time.Duration) (files map[string]coverage.File, output string) {
	run, err := testrun.Test(t.Context(), live.Runner{Observer: silent{}, Settings: sandbox.Settings{Timeout: timeout}}, vfs.New(nil), dir, testrun.TestOptions{
		Coverage: measured, OnBuilt: func(*testrun.TestRun, build.Result) {}, OnResult: func(*testrun.Result) {},
	})
	testenv.Must(t, err)
	if len(run.Results) == 0 {
		t.Fatalf("no test ran: %v", run.Findings)
	}
	for _, result := range run.Results {
		for _, line := range result.Log {
			output += line.Text + "\n"
		}
		for _, failure := range result.Failures {
			at, _ := failure.Place.Range()
			output += fmt.Sprintf("%d:%d %s %s\n", at.Line, at.Column, failure.Message, failure.CallError)
		}
	}
	files = map[string]coverage.File{}
	if measured {
		for _, file := range run.Coverage.Files {
			files[diag.Printer{Dir: dir}.Relative(file.Path)] = file
		}
	}
	return files, output
}

func TestSlowLinesAgreeWithC8(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/syntax.txtar")
	testenv.Must(t, err)
	ours := map[string]string{"src/tools/go.ts": `import { main } from "../lib/main.js";
		export default async () => { console.log(JSON.stringify(await main())); return { content: [] }; };`}
	nodes := map[string]string{"package.json": `{"type": "module"}`, "go.js": `import { main } from "./src/lib/main.js"; console.log(JSON.stringify(await main()));`}
	for i, file := range archive.Files {
		text := string(file.Data)
		if i%2 == 0 {
			text = strings.ReplaceAll(text, "\n", "\r\n")
		}
		ours[file.Name] = strings.NewReplacer("«", "", "»", "").Replace(text)
		nodes[strings.TrimSuffix(file.Name, ".ts")+".js"] = regexp.MustCompile("«.*?»").ReplaceAllStringFunc(text, func(types string) string {
			return strings.Repeat(" ", len(types)-len("«»"))
		})
	}
	c8 := exec.Command("node", filepath.Join(testenv.NodeModule(t, "c8"), "bin", "c8.js"), "--all", "--reporter=lcovonly", "node", "go.js")
	c8.Dir = testenv.Dir(t, nodes)
	expected, err := c8.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, expected)
	}
	files, output := runTests(t, newPackage(t, ours), true, 0)
	if output != string(expected) {
		t.Errorf("the code gave\n%s\nand under Node\n%s", output, expected)
	}

	var name string
	compared := 0
	for record := range strings.Lines(testenv.Read(t, c8.Dir, "coverage", "lcov.info")) {
		var number, hits int
		if path, ok := strings.CutPrefix(strings.TrimSpace(record), "SF:"); ok {
			name = strings.TrimSuffix(filepath.ToSlash(path), ".js") + ".ts"
		}
		if _, err := fmt.Sscanf(record, "DA:%d,%d", &number, &hits); err != nil || ours[name] == "" {
			continue
		}
		text := strings.TrimSpace(strings.Split(ours[name], "\n")[number-1])
		i := slices.IndexFunc(files[name].Lines, func(line coverage.Line) bool { return line.Number == number })
		if i < 0 && !hasNoCode.MatchString(text) {
			t.Errorf("%s:%d is not counted: %s", name, number, text)
		} else if i >= 0 && (files[name].Lines[i].Hits > 0) != (hits > 0) {
			t.Errorf("%s:%d has %d hits, and %d under c8: %s", name, number, files[name].Lines[i].Hits, hits, text)
		}
		compared++
	}
	if compared < 250 {
		t.Errorf("only %d lines were compared", compared)
	}
}

var hasNoCode = regexp.MustCompile(`^(//.*|interface .*|size: number;|([\s(){}\[\];,]|else|catch|finally)*)$`)

func unreached(file coverage.File) string {
	var lines, branches []int
	for _, line := range file.Lines {
		if line.Hits == 0 {
			lines = append(lines, line.Number)
		}
	}
	for _, branch := range file.Branches {
		if branch.Hits == 0 {
			branches = append(branches, branch.Line)
		}
	}
	return fmt.Sprintf("lines %v, branches %v of %d", lines, branches, len(file.Branches))
}

func TestWhatIsCounted(t *testing.T) {
	dir := newPackage(t, map[string]string{
		"tsconfig.json": `{"compilerOptions": {"strict": true}}`,
		"src/tools/go.ts": "\uFEFF" + `import { pick, Size } from "../lib/pick"; import old from "../lib/old.cjs"; import "../lib/long"; import "dep";
export default function (args: any) {
  console.log(old(), pick(Size.Small));
  if (!args.never) { const é = args?.a ?? "😀"; args.a?.b; (é ? null : args).crash; }
  return { content: [] };
}`,
		"src/lib/pick.ts": `export enum Size { Small, Large }
export function pick(size: Size, unit = "cm") {
  switch (size) {
    case Size.Small:
      return "small";
    case Size.Large:
      return size > 0 ? "large" : unit;
  }
  throw new Error("no size");
}`,
		"src/lib/old.cjs": `module.exports = function () {
  function strict() { "use strict"; return this; }
  return [typeof strict(), typeof (function () { return this; })()].join();
};`,
		"src/lib/pick.test.ts": `import { test } from "neuralis:test"; import { pick } from "./pick"; import "./helper";
test("large", () => { if (pick(1, "m")) throw new Error("from the test"); });`,
		"src/lib/helper.ts":         `import { beforeEach } from "neuralis:test"; beforeEach(() => {});`,
		"src/lib/long.ts":           "globalThis.sum = " + strings.Repeat("Math.PI + ", 1100) + "1;",
		"src/lib/broken.ts":         "export const = 1;\n\nlet a;",
		"src/lib/lowered.ts":        "type A = 1;\nexport function f(a: any) {\n  a.b.c ??= 1;\n}",
		"src/lib/types.ts":          "export type A = 1;",
		"src/lib/separator.ts":      "// a\u2028\nexport const a = 1;",
		"src/env.d.ts":              "declare const a: 1;",
		"scripts/release.ts":        "console.log(1);",
		"node_modules/dep/index.js": "globalThis.dep = 1;",
	})
	files, output := runTests(t, dir, true, 0)
	if _, plain := runTests(t, dir, false, 0); output != plain || !strings.Contains(plain, "src/tools/go.ts:4:") || !strings.Contains(plain, "undefined,object") {
		t.Errorf("with coverage the tests gave\n%s\nand without\n%s", output, plain)
	}
	expected := map[string]string{
		"src/tools/go.ts":      "lines [5], branches [4 4 4] of 7",
		"src/lib/pick.ts":      "lines [9], branches [7] of 5",
		"src/lib/lowered.ts":   "lines [2 3], branches [3] of 1",
		"src/lib/old.cjs":      "lines [], branches [] of 0",
		"src/lib/long.ts":      "lines [1], branches [] of 0",
		"src/lib/broken.ts":    "lines [1 3], branches [] of 0",
		"src/lib/separator.ts": "lines [2], branches [] of 0",
	}
	for name, file := range files {
		if got := unreached(file); got != expected[name] {
			t.Errorf("%s: %s; expected %s", name, got, expected[name])
		}
		if (file.Fault != "") != (name == "src/lib/long.ts" || name == "src/lib/broken.ts") {
			t.Errorf("%s has the fault %q", name, file.Fault)
		}
	}
	if len(files) != len(expected) {
		t.Errorf("%d files are counted; expected %d", len(files), len(expected))
	}
}

// The package is long enough for the cache to keep its probes.
func TestNothingStaleIsKeptBetweenRuns(t *testing.T) {
	tool := `globalThis.padding = "` + strings.Repeat("x", 20_000) + `";
export default function (args) {
  if (args.never) {
    throw new Error("never");
  }
  return { content: [] };
}`
	dir := newPackage(t, map[string]string{"tsconfig.json": `{"extends": "./base.json"}`, "base.json": "{}", "src/unloaded.ts": "import { A } from './a';\nexport const b = 1;"})
	for _, step := range []struct{ file, text, counted, expected string }{
		{"src/tools/go.ts", tool, "src/tools/go.ts", "lines [4], branches [3] of 2"},
		{"src/tools/go.ts", tool, "src/tools/go.ts", "lines [4], branches [3] of 2"},
		{"src/tools/go.ts", "\n" + tool, "src/tools/go.ts", "lines [5], branches [4] of 2"}, // the same bundle
		{"base.json", "{}", "src/unloaded.ts", "lines [2], branches [] of 0"},
		{"base.json", `{"compilerOptions": {"verbatimModuleSyntax": true}}`, "src/unloaded.ts", "lines [1 2], branches [] of 0"},
	} {
		testenv.Write(t, dir, map[string]string{step.file: step.text})
		if files, _ := runTests(t, dir, true, 0); unreached(files[step.counted]) != step.expected {
			t.Errorf("after writing %s, %s has %s; expected %s", step.file, step.counted, unreached(files[step.counted]), step.expected)
		}
	}
}

func TestACallThatTimesOutCounts(t *testing.T) {
	files, output := runTests(t, newPackage(t, map[string]string{"src/tools/go.ts": `const started = Date.now();
export default function () {
  while (started) {
    Math.abs(1);
  }
  return { content: [] };
}`}), true, time.Second/2)
	if got := unreached(files["src/tools/go.ts"]); got != "lines [6], branches [] of 0" || !strings.Contains(output, "timed out") {
		t.Errorf("%s, after %s", got, output)
	}
}
