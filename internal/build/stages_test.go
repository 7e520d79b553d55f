package build_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"neuralis/internal/compiler"
	"neuralis/internal/testenv"
)

// Each form is a file that exports key, count, bump and read. In a form, PAD stands for a string that is long enough for a
// stage, and OTHER for the name of another file, which may make a cycle.
var (
	dependencyForms = []string{
		`export const key = Symbol("k"), count = PAD.length, bump = () => 0, read = (o) => o[key]?.() ?? count;`,
		`export const key = "k" + PAD.length; export let count = 0; export function bump() { count++ } export const read = () => count;`,
		`export const key = "k" + PAD.length; export let count; [count] = [4]; const box = { n: 0 }; export const bump = () => box.n++, read = () => box.n;`,
		`export const key = "k" + PAD.length; export let count = 0; export const bump = () => new (class { [count = 7]() {} })(), read = () => 0;`,
		`import * as other from "OTHER"; export const key = "k" + PAD.length, count = 1, bump = () => 0, read = () => typeof other.count;`,
		`exports.key = "k" + PAD.length; exports.count = 0; exports.bump = function () { leaked = ++exports.count };
			exports.read = () => [(function () { return typeof this })(), typeof leaked, typeof require("OTHER").bump];`,
		`"use strict"; exports.key = "k" + PAD.length; exports.count = 2; exports.bump = () => 0; exports.read = () => (function () { return typeof this })();`,
		`function last(a, a) { return a } module.exports = { key: "k" + PAD.length, count: last(1, 2), bump() {}, read: () => last(3, 4) };`,
	}
	authorForms = []string{
		`class A { [dep.key]() { return "method" } } export const read = () => dep.read(new A());`,
		`export const read = () => Object.getOwnPropertySymbols({ get [dep.key]() { return 1 } }).length;`,
		`export const read = () => [dep.count, dep.bump(), dep.count];`,
		`dep.bump(); const early = dep.count; export const read = () => [early, dep.read({})];`,
		`import * as other from "OTHER"; export const read = () => [dep.read({}), typeof other.read];`,
		`export let seen = dep.count; export const read = () => seen += 1;`,
		"export const read = () => [dep.read({}), `\n\n// node_modules/d0/index.js\nvar a = __commonJS({\n  \"a\"() {\n  }\n});\n\n// src/a0.ts\n`, /[`]/.source];",
		`export const read = async () => (await import("DEPENDENCY")).count + dep.count;`,
	}
)

func generatedPackage(random *rand.Rand) files {
	const pairs = 3
	source := files{}
	var imports, reads string
	for i := range pairs {
		dependency, other := fmt.Sprint("d", i), random.IntN(pairs)
		source["node_modules/"+dependency+"/package.json"] = "{}"
		source["node_modules/"+dependency+"/index.js"] = strings.NewReplacer("PAD", `"`+strings.Repeat("x", 13<<10)+`"`, "OTHER", fmt.Sprint("d", other)).
			Replace(dependencyForms[random.IntN(len(dependencyForms))])
		source[fmt.Sprintf("src/a%d.ts", i)] = strings.NewReplacer("DEPENDENCY", dependency, "OTHER", fmt.Sprint("./a", random.IntN(pairs))).
			Replace(`import * as dep from "DEPENDENCY"; ` + authorForms[random.IntN(len(authorForms))])
		imports += fmt.Sprintf("import { read as read%d } from '../a%[1]d';\n", i)
		reads += fmt.Sprintf("await read%d(), ", i)
	}
	source[probe] = imports + says("["+reads+reads+"]")
	return source
}

func TestAStagedBuildAnswersAsAnUnstagedOne(t *testing.T) {
	t.Parallel()
	embedded, err := compiler.New(compiler.Embedded)
	testenv.Must(t, err)
	answerOf := func(program compiler.Program) string {
		result, err := embedded.Compile(t.Context(), program)
		testenv.Must(t, err)
		return call(t, inGoSDK(t, result.Module, newHost()), tool("probe", "{}"))
	}
	const seeds = 16
	wereCut := 0
	for seed := range uint64(seeds) {
		bundled, err := loadDir(t, newPackage(t, generatedPackage(rand.New(rand.NewPCG(seed, 0))))).Bundle(t.Context())
		testenv.Must(t, err)
		if bundled.Source == nil {
			t.Fatalf("seed %d: %v", seed, bundled.Findings)
		}
		staged, err := bundled.ForCompiler(t.Context())
		testenv.Must(t, err)
		if bytes.Count(bytes.Join(staged.Stages, nil), []byte("function __load()")) > 1 {
			wereCut++
		}
		got, want := answerOf(staged), answerOf(compiler.Program{Source: staged.Source, Interface: staged.Interface})
		if got != want || !strings.Contains(want, `"value":[`) {
			t.Errorf("seed %d: in stages it gives\n%s\nand whole\n%s", seed, got, want)
		}
	}
	if wereCut < seeds/3 {
		t.Errorf("only %d of the programs have a cut", wereCut)
	}
}
