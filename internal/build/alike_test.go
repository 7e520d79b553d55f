package build_test

import (
	"strconv"
	"strings"
	"testing"

	"neuralis/internal/build"
	"neuralis/internal/build/abi"
	"neuralis/internal/compiler"
	"neuralis/internal/document"
	"neuralis/internal/testenv"
	"neuralis/internal/testenv/guesttest"
)

// underEachCompiler builds a package with each compiler. The test gets a function that makes a call of one instance.
func underEachCompiler(t *testing.T, source files, test func(t *testing.T, call func(request any) string)) {
	guesttest.EachCompiler(t, func(t *testing.T, with compiler.Compiler) {
		dir := newPackage(t, source)
		result, err := build.Builder{Compiler: with}.Ensure(t.Context(), loadDir(t, dir))
		testenv.Must(t, err)
		if result.Module == nil {
			t.Fatalf("the build gave %q", describe(dir, result.Findings))
		}
		in := inGoSDK(t, result.Module, newHost())
		test(t, func(request any) string {
			answer := call(t, in, request)
			if message, failed := abi.Failure("the export", []byte(answer)); failed {
				return "failed: " + message
			}
			return answer
		})
	})
}

func TestStrictModeIsDecidedForEachFile(t *testing.T) {
	const mode = `(function () { return this === undefined ? "strict" : "sloppy" })()`
	padding := "// padding\nexports.padding = '" + strings.Repeat("x", 20<<10) + "';\n" // enough for a stage of its own
	source := files{
		"tsconfig.json": `{"compilerOptions": {"strict": true}}`,
		probe: `import old from "old"; import declared from "declared"; import modern from "modern"; import own from "../own.cjs";
			` + says(`[`+mode+`, old.mode, old.inner, old.modern, old.legacy(), old.text, declared, modern, own, (await import("late")).default]`),
		"src/own.cjs": "module.exports = " + mode + ";",
		"node_modules/old/index.js": padding + "exports.mode = " + mode + `; exports.inner = require("./cycle.js").mode;
			exports.modern = require("modern").default;
			exports.legacy = function () { with ({ package: 010 }) undeclared = package; Object.freeze({}).a = 1; return undeclared + require("./cycle.js").late(); };` +
			"exports.text = `\\\\${1}\\`\\${\n  }\n});\n`.length;",
		"node_modules/old/cycle.js":      "var old = require('./index.js'); exports.late = () => old.mode; exports.mode = " + mode + ";",
		"node_modules/declared/index.js": "'use strict'; module.exports = " + mode + ";",
		"node_modules/late/index.js":     "module.exports = " + mode + ";",
		// A bundle that another esbuild made, with wrappers like ours.
		"node_modules/modern/index.js": "var __commonJS = (files) => files.a; var require_a = __commonJS({\n  \"a\"(exports) {\n    return " + mode + ";\n  }\n});\nexport default require_a();",
	}
	for _, name := range []string{"old", "declared", "late", "modern"} {
		source["node_modules/"+name+"/package.json"] = "{}"
	}
	underEachCompiler(t, source, func(t *testing.T, call func(any) string) {
		want := value(`["strict","sloppy","sloppy","strict","8sloppy",14,"strict","strict","sloppy","sloppy"]`)
		if got := call(tool("probe", "{}")); got != want {
			t.Errorf("got %s", got)
		}
	})
}

func TestStrictModeHoldsWhateverTheParserRefusesAndAFileIsCalled(t *testing.T) {
	t.Parallel()
	const mode = `(function () { return this === undefined ? "strict" : "sloppy" })()`
	const oddName = "a\"b`${c}'.cjs"
	source := files{
		probe: `import twice from "../twice.cjs"; import long from "../long.cjs"; import odd from ` + document.QuoteJSON("../"+oddName) + `; import declared from "../declared.cjs";
			` + says(`[`+mode+`, twice, long, odd, declared]`),
		"src/twice.cjs":    "function f(a, a) { return a }\nmodule.exports = f(1, 2) + " + mode + ";",
		"src/long.cjs":     "var n = 1; module.exports = n" + strings.Repeat(" + n", 1100) + " + require('./twice.cjs') + " + mode + ";",
		"src/declared.cjs": "'use client'; 'use strict'; module.exports = " + mode + ";",
		"src/" + oddName:   "module.exports = " + mode + ";",
	}
	underEachCompiler(t, source, func(t *testing.T, call func(any) string) {
		if got := call(tool("probe", "{}")); got != value(`["strict","2sloppy","11012sloppysloppy","sloppy","strict"]`) {
			t.Errorf("got %s", got)
		}
	})
}

func TestTimersFromLoadAndInitFireInTheFirstCall(t *testing.T) {
	source := files{
		"src/order.ts": `export const order = []; setTimeout(() => order.push("load"), 1); Promise.resolve().then(() => order.push("job"));`,
		"src/lifecycle.ts": `import { order } from "./order"; export let late;
			export const init = () => { order.push("init"); late = new Promise((done) => setTimeout(done, 20, "from init")); setInterval(() => order.push("leak"), 1e8) };`,
		probe: `import { order } from "../order"; import { late } from "../lifecycle";` + says(`[await late, order]`),
	}
	underEachCompiler(t, source, func(t *testing.T, call func(any) string) {
		for range 2 {
			if got := call(tool("probe", "{}")); got != value(`["from init",["job","init","load"]]`) {
				t.Errorf("got %s", got)
			}
		}
	})
}

func TestARouteFailsWhereAHostWouldNotSendItsAnswer(t *testing.T) {
	source := files{"src/routes/r.ts": `export const pattern = "r"; export const POST = (req) => req.body;`}
	underEachCompiler(t, source, func(t *testing.T, call func(any) string) {
		for answer, want := range map[string]string{
			`{"status":204}`: "the status 204, which allows no body",
			`{"status":205,"headers":{"content-type":"application/json"}}`:      "the status 205",
			`{"status":304,"body":"a","headers":{"content-type":"text/plain"}}`: "the status 304",
			`{"status":204,"headers":{"Content-Type":"text/plain"}}`:            "the status 204",
			`{"status":101}`: "from 200 to 599",
			`{"status":200,"body":{},"headers":{"content-type":"application/json; v=1"}}`:     `an object under the content-type "application/json; v=1"`,
			`{"status":200,"body":[1],"headers":{"content-type":"application/problem+json"}}`: "an array under the content-type",
			`{"status":204,"headers":{"content-type":"text/plain"}}`:                          "",
			`{"status":200,"body":{},"headers":{"content-type":"application/json"}}`:          "",
			`{"status":200,"body":"{}","headers":{"content-type":"application/ld+json"}}`:     "",
		} {
			got := call(abi.RouteCall{File: "src/routes/r.ts", Method: "POST", Body: []byte(answer)})
			if want == "" && got != answer || want != "" && (!strings.HasPrefix(got, "failed: ") || !strings.Contains(got, want)) {
				t.Errorf("%s gives %s", answer, got)
			}
		}
	})
}

func TestARouteFailsWhereItsBodyOrACookieWouldBeLost(t *testing.T) {
	cases := [][2]string{
		{`body: new ArrayBuffer(1)`, "type ArrayBuffer, which does not survive as JSON; a route cannot send bytes"},
		{`body: new Uint8Array(1), headers: { "content-type": "image/png" }`, "cannot send bytes"},
		{`body: Buffer.from("a")`, "cannot send bytes"},
		{`body: new Blob(["a"])`, "type Blob"},
		{`body: new Response("a")`, "type Response"},
		{`body: new Response("a").body`, "type ReadableStream"},
		{`body: new FormData()`, "type FormData"},
		{`body: new URLSearchParams("a=1")`, "type URLSearchParams"},
		{`body: new Map([[1, 2]])`, "type Map"},
		{`body: [1].values()`, "type Array Iterator"},
		{`body: new Error("a")`, "type Error"},
		{`body: Promise.resolve(1)`, "a promise as its body; await it"},
		{`body: () => 1`, "a function as its body"},
		{`headers: new Headers([["set-cookie", "a=1"], ["set-cookie", "b=2"]])`, "2 Set-Cookie headers"},
		{`headers: { "Set-Cookie": ["a=1", "b=2"] }`, "2 Set-Cookie headers"},
		{`headers: [["vary", "a"], ["vary", "b"], ["set-cookie", ["a=1"]]]`, `{"status":200,"headers":{"vary":"a, b","set-cookie":"a=1"}}`},
		{`body: Object.create(null)`, `{"status":200,"body":{}}`},
		{`body: new URL("a:b")`, `{"status":200,"body":"a:b"}`},
		{`body: new Date(0)`, `{"status":200,"body":"1970-01-01T00:00:00.000Z"}`},
		{`body: Object.assign(new Error("a"), { code: 1 })`, `{"status":200,"body":{"code":1}}`},
	}
	var code strings.Builder
	code.WriteString(`export const pattern = "r"; export const POST = (req) => ({ status: 200, ...answers[req.body]() }); const answers = [`)
	for _, c := range cases {
		code.WriteString("() => ({" + c[0] + "}),\n")
	}
	underEachCompiler(t, files{"src/routes/r.ts": code.String() + "];"}, func(t *testing.T, call func(any) string) {
		for i, c := range cases {
			got := call(abi.RouteCall{File: "src/routes/r.ts", Method: "POST", Body: []byte(strconv.Itoa(i))})
			if got != c[1] && (!strings.HasPrefix(got, "failed: ") || !strings.Contains(got, c[1])) {
				t.Errorf("%s gives %s", c[0], got)
			}
		}
	})
}

func TestAStackOverflowFailsEvenIfItIsCaught(t *testing.T) {
	const recursion = "const down = (n) => n && 1 + down(n - 1);\nconst caught = (n) => { try { return down(n) } catch { return 'caught' } };\n"
	const message = "RangeError: Maximum call stack size exceeded. On a host this cannot be caught"
	built := mustBuild(t, newPackage(t, files{probe: recursion + says(`args.late ? void (async () => { for (let i = 0; i < 50; i++) await 0; caught(args.depth) })()
		: args.bare ? down(args.depth) : caught(args.depth)`)}))
	in := inGoSDK(t, built.Module, newHost())
	for _, args := range []string{`{"depth": 1e5}`, `{"depth": 1e5, "bare": true}`, `{"depth": 1e5, "late": true}`} {
		got := built.MapStack(call(t, in, tool("probe", args)))
		if !strings.HasPrefix(got, "failed: "+message) || !strings.Contains(got, "at down ("+probe+":1:") {
			t.Errorf("%s gives %s", args, got)
		}
		if got := call(t, in, tool("probe", `{"depth": 1500}`)); got != value("1500") {
			t.Errorf("the next call gives %s", got)
		}
	}
	dir := newPackage(t, files{probe: recursion + "caught(1e5);\n" + plain})
	if got := describe(dir, tryBuild(t, dir).Findings); len(got) != 1 || !strings.HasPrefix(got[0], probe+":1:") || !strings.Contains(got[0], message) {
		t.Errorf("at load it gives %q", got)
	}
}

func TestACallToTheHostAtLoadFailsEvenIfItIsCaught(t *testing.T) {
	for _, code := range []string{
		`fetch("https://example.com/").catch(() => {});`,
		`(async () => { await 0; await fetch("https://example.com/") })().catch(() => {});`,
		`try { Config.get("a") } catch {}`,
	} {
		dir := newPackage(t, files{probe: plain + code})
		if got := describe(dir, tryBuild(t, dir).Findings); len(got) != 1 || !strings.HasPrefix(got[0], probe+":2:") || !strings.Contains(got[0], "needs the host") {
			t.Errorf("%s gives %q", code, got)
		}
	}
}
