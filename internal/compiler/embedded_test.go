package compiler_test

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"neuralis/internal/build/layer"
	"neuralis/internal/compiler"
	"neuralis/internal/compiler/wasm"
	"neuralis/internal/sandbox/plugin"
	"neuralis/internal/testenv"
)

const (
	runInterface = `declare module "main" { export function run(): I32; }`
	echoSource   = `module.exports.run = () => { Host.outputString(Host.inputString()); };`
)

func TestMain(m *testing.M) { testenv.Main(m) }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newEmbedded(options ...compiler.Option) compiler.Compiler {
	c, _ := compiler.New(compiler.Embedded, options...)
	return c
}

var shared = newEmbedded()

func program(source, declarations string) compiler.Program {
	setup, err := layer.ForLoneScript(context.Background(), []byte(source))
	if err != nil {
		panic(err)
	}
	return compiler.Program{Source: []byte(source), Interface: []byte(declarations), Setup: setup}
}

func compile(t testing.TB, source, declarations string) compiler.Result {
	t.Helper()
	result, err := shared.Compile(t.Context(), program(source, declarations))
	must(t, err)
	return result
}

func programError(t *testing.T, err error) *compiler.ProgramError {
	t.Helper()
	fault, ok := errors.AsType[*compiler.ProgramError](err)
	if !ok {
		t.Fatalf("got %v, want a ProgramError", err)
	}
	return fault
}

func TestImportsAndExportsArePinned(t *testing.T) {
	module, err := wasm.Decode(compile(t, echoSource, runInterface).Module)
	must(t, err)
	got := map[string]string{}
	for _, f := range module.Imports {
		got[f.Namespace] = strings.TrimSpace(got[f.Namespace] + " " + f.Name)
	}
	want := map[string]string{
		"extism:host/env": "alloc config_get error_set free http_headers http_request http_status_code input_length input_offset length " +
			"load_u64 load_u8 log_debug log_error log_info log_warn output_set store_u64 store_u8 var_get var_set",
		"wasi_snapshot_preview1": "clock_time_get fd_close fd_fdstat_get fd_seek fd_write poll_oneoff random_get",
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("the imports are %q", got)
	}
	if len(module.Exports) != 1 || module.Export("run") == nil {
		t.Errorf("the exports are %v", module.Exports)
	}
}

func TestSizeBudget(t *testing.T) {
	small := len(compile(t, echoSource, runInterface).Module)
	if small > 770_000 {
		t.Errorf("the smallest module has %d bytes", small)
	}
	if all := len(compile(t, `module.exports.run = (name) => globalThis[name];`, runInterface).Module); all > 1_100_000 {
		t.Errorf("a module with every global has %d bytes", all)
	}
	wasteful := "function kept() { /*" + strings.Repeat("a comment ", 50_000) + "*/ }\n" +
		`{ const cycle = [new Uint8Array(4e6).fill(7)]; cycle.push(cycle); }` + echoSource
	if size := len(compile(t, wasteful, runInterface).Module); size > small+5000 {
		t.Errorf("source text or garbage adds %d bytes", size-small)
	}
}

func TestScatteredDataKeepsTheSegmentsFew(t *testing.T) {
	result := compile(t, `const table = new Uint8Array(4e6); for (let i = 0; i < 4e6; i += 32) table[i] = 1;
		module.exports.run = () => void Host.outputString(String(table.lastIndexOf(1)));`, runInterface)
	module, err := wasm.Decode(result.Module)
	must(t, err)
	if len(module.Data) > 100_000 {
		t.Errorf("V8 would refuse %d segments", len(module.Data))
	}
	check(t, "table", "3999968", newAnswer(instantiate(t, result.Module, plugin.Options{}).Call(t.Context(), "run", nil)))
}

func TestSameBytesWhateverTheCacheHolds(t *testing.T) {
	source := `const frozen = [Date.now(), Math.random(), new Map([[{}, 1]]), new TextEncoder()];` + echoSource
	want := compile(t, source, runInterface).Module
	cacheDir := t.TempDir()
	expectSame := func(state string) {
		result, err := newEmbedded().Compile(testenv.WithCache(t, cacheDir), program(source, runInterface))
		if err != nil || !bytes.Equal(result.Module, want) {
			t.Errorf("with %s cacheDir, the module differs (%v)", state, err)
		}
	}
	var builds sync.WaitGroup
	for range 2 {
		builds.Go(func() { expectSame("an empty") })
	}
	builds.Wait()
	expectSame("a filled")

	damaged := 0
	must(t, filepath.WalkDir(cacheDir, func(path string, _ fs.DirEntry, err error) error {
		if data, _ := os.ReadFile(path); len(data) > 1000 {
			clear(data[100:1000])
			damaged++
			return os.WriteFile(path, data, 0o600)
		}
		return err
	}))
	if damaged < 2 {
		t.Errorf("the cache has %d entries", damaged)
	}
	expectSame("a damaged")
}

func TestFaults(t *testing.T) {
	cases := []struct {
		source       string
		fault        compiler.Fault
		message      string
		line, column int
	}{
		{"let a;\nlet b = ;", compiler.BadSyntax, "SyntaxError", 2, 9},
		{"let a;\r\n\r\n  process.cwd();", compiler.Threw, "ReferenceError: process is not defined", 3, 3},
		{"#!/usr/bin/env node\nnull.x", compiler.Threw, "TypeError", 2, 1},
		{"throw null", compiler.Threw, "Uncaught null", 0, 0},
		{"\nqueueMicrotask(() => nothing);", compiler.Threw, "nothing is not defined", 2, 0},
		{"\nConfig.get('a')", compiler.Threw, "Config.get needs the host", 2, 0},
		{"\nHost.inputString()", compiler.Threw, "needs the host", 2, 0},
		{"\n(function f() { f() })()", compiler.Threw, "Maximum call stack size", 2, 0},
		{"const kept = [];\nfor (;;) kept.push(new ArrayBuffer(3e7));", compiler.OutOfMemory, "256 MiB", 2, 0},
		{"Promise.resolve().then(() =>\nnew ArrayBuffer(1e9))", compiler.OutOfMemory, "256 MiB", 2, 0},
		{strings.Repeat("[", 100_000), compiler.BadSyntax, "stack", 0, 0},
		{"module.exports.run = 1", compiler.MissingExport, `"run"`, 1, 41},
		{"exports.run = () => {}", compiler.Threw, "exports is not defined", 1, 1},
		{"\nundeclared = 1", compiler.Threw, "undeclared is not defined", 2, 0},
		{"module.exports = null", compiler.MissingExport, `"run"`, 1, 41},
		{"", compiler.MissingExport, `"run"`, 1, 41},
	}
	for _, c := range cases {
		_, err := shared.Compile(t.Context(), program(c.source, runInterface))
		got := programError(t, err)
		if got.Fault != c.fault || !strings.Contains(got.Message, c.message) || c.line > 0 && got.Line != c.line || c.column > 0 && got.Column != c.column {
			t.Errorf("%.60q gives %+v", c.source, *got)
		}
	}
}

func TestThrowKeepsItsFramesAndTheLogs(t *testing.T) {
	result, err := shared.Compile(t.Context(), program("function inner() {\n  return missing;\n}\nconsole.warn('so far', 1);\n[1].map(inner);", runInterface))
	frames := programError(t, err).Frames
	if len(frames) != 2 || frames[0] != (compiler.Frame{Function: "inner", File: "index.js", Line: 2, Column: frames[0].Column}) || frames[1].Line != 5 {
		t.Errorf("the frames are %+v", frames)
	}
	if !slices.Equal(result.Logs, []compiler.Log{{Level: "warn", Text: "so far 1"}}) {
		t.Errorf("the logs are %+v", result.Logs)
	}
}

func TestHangEndsAtTheCap(t *testing.T) {
	c := newEmbedded(compiler.WithTimeout(200 * time.Millisecond))
	for _, source := range []string{
		`for (;;) try { for (;;); } catch {}`,
		`(function again() { queueMicrotask(again); })()`,
		`/(a+)+b/.test("a".repeat(99))`,
		`Array.prototype.includes.call({length: 2 ** 53}, 1)`,
	} {
		if _, err := c.Compile(t.Context(), program(source, runInterface)); programError(t, err).Fault != compiler.TimedOut {
			t.Errorf("%s gives %v", source, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := c.Compile(ctx, program(`for (;;);`, runInterface)); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled build gives %v", err)
	}
}

func TestHangIsPlaced(t *testing.T) {
	// Stopped at the loop's jump back, the engine names the call before the loop, so both are on one line.
	hang := program("console.log('before');\nlet i = 0;\nString(i); while (i >= 0) i = 1;\nString(i);", runInterface)
	// On a busy machine a short cap may pass before the program has started.
	for limit := 200 * time.Millisecond; limit < time.Minute; limit *= 4 {
		result, err := newEmbedded(compiler.WithTimeout(limit)).Compile(t.Context(), hang)
		if fault := programError(t, err); len(result.Logs) == 1 {
			if fault.Fault != compiler.TimedOut || fault.Line != 3 {
				t.Errorf("a loop on line 3 gives %+v", *fault)
			}
			return
		}
	}
	t.Error("the log line was lost")
}

func TestReadingTheClockOrRandomnessAtLoadIsReported(t *testing.T) {
	for source, want := range map[string][2]bool{
		`new Date(0); eval("1"); const later = () => Date.now() + Math.random();`: {false, false},
		`for (const t = Date.now(); Date.now() < t + 20; );`:                      {true, false},
		`performance.now();`:   {true, false},
		`Math.random();`:       {false, true},
		`crypto.randomUUID();`: {false, true},
	} {
		if result := compile(t, source+echoSource, runInterface); [2]bool{result.ReadClock, result.ReadRandom} != want {
			t.Errorf("%s: clock %v, randomness %v", source, result.ReadClock, result.ReadRandom)
		}
	}
}

func TestFirstReadingIsPlaced(t *testing.T) {
	result := compile(t, "const now = () => new Date();\nnow();\nDate.now();\nMath.random();\n"+echoSource, runInterface)
	clock, random := result.ClockFrames, result.RandomFrames
	if len(clock) != 2 || clock[0].Line != 1 || clock[1].Line != 2 || len(random) != 1 || random[0].Line != 4 {
		t.Errorf("the clock was read at %v, and randomness at %v", clock, random)
	}
}

func BenchmarkWarmCompile(b *testing.B) {
	for b.Loop() {
		_, err := newEmbedded().Compile(b.Context(), program(echoSource, runInterface))
		must(b, err)
	}
}

func BenchmarkEchoMegabyte(b *testing.B) {
	instance := instantiate(b, compile(b, echoSource, runInterface).Module, plugin.Options{})
	input := bytes.Repeat([]byte("x"), 1<<20)
	for b.Loop() {
		_, err := instance.Call(b.Context(), "run", input)
		must(b, err)
	}
}
