package web_test

import (
	"fmt"
	"strings"
	"testing"

	"neuralis/internal/compiler"
	"neuralis/internal/testenv/guesttest"
)

// Each expression gives Node's answer, says that it does not know, or fails by name.
func TestNothingIsQuietlyWrong(t *testing.T) {
	cases := [][2]string{
		{`["0000-00-00", "0000-00-00 00:00:00", "2024-03-00", "Feb 32 2024"].map(Date.parse)`, "NaN,NaN,NaN,NaN"},
		{`new Date(0).setMonth(NaN) + " " + ((date) => (date.setDate(undefined), date.getTime()))(new Date(0))`, "NaN NaN"},
		{`[new Date(0), new Date(0).toTimeString(), new Date(NaN), Date().slice(-5), Date.parse(new Date(1000))]`,
			"Thu Jan 01 1970 00:00:00 GMT+0000 (Coordinated Universal Time),00:00:00 GMT+0000 (Coordinated Universal Time),Invalid Date,Time),1000"},
		{`createHash("sha256", { outputLength: 8 })`, "Error: The option outputLength"},
		{`createHash("sha256", { outputLength: 32 }).digest().length`, "32"},
		{`new RangeError("no page").stack.split(" (")[0].replace(/at .*/, "at")`, `RangeError: no page\n    at`},
		{`__neuralis.framesOf(new Error("inner\n    at quoted (a.js:1:1)")).includes("quoted")`, "false"},
		{`((Pattern) => Pattern.$1)(/a/.constructor)`, "TypeError: RegExp's $1 is available only"},
		{`util.inspect([Promise.resolve(1), new Set([1]).values()], { breakLength: 200 })`, "[ Promise { <state unknown> }, [Set Iterator] { <items unknown> } ]"},
		{`util.inspect([class A {}, Map, async () => {}])`, "[ [class A], [Function: Map], [AsyncFunction (anonymous)] ]"},
		{`util.inspect(1, { showProxy: true })`, "TypeError: The option showProxy"},
		{`console.dir({}, { sorted: true })`, "TypeError: The option sorted"},
		{`structuredClone(new URL("http://a"))`, "DataCloneError: A URL could not"},
		{`structuredClone({ a: new Headers() })`, "DataCloneError: A Headers could not"},
		{`structuredClone(new (class { a = 1; [Symbol.toStringTag] = "URL" })()).a`, "1"},
		{`zlib.gzipSync("a", { info: true })`, "TypeError: The option info"},
		{`new Promise((done) => zlib.createDeflateRaw({ flush: 2 }).on("data", (chunk) => done(chunk.toString("hex"))).write("a"))`, "4a04000000ffff"},
		{`zlib.createGzip({ signal: AbortSignal.abort() }).toArray()`, "AbortError"},
		{`events.on(new events(), "a", { highWaterMark: 1 })`, "TypeError: The option highWaterMark"},
		{`util.promisify(setTimeout)(1, 1, { signal: AbortSignal.abort() })`, "TypeError: The option signal"},
		{`fetch("http://127.0.0.1:1", { integrity: "sha256-a" })`, "TypeError: The option integrity"},
		{`fetch("http://127.0.0.1:1", { dispatcher: {} })`, "TypeError: The option dispatcher"},
		{`fetch("http://127.0.0.1:1", { referrer: "https://a" })`, "TypeError: The option referrer"},
		{`new Request(new Request("http://a", { redirect: "manual" })).clone().redirect`, "manual"},
		{`new Blob(["a\r\nb"], { endings: "native" }).size`, "3"},
		{`new MessageEvent("a", { origin: "b", cancelable: true }).origin`, "b"},
		{`new MessageChannel().port1.postMessage(1, [{}])`, "TypeError: structuredClone can transfer only"},
		{`logged(() => pipeline([Buffer.of(195), Buffer.of(169, 10)], new stream.PassThrough(), process.stdout))`, "é"},
		{`logged(() => new Promise((done) => stream.Readable.from(["a\n", "b"]).on("end", done).pipe(process.stdout)))`, "a,b"},
		{`((seen) => (process.once("a", (n) => seen.push(n)).emit("a", 1), [process.emit("a", 2), seen]))([])`, "false,1"},
		{`new Promise((done) => process.on("warning", done).emitWarning("old", "Notice", "N1")).then((w) => [w.name, w.message, w.code])`, "Notice,old,N1"},
		{`logged(() => process.on("unhandledRejection", log).on("unhandledRejection", log).on("SIGINT", log)).then((lines) => lines.map((line) => line.slice(0, 62)))`,
			`A listener for process's "unhandledRejection" is never called `},
		{`Math.max(...new Array(65534).fill(1))`, "1"},
		{`Math.max(...new Array(65536).fill(1))`, "RangeError: too many arguments"},
		{`2n ** 1100000n`, "RangeError"},
	}
	var actions strings.Builder
	for _, c := range cases {
		fmt.Fprintf(&actions, "async () => %s,\n", c[0])
	}
	source := `import events from "node:events"; import stream from "node:stream"; import { pipeline } from "node:stream/promises";
		import util from "node:util"; import zlib from "node:zlib"; import { createHash } from "node:crypto";
		const { log } = console;
		async function logged(action) { const lines = []; console.log = console.warn = (line) => lines.push(line); await action(); return lines; }
		export async function run() { for (const action of [` + actions.String() + `]) log(String(await action().catch(String)).replaceAll("\n", "\\n")); }`
	script := bundleModules(t, t.TempDir(), source, true)
	guesttest.EachCompiler(t, func(t *testing.T, with compiler.Compiler) {
		got := guesttest.Open(t, with, script).Lines(t, "run")
		if len(got) != len(cases) {
			t.Fatalf("got %q", got)
		}
		for i, c := range cases {
			if isError := strings.Contains(c[1], "Error"); got[i] != c[1] && (!isError || !strings.HasPrefix(got[i], c[1])) {
				t.Errorf("%s gives %s", c[0], got[i])
			}
		}
	})
}
