package build_test

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"neuralis/internal/build"
	"neuralis/internal/build/bundle"
	"neuralis/internal/project"
	"neuralis/internal/testenv"
	"neuralis/internal/vfs"
)

// largeLibrary is an installed package that is large enough for a stage of its own.
func largeLibrary(name, code string) files {
	return files{
		"node_modules/" + name + "/package.json": `{"type": "module"}`,
		"node_modules/" + name + "/index.js":     fmt.Sprintf("Object.freeze([%q]);\n%s", strings.Repeat("x", 50_000), code),
	}
}

const library = `(globalThis.order ??= []).push("library");
Promise.resolve().then(() => order.push("job"));
export const version = "one", unused = () => "shaken";
export let count = 0;
export function increment() { count++; }
export function fail() { throw new Error("from the library"); }`

func using(names, expression string) files {
	return files{probe: fmt.Sprintf("import { %s } from 'library';\n%s", names, says(expression))}
}

func stagesOf(t *testing.T, dir string) int {
	t.Helper()
	bundled, err := loadDir(t, dir).Bundle(t.Context())
	testenv.Must(t, err)
	program, err := bundled.ForCompiler(t.Context())
	testenv.Must(t, err)
	return len(program.Stages)
}

func filesIn(t *testing.T, dir string) (paths []string) {
	t.Helper()
	testenv.Must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			paths = append(paths, path)
		}
		return err
	}))
	return paths
}

// makeWith builds with that cache folder, and with a source map as `dev` does if mapped is set.
func makeWith(t *testing.T, dir, cacheDir string, mapped bool) build.Result {
	t.Helper()
	ctx := testenv.WithCache(t, cacheDir)
	pkg, err := project.Load(ctx, vfs.New(nil), dir, project.Options{Bundle: bundle.Options{SourceMap: mapped}})
	testenv.Must(t, err)
	result, err := build.Builder{Compiler: embedded()}.Build(ctx, pkg)
	if testenv.Must(t, err); result.Module == nil {
		t.Fatalf("the build gave %q", describe(dir, result.Findings))
	}
	return result
}

func expectSameBuild(t *testing.T, step, dir string, got, want build.Result) {
	t.Helper()
	if !maps.EqualFunc(got.Artifacts, want.Artifacts, func(a, b []byte) bool { return string(a) == string(b) }) {
		t.Errorf("%s: the artifacts differ", step)
	}
	if got, want := fmt.Sprint(describe(dir, got.Findings), got.Logs), fmt.Sprint(describe(dir, want.Findings), want.Logs); got != want {
		t.Errorf("%s: got %s, want %s", step, got, want)
	}
}

func TestCachesChangeNoByteAcrossEdits(t *testing.T) {
	dir, warm := newPackage(t, largeLibrary("library", library)), t.TempDir()
	mustBuild(t, newPackage(t, files{probe: plain})) // the engine is loaded with the usual cache
	testenv.Write(t, dir, largeLibrary("second", `order.push("second"); export const second = 2;`))
	const first, both = "import { version } from 'library'; (globalThis as any).order.push('own');", "import '../first.ts'; import { second } from 'second';"
	frozen := `console.log("loading"); export const version = [Date.now(), Math.random()];`
	for _, step := range []struct {
		name   string
		edit   files
		stages int
		want   string // "" for whatever a cold build answers
	}{
		{"the first build", using("version", "version"), 2, `"one"`},
		{"an edit", using("version", "version + '!'"), 2, `"one!"`},
		{"less is shaken out", using("version, unused", "version + unused()"), 2, `"oneshaken"`},
		{"more is shaken out", using("version", "version"), 2, `"one"`},
		{"the library changes", largeLibrary("library", strings.Replace(library, "one", "two", 1)), 2, `"two"`},
		{"a new global", using("version", "new URL('http://a/' + version).href"), 2, `"http://a/two"`},
		{"a new part of the layer", using("version", "await new Promise((done) => setTimeout(done, 1, version))"), 2, `"two"`},
		{"a live binding", using("count, increment", "(increment(), count)"), 1, `1`},
		{"strict mode", using("version", "version + (function (this: unknown) { return this; })()"), 2, `"twoundefined"`},
		{"code between two libraries", files{"src/first.ts": first + "Object.freeze(version);", probe: both + says("[second, order]")}, 3, `[2,["library","own","second","job"]]`},
		{"an edit between them", files{"src/first.ts": strings.Replace(first, "own", "new", 1) + "Object.freeze(version);"}, 3, `[2,["library","new","second","job"]]`},
		{"a library that logs and reads the clock", files{
			"node_modules/library/index.js": largeLibrary("library", frozen)["node_modules/library/index.js"],
			probe:                           "import { version } from 'library'; const own = [Date.now(), Math.random()];" + says("[version, own]"),
		}, 2, ""},
	} {
		testenv.Write(t, dir, step.edit)
		cold := makeWith(t, dir, t.TempDir(), false)
		expectSameBuild(t, step.name, dir, makeWith(t, dir, warm, true), cold)
		expectSameBuild(t, step.name+", again", dir, makeWith(t, dir, warm, false), cold)
		if got := call(t, inGoSDK(t, cold.Module, newHost()), tool("probe", "{}")); step.want != "" && got != value(step.want) {
			t.Errorf("%s: got %s, want %s", step.name, got, step.want)
		}
		if got := stagesOf(t, dir); got != step.stages {
			t.Errorf("%s: %d stages, want %d", step.name, got, step.stages)
		}
	}
}

func TestAnEditResumesAfterTheDependencies(t *testing.T) {
	dir, cacheDir := newPackage(t, largeLibrary("library", library)), t.TempDir()
	mustBuild(t, newPackage(t, files{probe: plain}))
	testenv.Write(t, dir, using("version", "version"))
	makeWith(t, dir, cacheDir, false)
	before := map[string]fs.FileInfo{}
	for _, path := range filesIn(t, cacheDir) {
		before[path], _ = os.Stat(path) // without it, the comparison fails
	}
	testenv.Write(t, dir, using("version", "\n\nversion.length"))
	want := makeWith(t, dir, cacheDir, false)
	for _, path := range filesIn(t, cacheDir) {
		if info, err := os.Stat(path); err != nil || !os.SameFile(info, before[path]) {
			t.Errorf("the edit made %s again (%v)", path, err)
		}
	}

	for name, damage := range map[string]func([]byte) []byte{
		"emptied":   func([]byte) []byte { return nil },
		"truncated": func(data []byte) []byte { return data[:len(data)/2] },
		"flipped":   func(data []byte) []byte { data[len(data)/2] ^= 1; return data },
	} {
		for _, path := range filesIn(t, cacheDir) {
			if data := []byte(testenv.Read(t, path)); len(data) > 0 {
				testenv.Must(t, os.WriteFile(path, damage(data), 0o600))
			}
		}
		expectSameBuild(t, name, dir, makeWith(t, dir, cacheDir, false), want)
	}
	expectSameBuild(t, "no folder", dir, makeWith(t, dir, filepath.Join(dir, "package.json"), false), want)
}

func TestStacksLeadToTheSourceFromAnyStage(t *testing.T) {
	dir := newPackage(t, largeLibrary("library", library))
	testenv.Write(t, dir, files{probe: "import { fail } from 'library';\n\nexport default function probe() {\n  fail();\n}"})
	for range 2 {
		result := mustBuild(t, dir)
		stack := result.MapStack(call(t, inGoSDK(t, result.Module, newHost()), tool("probe", "{}")))
		if !strings.Contains(stack, "at fail (node_modules/library/index.js:7:") || !strings.Contains(stack, "at probe (src/tools/probe.ts:4:3)") {
			t.Errorf("got %s", stack)
		}
	}
	for code, want := range map[string]string{"fail();": "probe.ts:3:1 ", "Object.freeze(fail);\nthrow 'text';": "probe.ts:4:", "Object.freeze(fail);\n/(?<a>.)(?<a>.)/.test('');": "probe.ts:4:"} {
		testenv.Write(t, dir, files{probe: "import { fail } from 'library';\n" + plain + code})
		if got := describe(dir, tryBuild(t, dir).Findings); len(got) != 1 || !strings.Contains(got[0], want) {
			t.Errorf("%s gives %q, want %s", code, got, want)
		}
	}
}
