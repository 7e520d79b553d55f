package build

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"neuralis/internal/build/abi"
	"neuralis/internal/build/bundle"
	"neuralis/internal/compiler"
	"neuralis/internal/diag"
	"neuralis/internal/kernel/routes"
	"neuralis/internal/testenv"
	"neuralis/internal/vfs"
)

type files = map[string]string

// standInModule takes the place of a compiled one: a verdict reads only its stamp.
const standInModule = "\x00asm\x01\x00\x00\x00"

func sourcesOf(t *testing.T, dir string) Sources {
	var findings diag.List
	handlers := routes.ListHandlers(vfs.Disk, dir, &findings)
	program, err := bundle.New(t.Context(), vfs.Disk, dir, handlers, bundle.Options{})
	testenv.Must(t, err)
	return Sources{program, handlers, routes.Read(vfs.Disk, dir, handlers.Routes, &findings), nil}
}

func builtPackage(t *testing.T, restamp func(*abi.Stamp)) string {
	t.Helper()
	dir := testenv.Dir(t, files{
		"package.json":                  `{"imports": {"#word": "./src/one.ts"}, "dependencies": {"dep": "1", "@acme/new": "1"}}`,
		"tsconfig.json":                 `{"extends": "./base.json", "compilerOptions": {"paths": {"~/*": ["./first/*", "./src/*"]}}}`,
		"base.json":                     `{}`,
		"src/tools/a.ts":                "import a from '../lib'; import b from 'dep'; import c from '#word'; import d from '~/two';\nexport default () => [a, b, c, d, class { field?: 1 }];",
		"src/routes/r.ts":               "export const pattern = 'r', GET = () => {};",
		"src/lib/index.ts":              "export default 0;",
		"src/one.ts":                    "\n/*! A licence\n * of two lines. */\nexport default `a\nb`;",
		"src/two.ts":                    "export default 2;",
		"node_modules/dep/package.json": `{"main": "a.js"}`,
		"node_modules/dep/a.js":         "export default 'a';",
		"node_modules/dep/b.js":         "export default 'b';",
	})
	sources := sourcesOf(t, dir)
	backEnd, err := compiler.New(compiler.Embedded)
	testenv.Must(t, err)
	artifacts := sources.stampLocal(sources.Program.Source, []byte(standInModule), backEnd)
	stamp, _ := abi.ReadStamp(artifacts[ModuleFile])
	restamp(&stamp)
	artifacts[ModuleFile] = stamp.Apply(artifacts[ModuleFile])
	testenv.Must(t, artifacts.Publish(t.Context(), dir, DistFolder))
	return dir
}

func TestVerdict(t *testing.T) {
	const indirect, other = "a dependency, a setting", "export default 9;"
	for name, c := range map[string]struct {
		write   files
		remove  string
		restamp func(*abi.Stamp)
		want    Freshness
		reason  string
	}{
		"untouched":            {want: Fresh},
		"the same text again":  {write: files{"src/two.ts": "export default 2;"}, want: Fresh},
		"files of no weight":   {write: files{"README.md": "", "src/tools/a.test.ts": "", "src/unused.ts": "", "dist/app/host.js": ""}, want: Fresh},
		"no module":            {remove: "dist/package.wasm", want: Missing},
		"another's module":     {write: files{"dist/package.wasm": standInModule}, want: Foreign},
		"a cut module":         {write: files{"dist/package.wasm": standInModule + "\x00\x7f"}, want: Stale, reason: "damaged"},
		"an edit":              {write: files{"src/one.ts": other}, want: Stale, reason: `"src/one.ts" has changed`},
		"a broken edit":        {write: files{"src/one.ts": "="}, want: Stale, reason: "no longer builds"},
		"a broken dependency":  {remove: "node_modules/dep/a.js", want: Stale, reason: "no longer builds"},
		"a new dependency":     {write: files{"src/one.ts": "export { default } from '@acme/new/deep';"}, want: Stale, reason: `"src/one.ts" has changed`},
		"no install":           {remove: "node_modules", want: Unverified, reason: `"dep" is not installed`},
		"a wrong alias":        {write: files{"src/one.ts": "export { default } from '~/three';"}, want: Stale, reason: "no longer builds"},
		"a new tool":           {write: files{"src/tools/b.ts": other}, want: Stale, reason: `"src/tools/b.ts" is new`},
		"a new lifecycle":      {write: files{"src/lifecycle.ts": ""}, want: Stale, reason: "is new"},
		"a deleted route":      {remove: "src/routes/r.ts", want: Stale, reason: `"src/routes/r.ts" is no longer`},
		"a file over a folder": {write: files{"src/lib.ts": other}, want: Stale, reason: `"src/lib.ts" is new`},
		"an earlier path":      {write: files{"first/two.ts": other}, want: Stale, reason: `"first/two.ts" is new`},
		"package.json":         {write: files{"package.json": `{"imports": {"#word": "./src/two.ts"}}`}, want: Stale},
		"an inherited setting": {write: files{"base.json": `{"compilerOptions": {"useDefineForClassFields": false}}`}, want: Stale, reason: indirect},
		"a dependency":         {write: files{"node_modules/dep/a.js": other}, want: Stale, reason: indirect},
		"a dependency's main":  {write: files{"node_modules/dep/package.json": `{"main": "b.js"}`}, want: Stale, reason: indirect},
		"a nearer dependency":  {write: files{"src/node_modules/dep/index.js": other}, want: Stale, reason: indirect},
		"no routes.json":       {remove: "dist/routes.json", want: Stale, reason: "routes.json"},
		"another routes.json":  {write: files{"dist/routes.json": "[]\n"}, want: Stale, reason: "routes.json"},
		"another compiler":     {restamp: func(s *abi.Stamp) { s.Fingerprint += "x" }, want: Stale, reason: "another version"},
		"another wire format":  {restamp: func(s *abi.Stamp) { s.Wire++ }, want: Stale, reason: "another version"},
		"built by extism-js":   {restamp: func(s *abi.Stamp) { s.Compiler = compiler.ExtismJS }, want: Fresh},
	} {
		t.Run(name, func(t *testing.T) {
			if c.restamp == nil {
				c.restamp = func(*abi.Stamp) {}
			}
			dir := builtPackage(t, c.restamp)
			testenv.Write(t, dir, c.write)
			if c.remove != "" {
				testenv.Must(t, os.RemoveAll(filepath.Join(dir, c.remove)))
			}
			if got := sourcesOf(t, dir).Judge(dir); got.State != c.want || !strings.Contains(got.Reason, c.reason) {
				t.Errorf("got %v (%s), want %v (%s)", got.State, got.Reason, c.want, c.reason)
			}
		})
	}
}

func TestACheckoutWithCRLFAndBOMsChangesNothing(t *testing.T) {
	dir := builtPackage(t, func(*abi.Stamp) {})
	for _, name := range []string{"src/one.ts", "src/tools/a.ts", "dist/index.js", "dist/routes.json", "dist/plugin-interface.d.ts"} {
		testenv.Write(t, dir, files{name: diag.BOM + strings.ReplaceAll(testenv.Read(t, dir, name), "\n", "\r\n")})
	}
	if got := sourcesOf(t, dir).Judge(dir); got.State != Fresh {
		t.Errorf("dist/ is not fresh: %s", got.Reason)
	}
}
