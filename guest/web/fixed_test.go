package web_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"neuralis/internal/compiler"
	"neuralis/internal/testenv/guesttest"
)

// An answer is the whole log, in which "…" stands for any text.
type fixedAnswer struct{ name, program, answer string }

// What Node cannot judge: it differs on purpose, or from one version to the next.
var fixedAnswers = []fixedAnswer{
	{"logHalfACharacter", `console.log("Thanks 👍".slice(0, 8))`, "Thanks \ufffd"},
	{"logCycle", `const a = { list: [] }; a.list.push(a); console.log(a)`, "{ list: [ [Circular] ] }"},
	{"logError", `console.log(Object.assign(new TypeError("x", { cause: 1 }), { code: "E" }))`, "TypeError: x\n    at … { cause: 1, code: 'E' }"},
	{"logDOMException", `console.log(new DOMException("x", "AbortError"))`, "AbortError: x\n    at …"},
	{"logRevokedProxy", `const { proxy, revoke } = Proxy.revocable({}, {}); revoke(); console.log("%s %d %j", proxy, proxy, proxy, [proxy])`, "[unreadable] [unreadable] [unreadable] [ [unreadable] ]"},
	{"logUnconvertible", `console.log("%s %j", Object.create(null), 1n); console.table({ get a() { throw 1 } })`, "[Object: null prototype] {} 1n\n{ a: [Getter] }"},
	{"logWebObjects", `console.log(new URL("http://a"), new URLSearchParams("a=1"), new Headers({ A: "1" }), new ArrayBuffer(2))`, "URL { http://a/ } URLSearchParams { a=1 } Headers { a: '1' } ArrayBuffer { byteLength: 2 }"},
	{"logTime", `console.time("t"); console.timeLog("t", 1); console.timeEnd("t"); console.timeEnd("t")`, "t: …ms 1\nt: …ms\nNo timer is named 't'"},
	{"logTrace", `console.trace("%d", 1)`, "Trace: 1\n    at …"},
	{"logTable", `console.table([{ a: 1, b: "x" }, { a: 22 }, 5])`, `┌─────────┬────┬─────┬────────┐
│ (index) │ a  │ b   │ Values │
├─────────┼────┼─────┼────────┤
│ 0       │ 1  │ 'x' │        │
│ 1       │ 22 │     │        │
│ 2       │    │     │ 5      │
└─────────┴────┴─────┴────────┘`},
	{"throwingListener", `const target = new EventTarget();
		target.addEventListener("x", () => { throw "first" });
		target.addEventListener("x", () => console.log("second"));
		target.dispatchEvent(new Event("x"))`, "A listener for 'x' threw: first\nsecond"},
	{"windows1252", `console.log(new TextDecoder("latin1").decode(Uint8Array.of(0x80, 0x93, 0x94, 0x99, 0x9f)))`, "€“”™Ÿ"},
	{"unknownCharset", `new TextDecoder("utf-7")`, `threw RangeError: The "utf-7" encoding is not supported`},
	{"standardTables", `console.log([["iso-8859-16", 0xaa], ["koi8-u", 0xae], ["x-user-defined", 0x80], ["euc-kr", 0x81, 0x41], ["shift_jis", 0x82, 0x22]]
		.map(([label, ...bytes]) => new TextDecoder(label).decode(Uint8Array.from(bytes))).join(" "))`, "Ș ў \uf780 갂 \ufffd\""},
	{"urlParse", `console.log(URL.parse("nope"), URL.parse("b", "http://a").href)`, "null http://a/b"},
	{"urlRecentRules", `console.log(new URL("http://a/^|").href, new URL("data:a  #b").href)`, "http://a/%5E| data:a %20#b"},
	{"urlAsciiDomain", `console.log(["xn--", "a.XN--a.b", "xn--99999999999"].map((host) => new URL("http://" + host).host).join())`, "xn--,a.xn--a.b,xn--99999999999"},
	{"urlOtherScheme", `const url = new URL("app:/.."); console.log(url.href); url.host = "a:1"; console.log(url.href)`, "app:/\napp://a:1/"},
	{"classNames", `console.log(Object.getOwnPropertyNames(globalThis).filter((name) => /^(?!MemoryHandle)[A-Z]/.test(name) && typeof globalThis[name] === "function" && globalThis[name].name !== name))`, "[]"},
	{"compilersOwnGlobals", `console.log(["URLPatterns", "__core-js_shared__s"].map((name) => typeof globalThis[name.slice(0, -1)]).join())`, "undefined,undefined"},
	{"cookies", `console.log(new Headers([["Cookie", "a=1"], ["cookie", "b=2"]]).get("cookie"))`, "a=1; b=2"},
	{"fetchOtherScheme", `await fetch("data:,a")`, "threw TypeError: fetch reaches only http and https URLs, not data"},
	{"cloneDeep", `let list = null, depth = 0;
		for (let i = 0; i < 50000; i++) list = { list };
		for (let copy = structuredClone(list); copy; copy = copy.list) depth++;
		console.log(depth)`, "50000"},
	{"cloneDOMException", `const copy = structuredClone(new DOMException("x", "AbortError")); console.log(copy.code, copy.message)`, "20 x"},
}

// What only our compiler has: a script that is compiled on its own, and the log of rejections.
var loneAnswers = []fixedAnswer{
	{"timers", `await new Promise((done) => setTimeout(done, 1))`, "threw ReferenceError: setTimeout is not defined"},
	{"abortTimeout", `AbortSignal.timeout(1)`, "threw ReferenceError: setTimeout is not defined"},
	{"unhandledRejection", `Promise.reject(new TypeError("lost")); console.log("on")`, "on\nUnhandled rejection: TypeError: lost\n    at …"},
	{"lateHandler", `const failed = Promise.reject(1); await 0; await failed.catch(console.log)`, "1"},
	{"manyRejections", `for (let i = 0; i < 12; i++) Promise.reject(i)`, "Unhandled rejection: Uncaught 0\n…Uncaught 9\n2 more rejections were unhandled"},
}

// scriptOf returns a script with an export for each answer. It uses globalThis as a value, which installs every basic global.
func scriptOf(answers []fixedAnswer) (script []byte, exports []string) {
	for _, fixed := range answers {
		exports = append(exports, fixed.name)
		script = fmt.Appendf(script, "module.exports.%s = async () => { try { %s } catch (error) { console.log(`threw ${error}`) } };\n", fixed.name, fixed.program)
	}
	return append(script, "module.exports.everything = globalThis;"...), exports
}

func checkAnswers(t *testing.T, answers []fixedAnswer, run func(t *testing.T, export string) string) {
	for _, fixed := range answers {
		t.Run(fixed.name, func(t *testing.T) {
			got := run(t, fixed.name)
			pattern := "(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(fixed.answer), "…", ".*") + "$"
			if !regexp.MustCompile(pattern).MatchString(got) {
				t.Errorf("got:\n%s\nwant:\n%s", got, fixed.answer)
			}
		})
	}
}

func TestFixedAnswers(t *testing.T) {
	script, _ := scriptOf(fixedAnswers)
	guesttest.EachCompiler(t, func(t *testing.T, with compiler.Compiler) {
		guest := guesttest.Open(t, with, script)
		checkAnswers(t, fixedAnswers, func(t *testing.T, export string) string { return strings.Join(guest.Lines(t, export), "\n") })
	})
}

func TestALoneScript(t *testing.T) {
	answers := slices.Concat(fixedAnswers, loneAnswers)
	script, exports := scriptOf(answers)
	built, run := loneScript(t, script, exports)
	if built.ReadClock || built.ReadRandom {
		t.Errorf("loading the globals read the clock (%v) or randomness (%v)", built.ReadClock, built.ReadRandom)
	}
	checkAnswers(t, answers, run)
}

func TestNothingIsKeptFromTheBuild(t *testing.T) {
	const program = `Math.random(), console.warn("at load");
		module.exports.age = () => { const called = Date.now(); console.log(performance.timeOrigin >= called) };
		module.exports.draw = () => console.log(Math.random(), crypto.randomUUID());`
	guesttest.EachCompiler(t, func(t *testing.T, with compiler.Compiler) {
		guest := guesttest.Open(t, with, []byte(program))
		if got := guest.Lines(t, "age"); !slices.Equal(got, []string{"true"}) {
			t.Errorf("the origin or the log is from before the call: %q", got)
		}
		first, second := strings.Fields(guest.Lines(t, "draw")[0]), strings.Fields(guest.Lines(t, "draw")[0])
		if first[0] == second[0] || first[1] == second[1] {
			t.Errorf("two instances drew %q and %q", first, second)
		}
	})
}
