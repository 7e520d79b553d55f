package compiler_test

import (
	"context"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"neuralis/internal/sandbox/plugin"
	"neuralis/internal/testenv/guesttest"
)

// guestCases run in order, on one instance. A want that starts with "!" is the start of an error.
var guestCases = []struct{ script, want string }{
	{`"é語😀\0."`, "é語😀\x00."},
	{`"a\ud800b\udc00" + "한"`, "a\ufffdb\ufffd한"},
	{`""`, ""},
	{`undefined`, ""},
	{`Host.outputString("first"), void Host.outputString("last")`, "last"},
	{`{ const b = Uint8Array.of(65, 66, 67); Host.outputBytes(b.subarray(1)); b.fill(0); undefined }`, "BC"},
	{`Host.inputString() === Host.inputString()`, "true"},
	{`Host.outputString(7)`, "!TypeError: Host.outputString takes a string, not number"},
	{`Host.arrayBufferToBase64(Host.base64ToArrayBuffer("/+8="))`, "/+8="},

	{`Array.from({length: 20}, (_, n) => "abcdefghijklmnopqrst".slice(0, n)).every((s) => Memory.fromString(s).readString() === s)`, "true"},
	{`Memory.fromBuffer(Uint8Array.of(0xed, 0xa0, 0x80, 0xff).buffer).readString()`, "\ufffd\ufffd\ufffd\ufffd"},
	{`Memory.fromBuffer(Uint8Array.of(0xe3, 0xb0, 0x2f, 0xf0, 0x9f, 0x98)).readString()`, "\ufffd/\ufffd"},
	{`Memory.fromJsonObject({a: [1]}).readJsonObject().a[0]`, "1"},
	{`[Memory.allocUInt32(2 ** 32 - 1).readUInt32(), Memory.allocUInt64(2n ** 64n - 1n).readUInt64()]`, "4294967295,18446744073709551615"},
	{`[Memory.allocFloat32(0.5).readFloat32(), Memory.allocFloat64(0.1).readUFloat64()]`, "0.5,0.1"},
	{`{ const h = Memory.fromString("abc"); [Memory.find(Number(h.offset)).len, new MemoryHandle(h.offset, h.len).readString(), h.free()] }`, "3,abc,"},
	{`[typeof Memory.find(0), typeof Memory.find(Memory.fromString("").offset)]`, "undefined,undefined"},
	{`Memory.fromBuffer("abc")`, "!TypeError: Memory.fromBuffer takes an ArrayBuffer, not string"},

	{`Memory.find(functions.shout(Memory.fromString("hey é").offset)).readString()`, "HEY É"},
	{`functions.sum(-1, 2n ** 40n, 0.5, 0.25)`, "1099511627775.75"},
	{`[functions.halve(3), functions.successor(-2), functions.ignore(1), Host.invokeFunc(0, 5)]`, "1.5,-1,,2.5"},
	{`[functions.negate(5), functions.negate(2n ** 62n + 1n)].map((x) => typeof x + x)`, "number-5,bigint-4611686018427387905"},
	{`functions.negate(9_223_372_036_854_775_807)`, "-9223372036854775807"},
	{`functions.shout("hey")`, "!TypeError: argument 1 of shout must be a number"},

	{`[Config.get("colour"), Config.get("size") === null]`, "teal,true"},
	{`Var.set("a", "één"), Var.set("b", Uint8Array.of(1, 2).buffer), Var.getString("c")`, "null"},
	{`[Var.getString("a"), new Uint8Array(Var.getBytes("b"))]`, "één,1,2"},
	{`Var.set("a", null), Var.set("a", 7), Var.getString("a")`, "één"},
	{`Var.set("a", ""), Var.getString("a")`, "null"},
	{`JSON.stringify(Http.request({url: Config.get("url"), method: "PUT", headers: {"X-Note": 7}}, "é"))`, `{"status":201,"headers":{},"body":"PUT 7 é"}`},
	{`Http.request({url: Config.get("url")}).body`, "GET  "},
	{`Http.request("/")`, "!TypeError: Http.request takes an object with a url"},
	{`console.log(1, null, 2n, new Error("x")), console.log(), "logged"`, "logged"},

	{`Host.outputString("half"); throw new Error("boom")`, "!Error: boom\n    at <eval> (<input>:1:38)\n    at run (index.js:6:"},
	{`undefined`, ""},
	{`(async () => { await 0; throw new TypeError("late") })()`, "!TypeError: late"},
	{`Promise.reject(null)`, "!Uncaught null"},
	{`throw ""`, "!Uncaught "},
	{`throw {code: 7}`, `!Uncaught {"code":7}`},
	{`throw {get a() { throw 1 }}`, "!Uncaught object that cannot be printed"},
	{`throw new Error("x".repeat(9e6))`, "!Error: xxx"},
	{`new Promise(() => {})`, "!Error: run returned a promise that never settled"},
	{`Promise.reject(new TypeError("the cause")), new Promise(() => {})`, "!Error: run returned a promise that never settled, after an unhandled rejection: TypeError: the cause\n    at <eval>"},
	{`Promise.reject(1), "answered"`, "answered"},
	{`Promise.reject(2).catch(() => {}), new Promise(() => {})`, "!Error: run returned a promise that never settled: nothing"},
	{`queueMicrotask(() => { throw new Error("in a job") }), queueMicrotask(() => { globalThis.ran = "ran" })`, "!Error: in a job"},
	{`ran`, "ran"},
	{`(function f() { f() })()`, "!RangeError: Maximum call stack size exceeded\n    at f"},
	{`(function f(n) { return n && 1 + f(n - 1) })(1500)`, "1500"},
	{`JSON.parse("[".repeat(1e5))`, "!RangeError: Maximum call stack size exceeded\n    at "},
	{`JSON.parse("[".repeat(8000) + "]".repeat(8000)).length`, "1"},
	{`new Date(2020, 0, 1).toISOString()`, "2020-01-01T00:00:00.000Z"},
	{`new ArrayBuffer(2 ** 28)`, "!InternalError: out of memory: the heap is capped at 256 MiB\n    at <eval>"},
}

func check(t *testing.T, script, want string, got answer) {
	t.Helper()
	prefix, fails := strings.CutPrefix(want, "!")
	if fails && (got.Error == "" || !strings.HasPrefix(got.Error, prefix)) || !fails && got != (answer{Output: want}) {
		t.Errorf("%.200s\n got %.300q\nwant %.300q", script, got, want)
	}
}

func TestEveryHostGetsTheSameAnswers(t *testing.T) {
	local, shipped, worker := instantiate(t, probeModule(t), probeOptions(t)), shippedProbe(t), probeInWorker(t)
	for _, c := range guestCases {
		got := newAnswer(local.Call(t.Context(), "run", []byte(c.script)))
		check(t, c.script, c.want, got)
		if _, output, err := shipped.Call("run", []byte(c.script)); newAnswer(output, err) != got {
			t.Errorf("%s: the shipped bytes give %.300q, not %.300q", c.script, newAnswer(output, err), got)
		}
		if fromWorker := newAnswer(worker.Call(t.Context(), "run", []byte(c.script))); fromWorker != got {
			t.Errorf("%s: js-sdk gives %.300q, not %.300q", c.script, fromWorker, got)
		}
	}
}

func TestSlowWorkerModeArenaDoesNotFill(t *testing.T) {
	worker := probeInWorker(t)
	repeat := func(times int, export string, input []byte, want string) {
		t.Helper()
		for i := 0; i < times && !t.Failed(); i++ {
			check(t, string(input), want, newAnswer(worker.Call(t.Context(), export, input)))
		}
	}
	text := strings.Repeat("0123456789abcdef", 4096)
	repeat(200, "echo", []byte(text), text)
	worker.Reset()
	repeat(3, "echo", []byte("after a reset"), "after a reset")
	const megabyte = `"x".repeat(1e6)`
	repeat(10, "run", []byte(`Memory.fromString(`+megabyte+`).len`), "1000000")
	repeat(5, "run", []byte(`Memory.find(functions.shout(Memory.fromString(`+megabyte+`).offset)).len`), "1000000")
	repeat(1, "run", []byte(`for (let i = 0; i < 10; i++) Var.set("a", `+megabyte+`); "kept"`), "kept")
	repeat(150, "run", []byte(`throw new Error("x".repeat(6e4))`), "!Error: xxx")
	repeat(2, "run", []byte(`"x".repeat(9e6)`), "!ArenaFullError: the host's arena has no room for 9000000 bytes")
	repeat(2, "run", []byte(`"x".repeat(5e6)`), strings.Repeat("x", 5e6))
	repeat(2, "echo", nil, "")
	repeat(1, "run", []byte(`Memory.fromString("x".repeat(5e6)).len`), "5000000")
}

// guest/extism/postponed.ts has the reasons. The host function "held" gives the length that the host sees.
func TestWorkerModePostponesFrees(t *testing.T) {
	worker := guesttest.StartInJSSDKWith(t, compile(t, `module.exports.run = () => {
		const { held, stall } = Host.getFunctions();
		const free = (length) => { const block = Memory.fromBuffer(new ArrayBuffer(length)); block.free(); return block.offset; };
		const many = () => { for (let i = 0; i < 40; i++) free(0); };
		Host.outputString(String(eval(Host.inputString())));
	};`, runInterface+`declare module "extism:host" { interface user { held(block: PTR): PTR; stall(): PTR } }`).Module,
		`export default { functions: { "extism:host/user": {
			held: async (context, block) => (await new Promise(setImmediate), context.length(block)),
			stall: () => new Promise((resolve) => setTimeout(resolve, 500, 0n)),
		} } };`)
	for _, c := range []struct{ script, want string }{
		{`held(free(100))`, "0"},
		{`many(), held(globalThis.earlier = free(100))`, "100"},
		{`held(earlier)`, "0"},
		{`many(), typeof Memory.find(free(100))`, "undefined"},
		{`many(), held(free(600_000))`, "0"},
		{`many(), [free(400_000), free(400_000)].map((block) => held(block))`, "400000,0"},
		{`{ many(); const small = free(400_000); free(8_200_000); held(small) }`, "0"},
		{`{ many(); const small = free(100); stall(); held(small) }`, "0"},
		{`many(), held(free(100))`, "0"},
	} {
		check(t, c.script, c.want, newAnswer(worker.Call(t.Context(), "run", []byte(c.script))))
	}
}

// In worker mode, js-sdk gives each block the next number, and only a reset starts them again.
func TestWorkerModeSpendsFewBlockNumbers(t *testing.T) {
	worker := probeInWorker(t)
	for _, c := range []struct {
		script string
		blocks int
	}{
		{`undefined`, 1},
		{`"an output"`, 2},
		{`Host.outputString("first"), "last"`, 2},
		{`throw new Error("an error")`, 2},
		{`Memory.find(functions.shout(Memory.fromString("hey").offset)).readString()`, 4},
	} {
		worker.Reset()
		_, _ = worker.Call(t.Context(), "run", []byte(c.script))
		// This call's input and its own block take two more.
		const count = `(Memory.fromString("x").offset >> 48n) - 2n`
		check(t, c.script, strconv.Itoa(c.blocks), newAnswer(worker.Call(t.Context(), "run", []byte(count))))
	}
}

// A number lies in the top 16 bits of an i64, which reaches js-sdk with a sign.
func TestSlowWorkerModeRunsOutOfBlockNumbers(t *testing.T) {
	worker := guesttest.StartInJSSDKWith(t, compile(t, `module.exports.run = () => {
		for (let i = Number(Host.inputString()); i > 0; i--) Memory.fromString("").free();
		Host.outputString("done");
	};`, runInterface).Module, "export default { memory: {} };") // with a cap, each alloc walks every block
	for _, c := range []struct {
		blocks int
		want   string
	}{{32_767, "done"}, {32_768, "!cannot assign to this block"}} {
		worker.Reset()
		between := strconv.Itoa(c.blocks - 2)
		check(t, between, c.want, newAnswer(worker.Call(t.Context(), "run", []byte(between))))
	}
}

func TestClockAndRandomnessAreRealAtRunTime(t *testing.T) {
	result := compile(t, `const random = Math.random, t0 = Date.now(); random();
		module.exports.run = () => Host.outputString([t0, Date.now(), random(), Math.random()].join(" "));`, runInterface)
	var draws []string
	for range 2 {
		before := time.Now().UnixMilli()
		output, err := instantiate(t, result.Module, plugin.Options{}).Call(t.Context(), "run", nil)
		must(t, err)
		fields := strings.Fields(string(output))
		if now, _ := strconv.ParseInt(fields[1], 10, 64); now < before || now > time.Now().UnixMilli() {
			t.Errorf("Date.now() is %d, and was %d just before", now, before)
		}
		draws = append(draws, fields[2:]...)
	}
	for i, draw := range draws {
		if x, _ := strconv.ParseFloat(draw, 64); math.Floor(x) != 0 || slices.Contains(draws[:i], draw) {
			t.Errorf("Math.random gives %v", draws)
		}
	}
}

func TestProgramMayRedefineBuiltins(t *testing.T) {
	result := compile(t, `var Map = 1, Symbol = 2, JSON = 3; function Uint8Array() {} class URL {}; let Promise;
		module.exports.run = async () => { console.log({a: [1]}); Host.outputString(Host.inputString() + Map); };`, runInterface)
	var logged string
	options := plugin.Options{Log: func(_ context.Context, level, text string) { logged += level + " " + text }}
	got := newAnswer(instantiate(t, result.Module, options).Call(t.Context(), "run", []byte("é")))
	if got.Output != "é1" || logged != "info { a: [ 1 ] }" {
		t.Errorf("got %q, and the log %q", got, logged)
	}
}
