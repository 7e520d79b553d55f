package web_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

// What Node cannot judge: it differs on purpose, or from one version to the next.
// An answer is the whole log, in which "…" stands for any text.
var fixedAnswers = []struct{ name, program, answer string }{
	{"setTimeout", `await new Promise((done) => setTimeout(done, 1))`, "threw Error: setTimeout is not available: a script that is compiled on its own has no timers.…"},
	{"setInterval", `setInterval(() => {}, 1)`, "threw Error: setInterval is not available…"},
	{"setImmediate", `setImmediate(() => {})`, "threw Error: setImmediate is not available…"},
	{"abortTimeout", `AbortSignal.timeout(1)`, "threw Error: setTimeout is not available…"},
	{"clearingTimers", `console.log(clearTimeout(1), clearInterval(1), clearImmediate(1))`, "undefined undefined undefined"},
	{"unhandledRejection", `Promise.reject(new TypeError("lost")); console.log("on")`, "on\nUnhandled rejection: TypeError: lost\n    at …"},
	{"lateHandler", `const failed = Promise.reject(1); await 0; await failed.catch(console.log)`, "1"},
	{"manyRejections", `for (let i = 0; i < 12; i++) Promise.reject(i)`, "Unhandled rejection: Uncaught 0\n…Uncaught 9\n2 more rejections were unhandled"},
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
	{"unknownCharset", `new TextDecoder("shift_jis")`, `TextDecoder cannot read "shift_jis"…threw RangeError: TextDecoder cannot read "shift_jis" here; it reads utf-8, …`},
	{"urlParse", `console.log(URL.parse("nope"), URL.parse("b", "http://a").href)`, "null http://a/b"},
	{"urlRecentRules", `console.log(new URL("http://a/^|").href, new URL("data:a  #b").href)`, "http://a/%5E| data:a %20#b"},
	{"urlAsciiDomain", `console.log(["xn--", "a.XN--a.b", "xn--99999999999"].map((host) => new URL("http://" + host).host).join())`, "xn--,a.xn--a.b,xn--99999999999"},
	{"urlOtherScheme", `const url = new URL("app:/.."); console.log(url.href); url.host = "a:1"; console.log(url.href)`, "app:/\napp://a:1/"},
	{"classNames", `console.log(Object.getOwnPropertyNames(globalThis).filter((name) => /^[A-Z]/.test(name) && typeof globalThis[name] === "function" && globalThis[name].name !== name))`, "[]"},
	{"cookies", `console.log(new Headers([["Cookie", "a=1"], ["cookie", "b=2"]]).get("cookie"))`, "a=1; b=2"},
	{"fetchOtherScheme", `await fetch("data:,a")`, "threw TypeError: fetch reaches only http and https URLs, not data"},
	{"cloneDeep", `let list = null, depth = 0;
		for (let i = 0; i < 50000; i++) list = { list };
		for (let copy = structuredClone(list); copy; copy = copy.list) depth++;
		console.log(depth)`, "50000"},
	{"cloneDOMException", `const copy = structuredClone(new DOMException("x", "AbortError")); console.log(copy.code, copy.message)`, "20 x"},
}

func TestFixedAnswers(t *testing.T) {
	var source strings.Builder
	var names []string
	for _, fixed := range fixedAnswers {
		names = append(names, fixed.name)
		fmt.Fprintf(&source, "module.exports.%s = async () => { try { %s } catch (error) { console.log(`threw ${error}`) } };\n", fixed.name, fixed.program)
	}
	// Using globalThis as a value installs every global.
	compiled := newGuest(t, []byte(source.String()+"module.exports.everything = globalThis;"), names)
	if compiled.built.ReadClock || compiled.built.ReadRandom {
		t.Errorf("loading the globals read the clock (%v) or randomness (%v)", compiled.built.ReadClock, compiled.built.ReadRandom)
	}

	for _, fixed := range fixedAnswers {
		t.Run(fixed.name, func(t *testing.T) {
			got := strings.Join(compiled.run(t, fixed.name), "\n")
			pattern := "(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(fixed.answer), "…", ".*") + "$"
			if !regexp.MustCompile(pattern).MatchString(got) {
				t.Errorf("got:\n%s\nwant:\n%s", got, fixed.answer)
			}
		})
	}
}

func TestPerformanceKeepsNoOriginFromTheBuild(t *testing.T) {
	const program = `performance.now();
		module.exports.age = () => { const called = Date.now(); console.log(performance.timeOrigin >= called) };`
	if got := newGuest(t, []byte(program), []string{"age"}).run(t, "age"); len(got) != 1 || got[0] != "true" {
		t.Errorf("the origin is from before the call: %q", got)
	}
}
