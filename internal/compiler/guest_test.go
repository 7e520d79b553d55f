package compiler_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"neuralis/internal/plugin"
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
	{`Memory.fromJsonObject({a: [1]}).readJsonObject().a[0]`, "1"},
	{`[Memory.allocUInt32(2 ** 32 - 1).readUInt32(), Memory.allocUInt64(2n ** 64n - 1n).readUInt64()]`, "4294967295,18446744073709551615"},
	{`[Memory.allocFloat32(0.5).readFloat32(), Memory.allocFloat64(0.1).readUFloat64()]`, "0.5,0.1"},
	{`{ const h = Memory.fromString("abc"); [Memory.find(Number(h.offset)).len, new MemoryHandle(h.offset, h.len).readString(), h.free()] }`, "3,abc,"},
	{`Memory.find(0).readString().length`, "0"},
	{`Memory.fromBuffer("abc")`, "!TypeError: Memory.fromBuffer takes an ArrayBuffer, not string"},

	{`Memory.find(functions.shout(Memory.fromString("hey é").offset)).readString()`, "HEY É"},
	{`functions.sum(-1, 2n ** 40n, 0.5, 0.25)`, "1099511627775.75"},
	{`[functions.halve(3), functions.successor(-2), functions.ignore(1), Host.invokeFunc(2, 5)]`, "1.5,-1,,2.5"},
	{`[functions.negate(5), functions.negate(2n ** 62n + 1n)].map((x) => typeof x + x)`, "number-5,bigint-4611686018427387905"},
	{`functions.shout("hey")`, "!TypeError: argument 1 of shout must be a number"},

	{`[Config.get("colour"), Config.get("size") === null]`, "teal,true"},
	{`Var.set("a", "één"), Var.set("b", Uint8Array.of(1, 2).buffer), Var.getString("c")`, "null"},
	{`[Var.getString("a"), new Uint8Array(Var.getBytes("b"))]`, "één,1,2"},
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
	{`queueMicrotask(() => { throw new Error("in a job") }), queueMicrotask(() => { globalThis.ran = "ran" })`, "!Error: in a job"},
	{`ran`, "ran"},
	{`(function f() { f() })()`, "!RangeError: Maximum call stack size exceeded\n    at f"},
	{`(function f(n) { return n && 1 + f(n - 1) })(1500)`, "1500"},
	{`JSON.parse("[".repeat(1e5))`, "!RangeError: Maximum call stack size exceeded\n    at "},
	{`JSON.parse("[".repeat(8000) + "]".repeat(8000)).length`, "1"},
	{`new Date(2020, 0, 1).toISOString()`, "2020-01-01T00:00:00.000Z"},
	{`new ArrayBuffer(2 ** 28)`, "!InternalError: out of memory: the heap is capped at 256 MB\n    at <eval>"},
}

func check(t *testing.T, script, want string, got answer) {
	t.Helper()
	prefix, fails := strings.CutPrefix(want, "!")
	if fails && (got.Error == "" || !strings.HasPrefix(got.Error, prefix)) || !fails && got != (answer{Output: want}) {
		t.Errorf("%.200s\n got %.300q\nwant %.300q", script, got, want)
	}
}

func TestEveryHostGetsTheSameAnswers(t *testing.T) {
	var calls []call
	for _, c := range guestCases {
		calls = append(calls, call{Export: "run", Input: &c.script})
	}
	fromWorker := inWorker(t, calls)
	local, shipped := instantiate(t, probeModule(t), probeOptions(t)), shippedProbe(t)
	for i, c := range guestCases {
		got := newAnswer(local.Call(t.Context(), "run", []byte(c.script)))
		check(t, c.script, c.want, got)
		if _, output, err := shipped.Call("run", []byte(c.script)); newAnswer(output, err) != got {
			t.Errorf("%s: the shipped bytes give %.300q, not %.300q", c.script, newAnswer(output, err), got)
		}
		if fromWorker[i] != got {
			t.Errorf("%s: js-sdk gives %.300q, not %.300q", c.script, fromWorker[i], got)
		}
	}
}

func TestWorkerModeArenaDoesNotFill(t *testing.T) {
	text := strings.Repeat("0123456789abcdef", 1024)
	const megabyte = `"x".repeat(1e6)`
	cases := []struct {
		call call
		want string
	}{
		{call{"echo", &text, 2000}, text},
		{call{"reset", nil, 1}, "true"},
		{call{"echo", new("after a reset"), 3}, "after a reset"},
		{call{"run", new(`Memory.fromString(` + megabyte + `).len`), 10}, "1000000"},
		{call{"run", new(`Memory.find(functions.shout(Memory.fromString(` + megabyte + `).offset)).len`), 5}, "1000000"},
		{call{"run", new(`for (let i = 0; i < 10; i++) Var.set("a", ` + megabyte + `); "kept"`), 1}, "kept"},
		{call{"run", new(`throw new Error("x".repeat(6e4))`), 150}, "!Error: xxx"},
		{call{"run", new(`"x".repeat(9e6)`), 2}, "!ArenaFullError: the host's arena has no room for 9000000 bytes"},
		{call{"run", new(`"x".repeat(5e6)`), 2}, strings.Repeat("x", 5e6)},
		{call{"echo", nil, 2}, ""},
		{call{"run", new(`Memory.fromString("x".repeat(5e6)).len`), 1}, "5000000"},
	}
	var calls []call
	for _, c := range cases {
		calls = append(calls, c.call)
	}
	for i, got := range inWorker(t, calls) {
		check(t, fmt.Sprint("call ", i), cases[i].want, got)
	}
}

func TestClockAndRandomnessAreRealAtRunTime(t *testing.T) {
	result := compile(t, `const random = Math.random, t0 = Date.now(); random();
		exports.run = () => Host.outputString([t0, Date.now(), random(), Math.random()].join(" "));`, runInterface)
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
		exports.run = async () => { console.log({a: [1]}); Host.outputString(Host.inputString() + Map); };`, runInterface)
	var logged string
	options := plugin.Options{Log: func(_ context.Context, level, text string) { logged += level + " " + text }}
	got := newAnswer(instantiate(t, result.Module, options).Call(t.Context(), "run", []byte("é")))
	if got.Output != "é1" || logged != "info { a: [ 1 ] }" {
		t.Errorf("got %q, and the log %q", got, logged)
	}
}
