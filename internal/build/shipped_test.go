package build_test

import (
	"fmt"
	"strings"
	"testing"

	"neuralis/internal/build"
	"neuralis/internal/testenv"
)

// shippedFiles returns the files that take the place of a package's code.
func shippedFiles(t *testing.T, source files) files {
	t.Helper()
	dir := newPackage(t, source)
	result, err := build.Builder{Compiler: embedded()}.Portable(t.Context(), loadDir(t, dir))
	if testenv.Must(t, err); result.Portable == nil {
		t.Fatalf("the build gave %q", describe(dir, result.Findings))
	}
	shipped := files{}
	for _, file := range result.Shipped() {
		shipped[file.Path] = string(file.Data)
	}
	return shipped
}

func TestOnlyOthersCodeIsMinifiedAndNamesStay(t *testing.T) {
	t.Parallel()
	const names = `function outer(longParameter) {
			"use strict";
			const early = { name: declared.name + generator.name };
			class Inner extends Error {}
			function declared() {}
			function* generator() {}
			const arrow = () => {}, { fallback = function () {} } = {};
			let assigned, lazy;
			assigned = class {};
			lazy ||= () => {};
			return [new Inner().constructor, early, arrow, fallback, assigned, lazy, (function named() {}), outer].map((f) => f.name).join(longParameter);
		}`
	shipped := shippedFiles(t, files{
		"node_modules/modern/index.js":  "/*! modern's licence */\nexport default " + names,
		"node_modules/old/index.js":     "/*! old's licence */\nmodule.exports = " + names + "; var a = 010; module.exports.text = `\\\\${a}\\``;",
		"node_modules/late/index.js":    "export default function () { return Late.name; function Late() {} }",
		"src/own.cjs":                   "module.exports = function (ownParameter) { return typeof this + ownParameter };",
		"node_modules/old/package.json": "{}",
		probe: `import modern from "modern"; import old from "old"; import late from "late"; import own from "../own.cjs";
			const URL = "shadowed", Error = URL;
			function explain(reason: string) { const failure = new TypeError(reason); return failure.stack!.split("\n")[1].trim().split(" ")[1]; }
			` + says(`[modern(" "), old(" "), old.text, late(), own("!"), explain(Error), new globalThis.URL("a:b").href]`),
	})
	script := shipped[build.PortableBundle]
	for _, kept := range []string{"modern's licence", "old's licence", "(ownParameter) {\n", "// " + probe + "\n", "function explain(reason) {\n  const failure = new TypeError(reason);\n"} {
		if !strings.Contains(script, kept) {
			t.Errorf("the script lacks %q", kept)
		}
	}
	if strings.Contains(script, "longParameter") || strings.Contains(script, "function __load") {
		t.Error("the script has a dependency's local name, or a function around the whole")
	}
	underEachCompiler(t, shipped, func(t *testing.T, call func(any) string) {
		const listed = `"Inner declaredgenerator arrow fallback assigned lazy named outer"`
		if got := call(tool("probe", "{}")); got != value(`[`+listed+`,`+listed+",\"\\\\8`\",\"Late\",\"object!\",\"explain\",\"a:b\"]") {
			t.Errorf("got %s", got)
		}
	})
}

func TestVariablesKeepTheirNamesWhereCodeCouldTell(t *testing.T) {
	t.Parallel()
	shipped := shippedFiles(t, files{
		"node_modules/defaults/index.js": `export default (done = () => {}) => done.name;`,
		"node_modules/loop/index.js":     `export default () => { for (let step = function () {}; ; ) return step.name };`,
		"node_modules/scoped/index.js": `module.exports = function () {
			var e = 1, t = 2, n = 3, r = 4;
			with ({}) { var sum = e + t + n + r; let more = 5; return sum + more }
		};`,
		"node_modules/scoped/package.json": "{}",
		probe:                              `import defaults from "defaults"; import loop from "loop"; import scoped from "scoped";` + says(`[defaults(), loop(), scoped()]`),
	})
	built := mustBuild(t, newPackage(t, shipped))
	if got := call(t, inGoSDK(t, built.Module, newHost()), tool("probe", "{}")); got != value(`["done","step",15]`) {
		t.Errorf("got %s", got)
	}
}

func TestAnExportShipsOnlyIfCodeCanReadIt(t *testing.T) {
	t.Parallel()
	cases := []struct {
		use, want string // NS is a namespace that its library passes on
		keepsAll  bool
	}{
		{`NS.plain() + NS.arrow() + NS.plain.name + new NS.Kind().constructor.name`, `"12plainKind"`, false},
		{`(NS.bump(), NS.count)`, `1`, false},
		{`NS.registered`, `["marked","call"]`, false},
		{`NS.inner.deep()`, `"deep"`, false},
		{`NS.viaThis()`, `"rare"`, true},
		{`NS.viaThis?.()`, `"rare"`, true},
		{"NS.viaThis``", `"rare"`, true},
		{`NS.bound()`, `"rare"`, true},
		{`(NS.swap(), NS.swapped())`, `"rare"`, true},
		{`(NS.unpack(), NS.unpacked())`, `"rare"`, true},
		{`(NS.loop(), NS.looped())`, `"rare"`, true},
		{`NS.chosen()`, `"rare"`, true},
		{`NS[["ra", "re"].join("")]()`, `"rare"`, true},
		{`Object.keys(NS).length`, `20`, true},
		{`NS.hasOwnProperty("rare")`, `true`, true},
	}
	source := files{}
	var imports, uses, wants []string
	for i, c := range cases {
		folder, name := fmt.Sprintf("node_modules/lib%d/", i), fmt.Sprint("ns", i)
		source[folder+"index.js"] = `import * as all from "./all.js"; export { all };`
		source[folder+"inner.js"] = `export function deep() { return "deep" }`
		source[folder+"all.js"] = `export * as inner from "./inner.js";
			export function plain() { return 1 }
			export const arrow = () => "2";
			export class Kind { is() { return this } }
			export let count = 0;
			export function bump() { count++ }
			export function viaThis() { return this.rare() }
			export const bound = [viaThis][0];
			export let swapped = () => 0;
			export function swap() { swapped = viaThis }
			export function unpacked() {}
			export function unpack() { ({ a: [unpacked] } = { a: [viaThis] }) }
			export let looped = () => 0;
			export function loop() { for (looped of [viaThis]); }
			export const chosen = function first() {} && viaThis;
			export const registered = [];
			/* @__NO_SIDE_EFFECTS__ */ function register(name) { return registered.push(name) }
			export const first = register("marked"), second = /* @__PURE__ */ registered.push("call");
			export default function () {}
			function helper() { return "rare mark` + name + `;".slice(0, 4) }
			export function rare() { return helper() }`
		imports = append(imports, fmt.Sprintf(`import { all as %s } from "lib%d";`, name, i))
		uses, wants = append(uses, strings.ReplaceAll(c.use, "NS", name)), append(wants, c.want)
	}
	source[probe] = strings.Join(imports, "\n") + says("["+strings.Join(uses, ", ")+"]")
	shipped := shippedFiles(t, source)
	for i, c := range cases {
		if got := strings.Contains(shipped[build.PortableBundle], fmt.Sprintf("markns%d;", i)); got != c.keepsAll {
			t.Errorf("%s: the unnamed export ships: %v", c.use, got)
		}
	}
	built := mustBuild(t, newPackage(t, shipped))
	if got := call(t, inGoSDK(t, built.Module, newHost()), tool("probe", "{}")); got != value("["+strings.Join(wants, ",")+"]") {
		t.Errorf("got %s", got)
	}
}

func TestALargeModuleIsLaidAtTheImportOfItsLargestDependency(t *testing.T) {
	t.Parallel()
	// A host keeps the table once for each function around it.
	dir := newPackage(t, files{
		"node_modules/sdk/index.js":    `export { default } from "tables";`,
		"node_modules/tables/index.js": "export default " + strings.Repeat("() => { return ", 50) + `"` + strings.Repeat("x", 200<<10) + `"` + strings.Repeat("}", 50),
		"node_modules/small/index.js":  `export default () => 1;`,
		probe:                          "import small from 'small';\nimport sdk from 'sdk';\n" + says("[small(), sdk]"),
	})
	result, err := build.Builder{Compiler: embedded()}.Portable(t.Context(), loadDir(t, dir))
	testenv.Must(t, err)
	got := describe(dir, result.Findings)
	if len(got) != 1 || !strings.HasPrefix(got[0], probe+":2:17 build/large-module") || !strings.Contains(got[0], `the dependency "tables" is `) {
		t.Errorf("got %q", got)
	}
}
