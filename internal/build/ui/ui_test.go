package ui

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"neuralis/internal/diag"
	"neuralis/internal/hostkit"
	"neuralis/internal/kernel"
	"neuralis/internal/project"
	"neuralis/internal/testenv"
	"neuralis/internal/vfs"
)

type files = map[string]string

const (
	install   = "\nexport function installDemoHostComponents() {}\n"
	entryOnly = `"entry": "dist/app/host.js"`
	withCSS   = entryOnly + `, "css": "dist/app/host.css"`
)

func manifest(name, module string) string {
	return fmt.Sprintf("{\"name\": %q, \"type\": \"module\", \"neuralis\": {\"app\": {\n\"module\": {\n%s}}}}", name, module)
}

// workspace writes the package "demo", and gives its folder. Paths that start with ../ lie beside it.
func workspace(t *testing.T, source string, more files) string {
	dir := filepath.Join(t.TempDir(), "demo")
	testenv.Write(t, dir, files{"package.json": manifest("demo", entryOnly), "app/host.tsx": source + install})
	testenv.Write(t, dir, more)
	return dir
}

func loaded(t *testing.T, dir string) *project.Package {
	pkg, err := project.Load(t.Context(), vfs.New(nil), dir, project.Options{Trust: kernel.FirstParty})
	if err != nil {
		t.Fatal(err)
	}
	return pkg
}

func build(t *testing.T, dir string, options Options) Result {
	t.Helper()
	result, err := Build(t.Context(), loaded(t, dir), options)
	if err != nil {
		t.Fatal(err)
	}
	// Most of these tests install only the few files of the platform's library that they import.
	result.Findings = slices.DeleteFunc(result.Findings, func(f diag.Finding) bool { return f.Rule.ID == "kernel/unreadable" })
	return result
}

func mustBuild(t *testing.T, dir string) Result {
	t.Helper()
	result := build(t, dir, Options{})
	if len(diag.Merge(result.Findings)) > 0 {
		t.Fatalf("findings: %s", describe(dir, result.Findings))
	}
	return result
}

func describe(dir string, findings diag.List) string {
	var lines []string
	for _, finding := range diag.Merge(findings) {
		at, _ := finding.Place.Range()
		path := diag.Printer{Dir: vfs.RealPath(dir)}.Relative(vfs.RealPath(finding.Place.Path()))
		lines = append(lines, fmt.Sprintf("%s:%d %s %s: %s", path, at.Line, finding.Severity, finding.Rule.ID, finding.Message))
	}
	return strings.Join(lines, "\n")
}

func dist(t *testing.T, dir string) files {
	found := files{}
	err := fs.WalkDir(os.DirFS(dir), "dist", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			found[name] = testenv.Read(t, dir, name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

// inNode runs a script, in which load() imports the built module, and gives what it prints.
func inNode(t *testing.T, dir, script string) string {
	t.Helper()
	testenv.Write(t, dir, files{"try.mjs": `const load = () => import("./dist/app/host.js");` + script})
	output, err := exec.Command("node", filepath.Join(dir, "try.mjs")).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return strings.TrimSpace(string(output))
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func provider(name string) string {
	return manifest(name, entryOnly+`, "provides": ["`+name+`/store", "lodash/get"]`)
}

func TestEveryFormOfImportReadsTheTable(t *testing.T) {
	dir := workspace(t, `
		import React, { useState } from "react";
		import * as dom from "react-dom";
		import store, { count, bump } from "cards/store";
		import legacy from "legacy";
		import { theme } from "@acme/theme/store";
		export { useState as reexported } from "react";
		export const seen = async () => (bump(), [
			React.useState, useState, dom.createPortal, <p />, store, count, legacy, theme,
			(await import("react-dom/client")).createRoot, (await import("cards/store")).default, (await import("./lazy")).seen,
		]);`,
		files{
			"app/lazy.tsx":                          `import { useState } from "react"; export const seen = [useState, <i />].join("+");`,
			"node_modules/legacy/package.json":      `{}`,
			"node_modules/legacy/index.js":          `module.exports = require("react").useState + "+" + require("cards/store").default;`,
			"node_modules/@acme/theme/package.json": provider("@acme/theme"),
			"../any-folder/package.json":            provider("cards"),
		})
	record := mustBuild(t, dir).Record
	expect(t, fmt.Sprint(record), "{1 19 [@acme/theme/store cards/store react react-dom react-dom/client react/jsx-runtime]}")
	for _, wrap := range []string{"table", "new Map(Object.entries(table))"} {
		expect(t, inNode(t, dir, `
			const table = {
				"react": { useState: "hook" }, "react-dom": { createPortal: "portal" }, "react-dom/client": { createRoot: "root" },
				"react/jsx-runtime": { jsx: (tag) => tag }, "@acme/theme/store": { theme: "dark" },
				"cards/store": await import("data:text/javascript,export default 'store'; export let count = 0; export const bump = () => count++"),
			};
			globalThis.__neuralis_shared_modules__ = `+wrap+`;
			const module = await load();
			console.log(module.reexported, ...await module.seen());`),
			"hook hook hook portal p store 1 hook+store dark root store hook+i")
	}
}

func TestALazyFileKeepsItsExports(t *testing.T) {
	dir := workspace(t, `export const seen = async () => {
		const [plain, compiled, all] = await Promise.all([import("plain"), import("compiled"), import("./all")]);
		return [plain.named, plain.default.named, compiled.default, compiled.named, all.useState, all.own, all === await import("./all.js")];
	};`, files{
		"node_modules/plain/package.json":    "{}",
		"node_modules/compiled/package.json": "{}",
		"node_modules/plain/index.js":        `module.exports = { named: "a" };`,
		"node_modules/compiled/index.js":     `exports.__esModule = true; exports.default = "b"; exports.named = require("react").useState;`,
		"app/all.ts":                         `export * from "react"; export const own = "c";`,
	})
	mustBuild(t, dir)
	expect(t, inNode(t, dir, `globalThis.__neuralis_shared_modules__ = { react: { useState: "hook" } }; console.log(...await (await load()).seen())`),
		"a a b hook hook c true")
	if strings.Contains(testenv.Read(t, dir, EntryPath), "named:") {
		t.Error("the entry holds what import() should load")
	}
}

func TestAChunkLoadsWhateverItsSourceIsCalled(t *testing.T) {
	for _, name := range []string{"a#b", "a%20b"} {
		dir := workspace(t, `export const later = () => import("./`+name+`");`, files{"app/" + name + ".ts": `export default "loaded"`})
		mustBuild(t, dir)
		expect(t, inNode(t, dir, `console.log((await (await load()).later()).default)`), "loaded")
	}
}

func TestAMissingModuleIsNamed(t *testing.T) {
	dir := workspace(t, `export { useState } from "react"; export const later = () => import("react-dom");`, nil)
	mustBuild(t, dir)
	missing := `The shared module "%s" is missing from the host's table, globalThis.__neuralis_shared_modules__`
	expect(t, inNode(t, dir, `await load().catch((e) => console.log(e.message))`), fmt.Sprintf(missing, "react"))
	expect(t, inNode(t, dir, `globalThis.__neuralis_shared_modules__ = { react: {} };
		await (await load()).later().catch((e) => console.log(e.message))`), fmt.Sprintf(missing, "react-dom"))
}

func TestTheTablesName(t *testing.T) {
	dir := workspace(t, `export { version } from "react";`, files{
		"node_modules/@neuralis/package-system/package.json":                 `{"name": "@neuralis/package-system"}`,
		"node_modules/@neuralis/package-system/" + hostkit.SharedModulesFile: `export const OTHER = 'no', SHARED_MODULE_GLOBAL_KEY = 'from_library';`,
	})
	script := `globalThis.from_library = { react: { version: 1 } }; globalThis['a"-b'] = { react: { version: 2 } }; console.log((await load()).version + "")`
	for asked, want := range map[string]string{"": "1", `a"-b`: "2"} {
		build(t, dir, Options{SharedGlobal: asked})
		expect(t, inNode(t, dir, script), want)
	}
}

func TestTheRecordListsWhatSurvives(t *testing.T) {
	for source, want := range map[string]string{
		``: "{1 0 []}",
		`import type { FC } from "react"; import "react-dom";`:                                           "{1 0 []}",
		`import { createPortal } from "react-dom"; function unused() { createPortal(); }`:                "{1 0 []}",
		`import React, * as all from "react"; function unused() { return [React, all]; }`:                "{1 0 []}",
		`function unused() { return import("react-dom"); }`:                                              "{1 0 []}",
		`if (process.env.NODE_ENV !== "production") require("react-dom");`:                               "{1 0 []}",
		`export { used } from "./both";`:                                                                 "{1 19 [react]}",
		`export { usePackageApi } from "@neuralis/package-system/client";`:                               "{1 0 [@neuralis/package-system/client]}",
		`export { publishSharedModule } from "@neuralis/package-system/client/shared-modules";`:          "{1 0 []}",
		`export { default } from "lodash/get"; // a sibling cannot publish under another package's name`: "{1 0 []}",
	} {
		dir := workspace(t, source, files{
			"app/both.ts": `import { useId } from "react"; import { flushSync } from "react-dom";
				export const used = () => useId(), unused = () => flushSync();`,
			"node_modules/lodash/get.js": "export default 1", "../cards/package.json": provider("cards"),
		})
		if got := fmt.Sprint(mustBuild(t, dir).Record); got != want {
			t.Errorf("%s\ngives %s, want %s", source, got, want)
		}
	}
}

func TestCopiesOfSharedModules(t *testing.T) {
	packages := files{
		"node_modules/react/package.json":                         `{"name": "react", "version": "19.0.0"}`,
		"node_modules/react/index.js":                             `module.exports = require("./cjs/react.production.js")`,
		"node_modules/react/cjs/react.production.js":              `exports.x = 1`,
		"node_modules/react/jsx-runtime.js":                       `exports.x = 1`,
		"node_modules/react/compiler-runtime.js":                  `exports.x = require("react").x`,
		"node_modules/react-dom/package.json":                     `{"name": "react-dom"}`,
		"node_modules/react-dom/server.js":                        `exports.x = require("./cjs/react-dom-server.browser.js")`,
		"node_modules/react-dom/cjs/react-dom-server.browser.js":  `exports.x = require("react-dom").x`,
		"node_modules/react-is/package.json":                      `{"name": "react-is"}`,
		"node_modules/react-is/index.js":                          `exports.x = 1`,
		"node_modules/renamed/package.json":                       `{"name": "react"}`,
		"node_modules/renamed/index.js":                           `exports.x = 1`,
		"node_modules/deep/index.js":                              `exports.x = require("react/cjs/react.production.js")`,
		"node_modules/@neuralis/package-system/package.json":      `{"name": "@neuralis/package-system", "exports": {".": "./all.js", "./client": "./client/index.js", "./icons": "./client/icons.js"}}`,
		"node_modules/@neuralis/package-system/all.js":            `export * from "./client/index.js"`,
		"node_modules/@neuralis/package-system/client/index.js":   `export * from "./context.js"`,
		"node_modules/@neuralis/package-system/client/context.js": `export const x = 1`,
		"node_modules/@neuralis/package-system/client/icons.js":   `export const x = 1`,
		"vendor/node_modules/react/index.js":                      `exports.x = 1`,
		"app/react/index.ts":                                      `export const x = 1`,
		"tsconfig.json":                                           `{"compilerOptions": {"paths": {"mapped": ["./node_modules/react/index.js"]}}}`,
		"../cards/package.json":                                   provider("cards"),
		"../cards/app/store.ts":                                   `export const x = 1`,
		"../cards/app/util.ts":                                    `export const x = 1`,
	}
	dir := workspace(t, "", packages)
	if err := os.Symlink("../node_modules/react", filepath.Join(dir, "app/linked")); err != nil {
		t.Fatal(err)
	}
	const react, client = `"react", which the host shares: app/host.tsx → `, `"@neuralis/package-system/client", which`
	for specifier, want := range map[string]string{
		"../node_modules/react/index.js": react + "node_modules/react/index.js",
		"react/index.js":                 react + "node_modules/react/index.js",
		"./linked/index.js":              react + "node_modules/react/index.js",
		"mapped":                         react + "node_modules/react/index.js",
		"renamed":                        react + "node_modules/renamed/index.js",
		"deep":                           react + "node_modules/deep/index.js → node_modules/react/cjs/react.production.js",
		"../vendor/node_modules/react":   react + "vendor/node_modules/react/index.js",
		"react/jsx-runtime.js":           `"react/jsx-runtime", which`,
		"../../cards/app/store":          `"cards/store", which`,
		"@neuralis/package-system":       client,
		"../node_modules/@neuralis/package-system/client/context.js": client,

		"react": "", "react-is": "", "react/compiler-runtime": "", "react-dom/server": "", "react/package.json": "",
		"./react": "", "../../cards/app/util": "", "@neuralis/package-system/icons": "",
	} {
		testenv.Write(t, dir, files{"app/host.tsx": fmt.Sprintf("// %q\nexport * as it from %[1]q;", specifier) + install})
		got := describe(dir, build(t, dir, Options{}).Findings)
		if want != "" {
			want = "app/host.tsx:2 error ui/bundled-shared-module: BUNDLED_SHARED_MODULE: this bundles a second copy of " + want
		}
		if !strings.HasPrefix(got, want) || strings.Contains(got, "\n") || want == "" && got != "" {
			t.Errorf("%s\ngives %s\nwant  %s", specifier, got, want)
		}
	}
}

func TestADeepPathThatLeadsNowhere(t *testing.T) {
	dir := workspace(t, "", files{"node_modules/react/package.json": `{"name": "react", "exports": {".": "./index.js"}}`})
	for specifier, id := range map[string]string{
		"react/cjs/react.production.js": "react", "react/index.js": "react", "react/": "react", "react-dom/client.js": "react-dom/client",
		"../node_modules/react-dom": "react-dom", "@neuralis/package-system/client/index.js": platformClient,
		"react-dom/server": "", "react-dom/cjs/react-dom-server.js": "", "react/typo": "", "react-is/index.js": "", "./react": "",
	} {
		testenv.Write(t, dir, files{"app/host.tsx": fmt.Sprintf("export * as it from %q;", specifier) + install})
		want := fmt.Sprintf("ui/bundled-shared-module: BUNDLED_SHARED_MODULE: %q asks for a second copy of %q, which the host shares", specifier, id)
		if id == "" {
			want = fmt.Sprintf("build/unresolved-import: cannot find %q", specifier)
		}
		expect(t, describe(dir, build(t, dir, Options{}).Findings), "app/host.tsx:1 error "+want)
	}
}

func TestWhatCannotRunOnTheHostsPage(t *testing.T) {
	for source, hint := range map[string]string{
		`export { readFile } from "node:fs";`: "runs in a browser",
		`export { join } from "path";`:        "runs in a browser",
		`export { default } from "./a.wasm";`: "fetch any other file",
		`export default <p />;`:               `set "jsx" to "react-jsx"`,
	} {
		dir := workspace(t, source, files{"app/a.wasm": "", "tsconfig.json": `{"compilerOptions": {"jsx": "react-jsxdev"}}`})
		if findings := diag.Merge(build(t, dir, Options{}).Findings); len(findings) != 1 || !strings.Contains(findings[0].Hint, hint) {
			t.Errorf("%s gives %+v", source, findings)
		}
	}
}

func TestStylesheets(t *testing.T) {
	dir := workspace(t, `export const later = () => import("./lazy"); export { default as classes } from "./card.module.css";`, files{
		"package.json":        manifest("demo", withCSS),
		"app/lazy.ts":         `import "./lazy.css"; export const x = 1;`,
		"app/lazy.css":        `.lazy { background: url(./dot.PNG) } @font-face { src: url("./face.eot?#iefix") }`,
		"app/card.module.css": `.title { color: red }`,
		"app/dot.PNG":         "\x89PNG\x00\xff", "app/face.eot": "\x00\xff",
	})
	mustBuild(t, dir)
	built := dist(t, dir)
	for _, want := range []string{".lazy{background:url(data:image/png;base64,", ".card_title{"} {
		if !strings.Contains(built[CSSPath], want) {
			t.Errorf("host.css lacks %s: %s", want, built[CSSPath])
		}
	}
	for name := range built {
		if strings.HasSuffix(name, ".css") && name != CSSPath {
			t.Errorf("nothing loads %s", name)
		}
	}
}

func TestOutputIsReproducibleAndReplacesOnlyItself(t *testing.T) {
	source := `import "./a.css"; export const later = () => import("./lazy");`
	project := files{"package.json": manifest("demo", withCSS), "app/a.css": "p{color:red}", "app/lazy.tsx": "export default <p />",
		"dist/package.wasm": "wasm", "dist/app/host.d.ts": "types"}
	first, second := workspace(t, source, project), workspace(t, source, project)
	testenv.Write(t, second, files{"dist/app/chunks/old.js": "", "dist/app/.staging/host.js": "left by a kill"})
	mustBuild(t, first)
	mustBuild(t, second)
	good := dist(t, first)
	expect(t, fmt.Sprint(dist(t, second)), fmt.Sprint(good))

	testenv.Write(t, first, files{"app/lazy.tsx": "export default = "})
	if !build(t, first, Options{}).Findings.HasErrors() || !maps.Equal(dist(t, first), good) {
		t.Error("a syntax error must fail the build, and leave the last good one")
	}

	testenv.Write(t, first, files{"package.json": manifest("demo", entryOnly), "app/host.tsx": install})
	interrupted, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Build(interrupted, loaded(t, first), Options{}); err == nil || !maps.Equal(dist(t, first), good) {
		t.Error("an interrupted build must leave the last good one")
	}
	mustBuild(t, first)
	expect(t, fmt.Sprint(slices.Sorted(maps.Keys(dist(t, first)))), "[dist/app/host.d.ts dist/app/host.js dist/app/shared-imports.json dist/package.wasm]")
}

func TestReactMajor(t *testing.T) {
	for versions, want := range map[string]int{
		"^19.0.0": 19, "18.3.1": 18, "~18": 18, ">=18": 19, "^17 || ^18": 18, "^18 || ^19 || ^20": 19, ">=16.8 <19": 18, ">= 16 < 19.2": 19,
		"17 - 18": 18, ">=20": 20, ">19": 20, "18.x": 18, "*": 19, "": 19, "latest": 19, "workspace:*": 19, "npm:react@^18.2.0": 18,
		"file:../react18": 19, "19.0.0-rc-18": 19, "0.0.0-experimental-1": 19,
	} {
		if got := majorOfRange(versions); got != want {
			t.Errorf("%q gives %d, want %d", versions, got, want)
		}
	}
	dir := workspace(t, `export { useId } from "react";`, files{
		"package.json": strings.Replace(manifest("demo", entryOnly), "{", `{"peerDependencies": {"react": "^17"},`, 1),
	})
	expect(t, fmt.Sprint(build(t, dir, Options{}).Record.ReactMajor), "17")
	testenv.Write(t, dir, files{"../node_modules/react/package.json": `{"name": "react", "version": "18.3.1"}`})
	expect(t, describe(dir, build(t, dir, Options{}).Findings),
		"package.json:1 warning ui/react-major: the module is built for React 18, and the host, which runs React 19, refuses it (react-major)")
}

func TestProvidersLoadFirst(t *testing.T) {
	dir := workspace(t, `export { x } from "cards/store";`, files{
		"../cards/package.json": provider("cards"), "../cards/" + RecordPath: `{"version": 1, "imports": ["theme/store", "demo/store"]}`,
		"../theme/package.json": provider("theme"),
	})
	var order []string
	for _, module := range build(t, dir, Options{}).LoadOrder() {
		order = append(order, fmt.Sprint(module.Name, ":", module.Built))
	}
	expect(t, fmt.Sprint(order), "[theme:false cards:true demo:true]")
}
