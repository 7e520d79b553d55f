package build_test

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"neuralis/internal/build/abi"
	"neuralis/internal/testenv"
	"neuralis/internal/testenv/guesttest"
)

func inBothSDKs(t *testing.T, module []byte, test func(*testing.T, instance, *standInHost)) {
	t.Run("go-sdk", func(t *testing.T) {
		host := newHost()
		test(t, inGoSDK(t, module, host), host)
	})
	t.Run("js-sdk", func(t *testing.T) {
		host := newHost()
		test(t, guesttest.StartInJSSDK(t, module, abi.Functions(host)), host)
	})
}

func TestExampleAnswersAlikeInBothSDKs(t *testing.T) {
	module := mustBuild(t, notesExample(t)).Module
	read := abi.RouteCall{File: "src/routes/note.ts", Method: "GET", Query: map[string]string{"title": "café"}}
	steps := []struct {
		request any
		want    string
	}{
		{tool("note_find", `{}`), `No notes found.`},
		{tool("note_add", `{"title": "Café 🚀", "text": "Opens at nine. 日本語"}`), `"structuredContent":{"slug":"café","started":true}`},
		{tool("note_add", `{"title": "Lunch", "text": "At the [[café]]."}`), `Started \"Lunch\".`},
		{tool("note_read", `{"title": "CAFÉ"}`), `u1\n\nOpens at nine. 日本語\n\nLinked from: Lunch`},
		{tool("note_read", `{"title": "nothing"}`), `"isError":true`},
		{read, `{"status":200,"body":{"slug":"café","title":"Café 🚀"`},
		{tool("note_add", `{"title": 7}`), "failed: TypeError: not a function\n    at slugOf (index.js:"},
		{tool("note_burn", `{}`), "failed: Error: the tool note_burn has no handler"},
		{abi.RouteCall{File: read.File, Method: "PUT"}, "failed: Error: src/routes/note.ts has no handler for PUT"},
		{tool("note_find", `{"query": "nine"}`), `"total":1`},
	}
	inGo, inNode := inGoSDK(t, module, newHost()), guesttest.StartInJSSDK(t, module, abi.Functions(newHost()))
	day := regexp.MustCompile(`\d{4}-\d\d-\d\d`)
	for _, step := range steps {
		fromGo, fromNode := call(t, inGo, step.request), call(t, inNode, step.request)
		if !strings.Contains(fromGo, step.want) || day.ReplaceAllString(fromGo, "") != day.ReplaceAllString(fromNode, "") {
			t.Errorf("want both to hold %s\ngo-sdk: %s\njs-sdk: %s", step.want, fromGo, fromNode)
		}
	}
}

func TestFailuresAreReportedAndLeaveNothingBehind(t *testing.T) {
	tools := map[string]struct{ source, want string }{
		"throws":    {`() => { throw new Error("boom") }`, "Error: boom"},
		"late":      {`async () => { await 0; throw new TypeError("late") }`, "TypeError: late"},
		"null":      {`() => Promise.reject(null)`, "null"},
		"pending":   {`() => new Promise(() => {})`, "never settled"},
		"nothing":   {`() => {}`, `the tool nothing returned undefined; return { content: [`},
		"text":      {`() => "hi"`, "the tool text returned a string"},
		"shapeless": {`() => ({ content: "hi" })`, `returned an object with no "content" array`},
		"bigint":    {`() => ({ content: [1n] })`, "the tool bigint returned what JSON cannot hold"},
		"bytes":     {`(_, ctx) => ctx.data.write("a", 1)`, "ctx.data.write takes a string"},
		"pathless":  {`(_, ctx) => ctx.callRoute("p", "GET")`, "ctx.callRoute takes a package id"},
	}
	routes := map[string]struct{ source, want string }{
		"GET":    {`() => ({ body: 1 })`, `GET in src/routes/r.ts returned an object with no "status"`},
		"POST":   {`() => ({ status: 42 })`, `no "status" from 200 to 599`},
		"PUT":    {`() => null`, "returned null"},
		"DELETE": {`() => new Response("lost")`, "returned a Response"},
	}
	source := files{probe: says("1"), "src/routes/r.ts": "export const pattern = 'r';\n"}
	for name, c := range tools {
		source["src/tools/"+name+".ts"] = "export default " + c.source
	}
	for method, c := range routes {
		source["src/routes/r.ts"] += "export const " + method + " = " + c.source + ";\n"
	}
	inBothSDKs(t, mustBuild(t, newPackage(t, source)).Module, func(t *testing.T, in instance, _ *standInHost) {
		expect := func(request any, want string) {
			if got := call(t, in, request); !strings.HasPrefix(got, "failed: ") || !strings.Contains(got, want) {
				t.Errorf("got %s, want a failure with %s", got, want)
			}
			if got := call(t, in, tool("probe", "{}")); got != value("1") {
				t.Errorf("after %s, the next call gave %s", want, got)
			}
		}
		for name, c := range tools {
			expect(tool(name, "{}"), c.want)
		}
		for method, c := range routes {
			expect(abi.RouteCall{File: "src/routes/r.ts", Method: method}, c.want)
		}
	})
}

func TestInitRunsUntilItSucceedsAndItsContextFollowsTheCaller(t *testing.T) {
	module := mustBuild(t, newPackage(t, files{
		"src/lifecycle.ts": `let runs = 0;
			export async function init(ctx) { runs++; await 0; if (!ctx.data.read("key").ok) throw new Error("no key"); return { ctx, runs: () => runs }; }`,
		"src/routes/who.ts": `export const pattern = "who";
			export const GET = (req, state) => ({ status: 200, body: [state.runs(), state.ctx.session.userId, req.session.userId], headers: { n: 1 } });`,
	})).Module
	inBothSDKs(t, module, func(t *testing.T, in instance, host *standInHost) {
		who := func(user string) string {
			return call(t, in, abi.RouteCall{File: "src/routes/who.ts", Method: "GET", Session: abi.Session{UserID: user}})
		}
		if got := who("a"); !strings.HasPrefix(got, "failed: Error: no key\n") {
			t.Errorf("a throw in init gave %s", got)
		}
		host.data["key"] = ""
		for _, user := range []string{"b", "c"} {
			if got, want := who(user), `{"status":200,"body":[2,"`+user+`","`+user+`"],"headers":{"n":"1"}}`; got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		}
	})
}

func TestInitInEachExportStyle(t *testing.T) {
	for source, want := range map[string]string{
		"export default { n: 1, init() { return this.n } }": `,"body":1`,
		"export default () => 2":                            `,"body":2`,
		"const start = () => 3; export { start as init }":   `,"body":3`,
		"export function stop() {}":                         "",
	} {
		result := mustBuild(t, newPackage(t, files{
			"src/lifecycle.ts": source,
			"src/routes/r.ts":  `export const pattern = "r", GET = (_, body) => ({ status: 200, body });`,
		}))
		if got := call(t, inGoSDK(t, result.Module, newHost()), abi.RouteCall{File: "src/routes/r.ts", Method: "GET"}); got != `{"status":200`+want+`}` {
			t.Errorf("%s gave %s", source, got)
		}
	}
}

func TestAWokenCallDoesNotAnswerALaterOne(t *testing.T) {
	in := inGoSDK(t, mustBuild(t, newPackage(t, files{probe: `let wake;
		export default async () => {
			if (wake) { wake(); return { content: ["second"] }; }
			await new Promise((resolve) => (wake = resolve));
			for (let i = 0; i < 20; i++) await 0;
			return { content: ["first"] };
		};`})).Module, newHost())
	call(t, in, tool("probe", "{}"))
	if got := call(t, in, tool("probe", "{}")); got != `{"content":["second"]}` {
		t.Errorf("got %s", got)
	}
}

func TestContext(t *testing.T) {
	cases := []struct{ expression, want string }{
		{`[ctx.data.write("a", "\ufeffone\n\0two"), ctx.data.read("a").content === "\ufeffone\n\0two"]`, `[{"ok":true},true]`},
		{`[ctx.data.write("b", ""), ctx.data.read("b")]`, `[{"ok":true},{"ok":true,"content":""}]`},
		{`ctx.data.list()`, `{"ok":true,"entries":[{"name":"a","isDirectory":false},{"name":"b","isDirectory":false}]}`},
		{`[ctx.data.read("no\nsuch"), ctx.data.read(7)]`, `[{"ok":false,"error":"not_found"},{"ok":false,"error":"invalid_path"}]`},
		{`ctx.callRoute("p", "GET", "a?b=c")`, `{"ok":true,"status":200,"body":"p GET a?b=c "}`},
		{`ctx.fs.read("data://a").body`, `"@neuralis/brain-core POST read {\"uri\":\"data://a\"}"`},
		{`ctx.fs.create("u", "c").body`, `"@neuralis/brain-core POST create {\"uri\":\"u\",\"content\":\"c\"}"`},
		{`ctx.fs.search("q", { glob: "*" }).body`, `"@neuralis/brain-core POST search {\"glob\":\"*\",\"query\":\"q\"}"`},
		{`[ctx.context, ctx.session]`, `[{"packageId":"demo","trust":"trusted"},{"userId":"u1","projectId":"p1","agentId":"a1"}]`},
		{`[ctx.config, ctx.emitEvent("x", 1n)]`, `[{},null]`},
		{`[ctx.log("a", { n: 1n }), ctx.log.warn(new Error("b")), ctx.log.error("c", (args.self = args)), ctx.log.debug()].length`, `4`},
	}
	source := files{}
	for i, c := range cases {
		source["src/tools/"+string(rune('a'+i))+".ts"] = says(c.expression)
	}
	inBothSDKs(t, mustBuild(t, newPackage(t, source)).Module, func(t *testing.T, in instance, host *standInHost) {
		for i, c := range cases {
			if got := call(t, in, tool(string(rune('a'+i)), "{}")); got != value(c.want) {
				t.Errorf("%s gave %s, want %s", c.expression, got, c.want)
			}
		}
		want := []string{`info a {"n":"1"}`, "warn Error: b", `error c "(cannot be shown: circular reference)"`, "debug undefined"}
		if !slices.Equal(host.log, want) {
			t.Errorf("the log is %q, want %q", host.log, want)
		}
	})
}

// js-sdk's worker never resets its arena, so each leak would fill the 8 MB well within these calls.
func TestEveryBlockIsFreed(t *testing.T) {
	module := mustBuild(t, newPackage(t, files{probe: says(`(ctx.data.write("a", args.text), ctx.data.read("a").content)`)})).Module
	in := guesttest.StartInJSSDK(t, module, abi.Functions(newHost()))
	text := `"` + strings.Repeat("x", 128<<10) + `"`
	for i := range 80 {
		if got := call(t, in, tool("probe", `{"text": `+text+`}`)); got != value(text) {
			t.Fatalf("call %d gave %.200s", i, got)
		}
	}
}

func TestLargeValuesCrossTheArena(t *testing.T) {
	module := mustBuild(t, newPackage(t, files{
		"src/tools/read.ts":  says(`ctx.data.read("big").content.length`),
		"src/tools/count.ts": says(`args.rows.length`),
		"src/tools/flood.ts": says(`ctx.data.write("big", "x".repeat(9 << 20))`),
	})).Module
	host := newHost()
	in := guesttest.StartInJSSDK(t, module, abi.Functions(host))
	host.data["big"] = strings.Repeat("\n\"", 5<<19) // twice the arena's size as a JSON string
	if got := call(t, in, tool("flood", "{}")); !strings.Contains(got, "arena") {
		t.Errorf("a write past the arena gave %.200s", got)
	}
	if got := call(t, in, tool("read", "{}")); got != value("5242880") {
		t.Errorf("a read of 5 MB gave %.200s", got)
	}
	rows, err := json.Marshal(map[string]any{"rows": slices.Repeat([]abi.Session{{UserID: "someone"}}, 20_000)})
	testenv.Must(t, err)
	if got := call(t, in, tool("count", string(rows))); got != value("20000") {
		t.Errorf("20,000 objects gave %.200s", got)
	}
}

func TestStacksLeadToTheSource(t *testing.T) {
	dir := newPackage(t, files{
		probe:               "import { fail } from '../lib/é 100%.js';\n\nexport default function probe() {\n  fail();\n}\n",
		"src/lib/é 100%.ts": "\uFEFFtype Unused = 1;\r\nexport function fail(): never {\r\n  const é = '🚀'; throw new Error(é);\r\n}\r\n",
	})
	result := mustBuild(t, dir)
	failure := call(t, inGoSDK(t, result.Module, newHost()), tool("probe", "{}"))
	if got, want := result.MapStack(failure), "failed: Error: 🚀\n    at fail (src/lib/é 100%.ts:3:35)\n    at probe (src/tools/probe.ts:4:3)"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestARouteMayGiveItsHeadersAsPairs(t *testing.T) {
	module := mustBuild(t, newPackage(t, files{
		"src/routes/r.ts": "export const pattern = 'r', GET = () => ({ status: 200, headers: new Headers({ 'Content-Type': 'text/csv' }) });",
	})).Module
	got := call(t, inGoSDK(t, module, newHost()), abi.RouteCall{File: "src/routes/r.ts", Method: "GET"})
	if want := `{"status":200,"headers":{"content-type":"text/csv"}}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
