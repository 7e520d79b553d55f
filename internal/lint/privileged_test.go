package lint

import (
	"fmt"
	"strings"
	"testing"
)

const fileRead = "code/untrusted-bridge read"

func toolPackage(code string) files {
	return files{
		"package.json": dependentManifest(""), "tools/a.json": toolWith("", ""), "src/tools/a.ts": code,
		"src/lib.ts":  "export const load = (c) => c.fs.read('a');",
		"src/old.cjs": "exports.load = (c) => c.fs.read('a');",
		"node_modules/installed/index.js": "export const wrap = (f) => (a, c) => f(a, c, c.callRoute, Http);\n" +
			"export function fetch() {}\nexport const deep = (f) => " + strings.Repeat("[", 1100) + "f" + strings.Repeat("]", 1100),
	}
}

func TestTheHandlersContextIsFollowed(t *testing.T) {
	for _, code := range []string{
		"export default (_, { fs }) => fs.read('a');",
		"export default (_, c) => { let fs; ({ fs } = c); return () => fs.read('a'); };",
		"import { load } from '../lib'; export default (_, c) => load(c);",
		"import { load } from '../old.cjs'; export default (_, c) => load(c);",
		"export default async (_, c) => (await import('../lib')).load(c);",
		"const wrap = (f) => (...all) => f(...all); export default wrap((_, c) => c.fs.read('a'));",
		"const wrap = (f) => function () { return f.apply(this, arguments); }; export default wrap((_, c) => c.fs.read('a'));",
		"import { wrap, deep } from 'installed'; export default wrap((_, c) => deep(c.fs.read('a')));",
		"import retry from 'not-installed'; export default retry(3)((_, c) => c.fs.read('a'));",
		"let saved; const load = () => saved.fs.read('a'); export default (_, c) => { saved ??= c; load(); };",
		"const load = ({ all }) => all.fs.read('a'); export default (_, c) => load({ all: { ...c } });",
		"class A { #c; constructor(c) { this.#c = c; } get c() { return this.#c; } }\n" +
			"class B extends A { load() { this.c.fs.read('a'); } } export default (_, c) => new B(c).load();",
		"class A { constructor(private c) {} run = () => this.c.fs.read('a'); } export default (_, c) => new A(c).run();",
		"const actions = { a: (c) => c.fs.read('a') }; export default (args, c) => actions[args.name](c);",
		"const actions = new Map([['a', (c) => c.fs.read('a')]]); export default (args, c) => actions.get(args.name)(c);",
		"let f = (a, b, c) => c.fs.read('a'); f = f.bind(null, 1); export default f;",
		"export default (_, c) => c.fs.read(`\n\n// node_modules/a/b.js\n`);",
	} {
		expect(t, toolPackage(code), fileRead)
	}
}

func TestOtherObjectsAreNotTakenForTheContext(t *testing.T) {
	for _, code := range []string{
		"const ctx = { fs: { read() {} }, callRoute() {} }; export default () => ctx.fs.read(ctx.callRoute());",
		"const own = { fs: { read() {} } }, log = (x) => console.log(x); export default (_, c) => { log(c); log(own); own.fs.read(); };",
		"export default (args, c) => ({ ...c, fs: args.fs }).fs.read('a');",
		"import connect from 'not-installed'; export default (_, c) => connect(c).fs.read('a');",
		"import { fetch, wrap } from 'installed'; export default wrap(() => fetch('a'));",
		"const addTool = (name, f) => f(1, {}); export default () => addTool('a', (_, c) => c.callRoute());",
	} {
		expect(t, toolPackage(code))
	}
}

func TestTheContextReachesARouteThroughItsState(t *testing.T) {
	for _, lifecycle := range []string{
		"export const init = async (ctx) => ({ host: ctx, own: {} });",
		"export default { init(host) { return { host }; } };",
		"export default (host) => Promise.resolve({ host });",
	} {
		expect(t, with(wasmPackage, files{
			"src/lifecycle.ts": lifecycle,
			"src/routes/a.ts": "export const pattern = 'a';\nexport const feature = 'files.read';\n" +
				"export const GET = (request, state) => state.host.fs.read(state.own.callRoute(request.callRoute()));",
		}), fileRead)
	}
}

func TestEachUseOfAGlobalHasItsPlace(t *testing.T) {
	const use = "code/untrusted-network fetch"
	expect(t, toolPackage("export default () => { fetch('fetch'); fetch(/fetch/); ((fetch) => fetch())(); return { fetch }; };"), use, use, use)
}

func TestTangledCodeStillGetsItsFindings(t *testing.T) {
	var code strings.Builder
	code.WriteString("const same = (x) => x;\n")
	for i := range 3000 {
		fmt.Fprintf(&code, "const f%d = same((x) => x.next(x)); f%[1]d({ next: f%[1]d });\n", i)
	}
	expect(t, toolPackage(code.String()+"export default (_, c) => c.fs.read('a');"), fileRead)
}
