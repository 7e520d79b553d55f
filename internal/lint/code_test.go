package lint

import (
	"fmt"
	"testing"
)

var wasmPackage = files{"package.json": manifestWith(`"runtime": {"type": "wasm"}`)}

func TestCallsThatAnUntrustedPackageMayNotMake(t *testing.T) {
	for code, want := range map[string][]string{
		"/* 語 */ await fetch(args.url);":                                                                  {"code/untrusted-network fetch"},
		"globalThis.fetch(args.url);":                                                                     {"code/untrusted-network "},
		"const { request } = Http; request({});":                                                          {"code/untrusted-network Http"},
		"helper();":                                                                                       {"code/untrusted-network Http"},
		"ctx.callRoute('a', 'GET', 'b'); ctx?.fs.read('');":                                               {"code/untrusted-bridge callRoute", "code/untrusted-bridge read"},
		"const { fs } = ctx; fs.read(''); const files = ctx.fs; files.list('');":                          {"code/untrusted-bridge read", "code/untrusted-bridge list"},
		"const { callRoute: call } = ctx; call('a'); args.use(ctx.callRoute);":                            {"code/untrusted-bridge call", "code/untrusted-bridge callRoute"},
		"ctx['callRoute']('a');":                                                                          {"code/untrusted-bridge "},
		"const { fetch: get } = globalThis; get('a');":                                                    {"code/untrusted-network get"},
		"const all = globalThis as any; [1].map(() => all.Http.request({}));":                             {"code/untrusted-network Http"},
		"const callRoute = (id) => id; callRoute(typeof ctx.callRoute); const { fetch } = args; fetch();": nil,
		"const fs = args.store; fs.read('a'); ctx.data.read('a');":                                        nil,
		"const { callRoute } = ctx; callRoute('a');":                                                      {"code/untrusted-bridge callRoute"},
		"const fetch = (id) => id; fetch(1); args.fetch();":                                               nil,
		"// fetch(a)\nargs.say('Http.request(', typeof fetch);":                                           nil,
	} {
		tree := with(wasmPackage, files{
			"package.json":   dependentManifest(""),
			"tools/a.json":   toolWith("", ""),
			"src/tools/a.ts": "import { helper } from '@lib/net';\nimport 'not-installed';\nexport default async (args: any, ctx: any) => {\n" + code + "\n};",
			"src/lib/net.ts": "declare const Http: any;\nexport const helper = () => Http.request({});",
			"tsconfig.json":  `{"compilerOptions": {"paths": {"@lib/*": ["./src/lib/*"]}}}`,
		})
		expect(t, tree, want...)
		expect(t, with(tree, files{"package.json": dependentManifest(`, "access": {"trust": "trusted"}`)}))
	}
}

func TestReadsOfWhatIsAlwaysEmpty(t *testing.T) {
	const headers, config = "code/response-headers ", "code/empty-config "
	for code, want := range map[string][]string{
		"const r = await fetch(args.url); r.headers.get('link'); r.headers.get('Content-Type');":                                                        {headers + "get"},
		"fetch(args.url).catch(args.log).then(({ headers }) => headers.has('etag'));":                                                                   {headers + "has"},
		"const get = (url) => globalThis.fetch(url); const [r] = await Promise.all([get('a')]); r.headers.forEach(args.log);":                           {headers + "forEach"},
		"await fetch(args.url); new Request('a:b').headers.get('a'); new Response('').headers.get('a'); new Headers().get('a'); args.headers.get('a');": nil,
		"const fetch = args.cache; fetch('a').headers.get('link'); (await (await globalThis.fetch('a')).json()).headers.get('a');":                      nil,
		"const { config } = ctx; args.use(config.A, ctx.config?.B);":                                                                                    {config + "A", config + "B"},
		"args.use(ctx.config[args.key]);": {config + "config"},
		"const config = { A: 1 }; args.use(config.A, args.config.A, ((ctx) => ctx.config.A)({ config }));": nil,
		"args.use(installed(ctx));": nil,
	} {
		expect(t, files{
			"package.json":                    dependentManifest(`, "access": {"trust": "trusted"}`),
			"tools/a.json":                    toolWith("", ""),
			"src/tools/a.ts":                  "import installed from 'installed';\nexport default async (args: any, ctx: any) => {\n" + code + "\n};",
			"node_modules/installed/index.js": "export default async (ctx) => [ctx.config.A, (await fetch('a')).headers.get('link')];",
		}, want...)
	}
}

func TestRedirectOption(t *testing.T) {
	const rule = "code/redirect-option "
	for code, want := range map[string][]string{
		"fetch(args.url, { redirect: 'manual' }); args.client({ 'redirect': args.strict ? 'error' : 'follow' });":     {rule + "'manual'", rule + "'error'"},
		"const init: any = {}; init.redirect = 'error'; fetch(args.url, init);":                                       {rule + "'error'"},
		"fetch(args.url, { redirect: 'follow', mode: 'manual' }); args.use({ redirect: args.to('error') }, 'error');": nil,
		"args.use(args.redirect === 'manual', \"redirect: 'manual'\", { redirect: args.error }, installed);":          nil,
	} {
		expect(t, files{
			"package.json":                    dependentManifest(`, "access": {"trust": "trusted"}`),
			"tools/a.json":                    toolWith("", ""),
			"src/tools/a.ts":                  "import installed from 'installed';\nexport default async (args: any) => {\n" + code + "\n};",
			"node_modules/installed/index.js": "export default () => fetch('a', { redirect: 'manual' });",
		}, want...)
	}
}

func dependentManifest(members string) string {
	return `{"name": "demo", "version": "1.0.0", "dependencies": {"not-installed": "1", "installed": "1"},
		"neuralis": {"runtime": {"type": "wasm"}` + members + `}}`
}

func routesWith(patterns ...string) files {
	tree := with(wasmPackage, nil)
	for i, pattern := range patterns {
		tree[fmt.Sprintf("src/routes/r%d.ts", i)] = "export const pattern = '" + pattern + "';\nexport const feature = 'files.read';\nexport const GET = () => ({ status: 200 });"
	}
	return tree
}

func TestDeadAndShadowedRoutes(t *testing.T) {
	for _, pattern := range []string{"", "a?b=1", "a/*/b", "a*", "a/[id]", "a/../b", "a/:", "/a", "api/packages/demo/a", "a "} {
		expect(t, routesWith(pattern), "code/dead-route '"+pattern+"'")
	}
	expect(t, routesWith("a/new", "a/:id", "a/*", "*", "app-scope/more"))
	expect(t, routesWith("a", "a/:id/*", "a/*"), "code/shadowed-route 'a/*'")
	expect(t, routesWith(":first/*", "*"), "code/shadowed-route '*'")
}

func TestASyntaxErrorIsReportedOnce(t *testing.T) {
	expect(t, with(wasmPackage, files{"src/routes/a.ts": "export const pattern = ;"}), "build/syntax ;")
}

func TestAModuleWithoutSourceNeedsNoHandlers(t *testing.T) {
	expect(t, with(wasmPackage, files{"tools/a.json": toolWith("", ""), "dist/package.wasm": "\x00asm\x01\x00\x00\x00"}))
}

func TestAnImportedStylesheetHidesNoCall(t *testing.T) {
	expect(t, with(wasmPackage, files{
		"tools/a.json": toolWith("", ""), "src/a.css": "p { color: red }", "src/tools/a.ts": "import '../a.css';\nexport default () => fetch('a');",
	}), "code/untrusted-network fetch")
}

func TestRoutesThatShareAPathAndNotAGate(t *testing.T) {
	for _, test := range []struct {
		first, second, method string
		noted                 bool
	}{
		{"a/new", "a/:id", "GET", true}, {"a", "a/*", "GET", true}, {"a/:id", ":kind/b", "GET", true}, {"a/b/c", "*", "GET", true},
		{"a/new", "a/:id", "POST", false}, {"a/new", "b/:id", "GET", false}, {"a", "a/:id", "GET", false},
	} {
		noted := false
		for _, finding := range checkFiles(t, with(wasmPackage, files{
			"src/routes/a.ts": "export const pattern = '" + test.first + "', feature = 'files.read', GET = () => ({});",
			"src/routes/b.ts": "export const pattern = '" + test.second + "', feature = 'files.write', " + test.method + " = () => ({});",
		})) {
			noted = noted || finding.Rule == ruleCodeRouteOrder
		}
		if noted != test.noted {
			t.Errorf("%+v: noted is %v", test, noted)
		}
	}
}
