package build_test

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tetratelabs/wazero"

	"neuralis/internal/build"
	"neuralis/internal/build/bundle"
	"neuralis/internal/compiler"
	"neuralis/internal/project"
	"neuralis/internal/testenv"
	"neuralis/internal/vfs"
)

func TestFindings(t *testing.T) {
	const route = "src/routes/r.ts"
	dependency := func(code string) files {
		return files{
			probe:                         "// A tool.\nimport 'outer';\n" + plain,
			"node_modules/outer/index.js": "import 'inner';",
			"node_modules/inner/index.js": code,
		}
	}
	for name, c := range map[string]struct {
		source files
		want   []string // the start of the one finding, and then parts of it
	}{
		"syntax":                          {files{probe: "const a = 1;\nconst é = ;"}, []string{probe + ":2:11 build/syntax"}},
		"syntax after a BOM":              {files{probe: "\uFEFFconst a = ;"}, []string{probe + ":1:11 build/syntax"}},
		"syntax in a route":               {files{route: "export const pattern = ;"}, []string{route + ":1:24 build/syntax"}},
		"UTF-16":                          {files{route: "\xff\xfee\x00"}, []string{route + ":1:1 file/encoding"}},
		"top-level await":                 {files{probe: "await 1;\n" + plain}, []string{probe + ":1:1 build/syntax", "init"}},
		"node: import":                    {files{probe: "import 'node:fs/promises';\n" + plain}, []string{probe + ":1:8 build/node-import", "ctx.data", "ctx.fs"}},
		"bare builtin":                    {files{probe: "require('net');\n" + plain}, []string{probe + ":1:9 build/node-import", "fetch"}},
		"builtin in a dependency":         {dependency("import http from 'http'; globalThis.get = () => http.get();"), []string{"package.json", "build/dependency-needs-node", `dependency "inner"`}},
		"builtins in a direct dependency": {files{probe: "\nimport 'a';\n" + plain, "node_modules/a/index.js": "globalThis.all = [require('os'), require('path'), require('node:fs'), require('fs')];"}, []string{probe + ":2:8 build/dependency-needs-node", `"a"`, ": fs, os"}},
		"an address":                      {files{probe: "import 'https://example.com/a.js';\n" + plain}, []string{probe + ":1:8 build/unresolved-import", "npm"}},
		"a markdown file":                 {files{probe: "import '../a.md';\n" + plain, "src/a.md": ""}, []string{probe + ":1:8 build/syntax", "type: 'text'"}},
		"import.meta":                     {files{probe: says("import.meta.url")}, []string{probe + ":1:", "empty in the sandbox"}},
		"a computed import":               {files{probe: "\n" + says("import(args.name)")}, []string{probe + ":2:", "build/suspicious-code", "computed name"}},
		"a computed require":              {files{probe: "\n" + says("require(args.name)")}, []string{probe + ":2:", "build/suspicious-code", "computed name"}},
		"a value from the PDK":            {files{probe: "import { defineTool } from '@neuralis/package-system/pdk-guest';\nexport default defineTool();"}, []string{probe + ":1:10 build/syntax", `"defineTool" is used as a value`}},
		"an undeclared name":              {files{probe: "\ncount = 1;\n" + plain}, []string{probe + ":2:", "count is not defined"}},
		"a thrown string":                 {files{probe: "try { throw 1 } catch {}\nif (!Object.is(1, 2)) throw 'no';\n" + plain}, []string{probe + ":2:", "Uncaught no"}},
		"not installed":                   {files{probe: "import '@a/b/c';\n" + plain}, []string{probe + ":1:8 build/unresolved-import", "npm install", `"@a/b"`}},
		"the kernel itself":               {files{probe: "import '@neuralis/package-system';\n" + plain}, []string{probe + ":1:8 build/unresolved-import", "pdk-guest"}},
		"no such export":                  {files{probe: "import { b } from '../a.js';\nexport default b;", "src/a.ts": "export const a = 1;"}, []string{probe + ":1:10 build/syntax", `"b"`}},
		"no default export":               {files{probe: "export const probe = () => 1;"}, []string{probe + ":1:1 build/no-handler", "no default export"}},
		"an empty tool":                   {files{probe: ""}, []string{probe + ":1:1 build/no-handler"}},
		"default is no function":          {files{"src/tools/a.ts": plain, probe: "export default {};"}, []string{probe + ":1:1 build/no-handler", "is an object, not a function"}},
		"method is no function":           {files{route: "export const pattern = 'r', GET = 1;"}, []string{route + ":1:1 build/no-handler", "GET is a number"}},
		"init is no function":             {files{"src/lifecycle.ts": "export const init = null;"}, []string{"src/lifecycle.ts:1:1 build/no-handler", "init is null"}},
		"missing global":                  {files{probe: "type A = 1;\nconst home = Deno.cwd();\n" + plain}, []string{probe + ":2:14 build/load-failed", "Deno is not defined", "no __dirname, document or window"}},
		"a rejection":                     {files{probe: "async function main() { await 0;\nthrow new Error('late'); }\nmain().then(() => {});\n" + plain}, []string{probe + ":2:", "build/load-failed", "Error: late"}},
		"fetch at load":                   {files{probe: "\nconst rates = fetch('https://example.com/');\n" + plain}, []string{probe + ":2:", "needs the host"}},
		"throw in a helper":               {files{probe: "import '../a.js';\n" + plain, "src/a.ts": "\n\nthrow new Error('no');"}, []string{"src/a.ts:3:", "Error: no"}},
		"throw in a dependency":           {dependency("document.title;\nwindow.a = 1;"), []string{probe + ":2:8 build/load-failed", `in "inner"`}},
		"throw in CommonJS":               {dependency("module.exports = window.a;"), []string{probe + ":2:8 build/load-failed", `in "inner"`}},
		"the host at load":                {files{probe: "\nHttp.request({ url: 'x' });\n" + plain}, []string{probe + ":2:", "needs the host"}},
		"a bad regex":                     {files{probe: "const good = /a/g;\nexport default () => [good, /a{2,1}/];"}, []string{probe + ":2:29 build/syntax", "repetition"}},
		"frozen clock":                    {files{probe: "const t0 = Date.now();\n" + says("t0")}, []string{probe + ":1:", "build/frozen-value", "clock"}},
		"frozen randomness":               {files{probe: "const id = Math.random();\n" + says("id")}, []string{probe + ":1:", "build/frozen-value", "random"}},
		"frozen in a dependency":          {dependency("globalThis.seed = new Date();"), []string{probe + ":2:8 build/frozen-value", `"inner" reads the clock`}},
		"only what is no handler":         {files{"src/tools/_a.ts": plain, "src/tools/a.test.ts": plain}, []string{"package.json:1:", "No buildable source"}},
	} {
		t.Run(name, func(t *testing.T) {
			dir := newPackage(t, c.source)
			result := tryBuild(t, dir)
			got := describe(dir, result.Findings)
			if len(got) != 1 || !strings.HasPrefix(got[0], c.want[0]) || slices.ContainsFunc(c.want, func(part string) bool { return !strings.Contains(got[0], part) }) {
				t.Errorf("got %q, want one finding with %q", got, c.want)
			}
			if _, err := os.Stat(filepath.Join(dir, "dist")); (err != nil) != result.Findings.HasErrors() {
				t.Errorf("dist/ should be there only without errors: %v", err)
			}
		})
	}
}

func TestAHangAtLoadEndsAtTheCapAndAtItsLine(t *testing.T) {
	for name, hang := range map[string]string{
		"no call":       "let n = 0;\nfor (;;) n++;\nwhile (n) n--;",
		"a call":        "let n = 1;\nwhile (n) n = Math.abs(n);\nwhile (n) n--;",
		"in a block":    "try {\n  while (true) {}\n} catch {}",
		"in a function": "spin();\nfunction spin() { for (;;) {} }",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := newPackage(t, files{"src/tools/a.ts": "console.log('started');\nfor (let i = 0; i < 2; i++) String(i);\nString(1);\n" + plain, probe: hang + "\n" + plain})
			var result build.Result
			// On a busy machine a short cap may pass before the program has started.
			for limit := time.Second; len(result.Logs) == 0 && limit < time.Minute; limit *= 4 {
				backEnd, err := compiler.New(compiler.Embedded, compiler.WithTimeout(limit))
				testenv.Must(t, err)
				result, err = build.Builder{Compiler: backEnd}.Build(t.Context(), loadDir(t, dir))
				testenv.Must(t, err)
			}
			if got := describe(dir, result.Findings); len(got) != 1 || !strings.HasPrefix(got[0], probe+":2:") || !strings.Contains(got[0], "timed out") {
				t.Errorf("got %q", got)
			}
		})
	}
}

func TestOrdinarySourceBuildsAndAnswers(t *testing.T) {
	odd := "a b'${c}`;é"
	dir := newPackage(t, files{
		"tsconfig.json":                     `{"compilerOptions": {"paths": {"@lib/*": ["./src/lib/*"]}}} // a comment`,
		"src/lib/word.ts":                   "export default () => ({ content: [], value: 'alias' });",
		"src/lib/units.json":                `{"km": 1000}`,
		"node_modules/main/package.json":    `{"main": "lib.js"}`,
		"node_modules/main/lib.js":          "try { require('fs') } catch {}\nmodule.exports = new TextDecoder().decode(Uint8Array.of(109));",
		"node_modules/module/package.json":  `{"module": "lib.js"}`,
		"node_modules/module/lib.js":        "export default 'module';",
		"node_modules/browser/package.json": `{"main": "node.js", "browser": "lib.js"}`,
		"node_modules/browser/lib.js":       "export default 'browser';",
		"node_modules/exports/package.json": `{"browser": "no.js", "exports": {"node": "./no.js", "worker": "./lib.js", "browser": "./no.js"}}`,
		"node_modules/exports/lib.js":       "export default 'exports';",

		"src/tools/reexport.ts":            "export { default } from '@lib/word';",
		"src/tools/renamed.ts":             "import '@neuralis/package-system/pdk-guest';\nconst a = () => ({ content: [], value: 'renamed' }); export { a as default };",
		"src/tools/json.ts":                "import units from '../lib/units.json' with { type: 'json' };\n" + says("units.km"),
		"src/tools/fields.ts":              "import a from 'main'; import b from 'module'; import c from 'browser'; import d from 'exports';\n" + says("[a, b, c, d]"),
		"src/tools/env.ts":                 says("process.env.NODE_ENV"),
		"src/tools/dynamic.ts":             says("(await import('../lib/word.js')).default().value"),
		"src/tools/shadow.ts":              "class Uint8Array {} const Host = 1, DataView = 2;\n" + says("[typeof Uint8Array, Host, DataView]"),
		"node_modules/seeded/index.js":     "export const seed = Math.random();",
		"src/tools/late.ts":                says("typeof (await import('seeded')).seed"),
		"node_modules/umd/index.js":        "if (typeof module === 'object') module.exports = {}; export default typeof exports;",
		"src/tools/umd.ts":                 "import kind from 'umd';\n" + says("kind"),
		"src/lib/a.md":                     "# A",
		"src/tools/text.ts":                "import text from '../lib/a.md' with { type: 'text' };\n" + says("text"),
		"src/tools/caught.ts":              "const failed = Promise.reject(1), caught = (async () => { await 0; try { await failed } catch (e) { return e } })();\n" + says("(Promise.reject(2), await caught)"),
		"src/tools/wrapper.ts":             "const crypto = { id: () => globalThis.crypto.randomUUID() }, own = 1;\n" + says("[crypto.id().length, 'own' in globalThis, own]"),
		"node_modules/sloppy/package.json": "{}",
		"node_modules/sloppy/index.js":     "with ({ a: 1 }) leaked = a;\nmodule.exports = (name) => name ? require(name) : leaked;",
		"src/tools/sloppy.ts":              "import get from 'sloppy';\n" + says("get()"),
		"src/tools/constructor.ts":         says("'mine'"),
		"src/tools/" + odd + ".ts":         says("'odd'"),

		"src/tools/probe.test.ts": "not code",
		"src/tools/sub/nested.ts": "not code",
		"src/routes/_shared.ts":   "not code",
		"src/routes/ambient.d.ts": "not code",
	})
	result := mustBuild(t, dir)
	in := inGoSDK(t, result.Module, newHost())
	answers := map[string]string{
		"reexport": `"alias"`, "renamed": `"renamed"`, "json": "1000", "fields": `["m","module","browser","exports"]`, "env": `"production"`,
		"dynamic": `"alias"`, "shadow": `["function",1,2]`, "constructor": `"mine"`, "late": `"number"`, "umd": `"undefined"`, "text": `"# A"`, odd: `"odd"`,
		"wrapper": "[36,false,1]", "sloppy": "1", "caught": "1",
	}
	for name, want := range answers {
		if got := call(t, in, tool(name, "{}")); got != value(want) {
			t.Errorf("%s gave %s, want %s", name, got, want)
		}
	}
	if want := slices.Sorted(maps.Keys(answers)); !slices.Equal(result.Tools, want) {
		t.Errorf("the tools are %q, want %q", result.Tools, want)
	}
}

func TestAHandlerCannotChangeWhatCtxTellsIt(t *testing.T) {
	module := mustBuild(t, newPackage(t, files{
		probe: says("(ctx.session.userId = ctx.context.trust = 'changed', [ctx.session.userId, ctx.context.trust])"),
	})).Module
	if got := call(t, inGoSDK(t, module, newHost()), tool("probe", "{}")); got != value(`["u1","trusted"]`) {
		t.Errorf("got %s", got)
	}
}

func TestTheSameSourceGivesTheSameBytesAnywhere(t *testing.T) {
	source := files{probe: "import a from 'a';\n" + says("a")}
	modules := files{
		"a/package.json": `{"browser": {"./node.js": false}}`,
		"a/index.js":     "/*! a licence */ require('./node.js'); module.exports = require('b').default;",
		"a/node.js":      "",
		"b/index.js":     "export default 1;",
	}
	var first files
	for _, layout := range []struct{ pkg, modules, link, target string }{
		{pkg: "pkg", modules: "pkg/node_modules"},
		{pkg: "a deeper/földer", modules: "node_modules"},
		{pkg: "x/y/pkg", modules: "store/node_modules", link: "x/y/pkg/node_modules", target: "store/node_modules"},
		{pkg: "real/pkg", modules: "real/pkg/node_modules", link: "pkg", target: "real/pkg"},
	} {
		root := t.TempDir()
		dir := filepath.Join(root, layout.pkg)
		testenv.Write(t, dir, files{"package.json": manifest, probe: source[probe]})
		testenv.Write(t, filepath.Join(root, layout.modules), modules)
		if layout.link != "" {
			testenv.Must(t, os.Symlink(filepath.Join(root, layout.target), filepath.Join(root, layout.link)))
		}
		if layout.target == layout.pkg {
			dir = filepath.Join(root, layout.link)
		}
		mustBuild(t, dir)
		built := distFiles(t, dir)
		if first == nil {
			first = built
		}
		for name, content := range built {
			if content != first[name] || strings.Contains(content, root) {
				t.Errorf("with %+v, %s depends on the folder", layout, name)
			}
		}
	}
}

func TestAFailedBuildLeavesDistAndAGoodOneLeavesOtherFiles(t *testing.T) {
	dir := newPackage(t, files{probe: plain, "dist/app/host.js": "ui", "dist/.staging/package.wasm": "left by a killed build"})
	mustBuild(t, dir)
	good := distFiles(t, dir)
	if got, want := slices.Sorted(maps.Keys(good)), []string{"app/host.js", "index.js", "package.wasm", "plugin-interface.d.ts", "routes.json"}; !slices.Equal(got, want) {
		t.Errorf("dist/ holds %q, want %q", got, want)
	}
	for _, broken := range []string{"const = ;", "window.close();\n" + plain} {
		testenv.Write(t, dir, files{probe: broken})
		pkg := loadDir(t, dir)
		result, err := build.Builder{Compiler: embedded()}.Build(t.Context(), pkg)
		testenv.Must(t, err)
		if result.Module != nil || !maps.Equal(distFiles(t, dir), good) {
			t.Errorf("%q changed dist/", broken)
		}
		if !slices.ContainsFunc(pkg.Files.Inputs(), func(path string) bool { return filepath.Base(path) == "probe.ts" }) {
			t.Errorf("a watcher would not see the repair of %q in %q", broken, pkg.Files.Inputs())
		}
	}
	testenv.Write(t, dir, files{probe: says("2")})
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := (build.Builder{Compiler: embedded()}).Build(cancelled, loadDir(t, dir)); err == nil || !maps.Equal(distFiles(t, dir), good) {
		t.Errorf("an interrupted build gave %v, or changed dist/", err)
	}
}

func TestConcurrentBuildsOfDifferentSourceLeaveOneWholeSet(t *testing.T) {
	dir := newPackage(t, nil)
	var sets []files
	var builds sync.WaitGroup
	var compiling sync.WaitGroup
	const count = 6
	compiling.Add(count)
	for i := range count {
		source := files{"src/routes/r.ts": fmt.Sprintf("export const pattern = 'r%d', GET = () => ({ status: 200 });", i)}
		alone := newPackage(t, source)
		mustBuild(t, alone)
		sets = append(sets, distFiles(t, alone))

		testenv.Write(t, dir, source)
		pkg, bundled := loadDir(t, dir), make(chan struct{})
		builder := build.Builder{Compiler: embedded(), OnStep: func(step string) {
			if step == "compiling" {
				close(bundled)
			} else if strings.HasPrefix(step, "writing") {
				compiling.Done()
				compiling.Wait()
			}
		}}
		builds.Go(func() {
			if _, err := builder.Build(t.Context(), pkg); err != nil {
				t.Error(err)
			}
		})
		<-bundled
	}
	builds.Wait()
	got := distFiles(t, dir)
	if !slices.ContainsFunc(sets, func(set files) bool { return maps.Equal(set, got) }) {
		t.Errorf("dist/ is a mixed set of %q", slices.Sorted(maps.Keys(got)))
	}
}

func TestEnsureBuildsOnlyWhenItMust(t *testing.T) {
	dir := newPackage(t, files{probe: says("1")})
	ensure := func(builds bool) build.Result {
		t.Helper()
		result, err := build.Builder{Compiler: embedded()}.Ensure(t.Context(), loadDir(t, dir))
		testenv.Must(t, err)
		if result.Built != builds || string(result.Module) != testenv.Read(t, dir, build.LocalFolder, build.ModuleFile) {
			t.Errorf("built is %v; want %v, and the module of %s", result.Built, builds, build.LocalFolder)
		}
		if _, err := os.Stat(filepath.Join(dir, build.DistFolder)); err == nil {
			t.Error("dist/ was written")
		}
		return result
	}
	ensure(true)
	ensure(false)
	testenv.Write(t, dir, files{probe: says("2")})
	ensure(true)
	if got := call(t, inGoSDK(t, ensure(false).Module, newHost()), tool("probe", "{}")); got != value("2") {
		t.Errorf("got %s", got)
	}
}

func TestAStackIsMappedOnlyToTheSourceThatMadeIt(t *testing.T) {
	for _, c := range []struct {
		sourceMap, removed bool
		want               string
	}{{false, false, probe + ":2:"}, {false, true, "index.js:"}, {true, true, probe + ":2:"}} {
		dir := newPackage(t, files{probe: "export default () => {\n  throw new Error('old');\n};"})
		pkg, err := project.Load(t.Context(), vfs.New(nil), dir, project.Options{Bundle: bundle.Options{SourceMap: c.sourceMap}})
		testenv.Must(t, err)
		result, err := build.Builder{Compiler: embedded()}.Build(t.Context(), pkg)
		testenv.Must(t, err)
		testenv.Write(t, dir, files{probe: plain})
		if c.removed {
			testenv.Must(t, os.Remove(pkg.Abs(probe)))
		}
		if got := result.MapStack(call(t, inGoSDK(t, result.Module, newHost()), tool("probe", "{}"))); !strings.Contains(got, "("+c.want) {
			t.Errorf("%+v gave %s", c, got)
		}
	}
}

func TestABOMMovesNoColumnOfAStack(t *testing.T) {
	for _, mark := range []string{"", "\uFEFF"} {
		result := mustBuild(t, newPackage(t, files{probe: mark + "export default () => missing;"}))
		if got := result.MapStack(call(t, inGoSDK(t, result.Module, newHost()), tool("probe", "{}"))); !strings.Contains(got, probe+":1:22)") {
			t.Errorf("after %q, got %s", mark, got)
		}
	}
}

func TestAnInstalledPackageIsNotItsOwnDependency(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "node_modules", "demo")
	testenv.Write(t, dir, files{"package.json": manifest, probe: "import 'node:fs';\n" + plain})
	if got := describe(dir, tryBuild(t, dir).Findings); len(got) != 1 || !strings.Contains(got[0], `"node:fs" is part of Node`) {
		t.Errorf("got %q", got)
	}
}

func TestTheExampleKeepsToItsSizeBudget(t *testing.T) {
	if size := len(mustBuild(t, notesExample(t)).Module); size > 990_000 {
		t.Errorf("the module has grown to %d bytes", size)
	}
}

// An import that an older host lacks stops the whole package from loading.
func TestTheModuleImportsNothingNew(t *testing.T) {
	runtime := wazero.NewRuntimeWithConfig(t.Context(), wazero.NewRuntimeConfigInterpreter())
	module, err := runtime.CompileModule(t.Context(), mustBuild(t, newPackage(t, files{probe: plain})).Module)
	testenv.Must(t, err)
	imported := map[string][]string{}
	for _, function := range module.ImportedFunctions() {
		from, name, _ := function.Import()
		imported[from] = append(imported[from], name)
	}
	want := map[string]string{
		"extism:host/user": "call_route data_list data_read data_write emit_event get_config get_context sleep write_log",
		"extism:host/env": "alloc config_get error_set free http_headers http_request http_status_code input_length input_offset length " +
			"load_u64 load_u8 log_debug log_error log_info log_warn output_set store_u64 store_u8 var_get var_set",
		"wasi_snapshot_preview1": "clock_time_get fd_close fd_fdstat_get fd_seek fd_write poll_oneoff random_get",
	}
	for from, names := range imported {
		slices.Sort(names)
		if got := strings.Join(names, " "); got != want[from] {
			t.Errorf("from %s: got %s\nwant %s", from, got, want[from])
		}
	}
}

func BenchmarkBuildExample(b *testing.B) {
	dir := notesExample(b)
	for b.Loop() {
		mustBuild(b, dir)
	}
}
