package layer_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/evanw/esbuild/pkg/api"

	"neuralis/internal/compiler"
	"neuralis/internal/testenv"
	"neuralis/internal/testenv/guesttest"
)

// inExport makes a script whose export "run" is a call of the function's body.
func inExport(t *testing.T, topLevel, body string) []byte {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		sent, _ := io.ReadAll(r.Body)
		if r.URL.Path == "/bytes" {
			sent = []byte{0xff}
		} else if r.URL.Path != "/bare" {
			sent = fmt.Appendf(nil, "%s %s", r.Header.Get("Content-Type"), sent)
		}
		_, _ = w.Write(sent)
	}))
	t.Cleanup(server.Close)
	source := fmt.Sprintf("%s\nexport const run = async () => { %s };", topLevel, body)
	result := api.Build(api.BuildOptions{
		Stdin:  &api.StdinOptions{Contents: source, ResolveDir: filepath.Join(testenv.Root(), "internal", "build", "layer")},
		Bundle: true, Format: api.FormatCommonJS, Define: map[string]string{"SERVER": strconv.Quote(server.URL)},
	})
	if len(result.Errors) > 0 {
		t.Fatal(result.Errors)
	}
	return result.OutputFiles[0].Contents
}

// underEachCompiler gives the test a function that calls "run" in one instance, and returns what it logged and its error.
func underEachCompiler(t *testing.T, script []byte, test func(t *testing.T, call func(context.Context) (string, error))) {
	guesttest.EachCompiler(t, func(t *testing.T, with compiler.Compiler) {
		call := guesttest.Open(t, with, script).Instantiate()
		test(t, func(ctx context.Context) (string, error) {
			logs, err := call(ctx, "run")
			return guesttest.LogText(logs), err
		})
	})
}

func TestWebFeaturesAreAsInNode(t *testing.T) {
	for _, program := range []string{"dates", "timers", "bodies", "streams"} {
		t.Run(program, func(t *testing.T) {
			script := inExport(t, `import { finish } from "./testdata/`+program+`.js";`, "await finish()")
			node := exec.CommandContext(t.Context(), "node", "--no-warnings", "--input-type=commonjs")
			node.Stdin = strings.NewReader(string(script) + "run().then(() => process.stdout.write('', () => process.exit()))")
			printed, err := node.Output()
			testenv.Must(t, err)
			want := strings.Split(strings.TrimSpace(string(printed)), "\n")
			underEachCompiler(t, script, func(t *testing.T, call func(context.Context) (string, error)) {
				log, err := call(t.Context())
				got := strings.Split(log, "\n")
				if err != nil || len(got) != len(want) {
					t.Fatalf("%d lines of %d, and %v", len(got), len(want), err)
				}
				for i := range got {
					if got[i] != want[i] {
						t.Errorf("\nguest: %s\n node: %s", got[i], want[i])
					}
				}
			})
		})
	}
}

func TestTimersBelongToOneCall(t *testing.T) {
	script := inExport(t, `let calls = 0;
		const sleep = (delay) => new Promise((done) => setTimeout(done, delay));
		const ready = sleep(1);`, `
		switch (++calls) {
		case 1:
			await ready;
			setTimeout(() => console.log("left over"), 1), setInterval(() => console.log("left over"), 1), setTimeout(() => {}, 1e9);
			(async () => { for (let i = 0; i < 50; i++) await null; setTimeout(() => console.log("set after the end"), 1) })();
			return console.log("ready");
		case 2:
			setTimeout(() => { throw new RangeError("in a timer") });
			return sleep(1e9);
		case 3:
			await sleep(1);
			return new Promise(() => {});
		}
		await sleep(10);
		console.log("alone");`)
	underEachCompiler(t, script, func(t *testing.T, call func(context.Context) (string, error)) {
		for _, want := range [][2]string{{"ready", "<nil>"}, {"", "RangeError: in a timer"}, {"", "never settled"}, {"alone", "<nil>"}} {
			if log, err := call(t.Context()); log != want[0] || !strings.Contains(fmt.Sprint(err), want[1]) {
				t.Errorf("got %q and %v, want %q", log, err, want)
			}
		}
	})
}

func TestASleepEndsAtTheTimeLimit(t *testing.T) {
	script := inExport(t, "export const brief = () => new Promise((done) => setTimeout(done, 30));", "await new Promise((done) => setTimeout(done, 1e9))")
	underEachCompiler(t, script, func(t *testing.T, call func(context.Context) (string, error)) {
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		defer cancel()
		if _, err := call(ctx); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
	})
	t.Run("js-sdk", func(t *testing.T) {
		embedded, err := compiler.New(compiler.Embedded)
		testenv.Must(t, err)
		module := guesttest.Compile(t, embedded, script).Module
		if output, err := guesttest.StartInJSSDK(t, module, nil).Call(t.Context(), "run", []byte("brief")); string(output) != "done" {
			t.Errorf("a short sleep gives %q and %v", output, err)
		}
		limited := guesttest.StartInJSSDKWith(t, module, "export default { timeoutMs: 1000 };")
		if _, err := limited.Call(t.Context(), "run", []byte("run")); err == nil || !strings.Contains(err.Error(), "timeout") {
			t.Errorf("a long sleep gives %v", err)
		}
	})
}

func TestWhereNodeDiffers(t *testing.T) {
	script := inExport(t, "", `
		const send = (body) => fetch(SERVER + "/bare", { method: "POST", body });
		for (const body of [' {"a": 1}', "\ufeff[]", "null", "[INFO] text", "<a>", ""]) console.log((await send(body)).headers.get("content-type"));
		console.log(new URLPattern({ pathname: "/items/:id" }).exec("https://a/items/7").pathname.groups.id);
		try { new WebSocket("wss://a") } catch (error) { console.log(error.message.split(":")[0]) }
		const refusal = (error) => console.log(error.name, error.message.split(",")[0]);
		await send(Uint8Array.of(255)).catch(refusal);
		await fetch(SERVER + "/bytes").catch(refusal);
		console.log(await (await send("half \ud83d")).text());
		console.log(Http.request({ url: SERVER, method: "post", headers: { "content-type": 7 } }, Uint8Array.of(195, 169)).body);`)
	want := "application/json\napplication/json\napplication/json\nnull\nnull\nnull\n7\nWebSocket is not available\n" +
		"TypeError A request's body must be UTF-8 text\nTypeError The request was sent\nhalf \ufffd\n7 é"
	underEachCompiler(t, script, func(t *testing.T, call func(context.Context) (string, error)) {
		if log, err := call(t.Context()); log != want {
			t.Errorf("got %q and %v", log, err)
		}
	})
}

func TestPromiseJobsComeBeforeTimersAndCalls(t *testing.T) {
	script := inExport(t, `let loaded = false;
		(async () => { for (let i = 0; i < 20; i++) await 0; console.log("at load"); loaded = true })();`, `
		console.log(loaded);
		const race = async (step, count) => {
			let fired = false;
			setImmediate(() => (fired = true));
			for (let i = 0; i < count; i++) await step();
			console.log(fired);
		};
		await race(async () => {}, 20000);
		await race(() => new Promise(queueMicrotask), 5000);
		await race(() => 0, 900);
		await race(() => 0, 20000); // the documented limit, the same under each
		for (let i = 0; i < 100; i++) await new Promise(setImmediate);
		await race(async () => {}, 2000);
		await race(() => 0, 90);
		await race(() => 0, 900); // the lower limit of a call with many timers
		setTimeout(() => console.log("a long chain waited for a timer"), 1e9);
		for (let i = 0; i < 20000; i++) await 0;
		queueMicrotask(() => { throw new RangeError("in a job") });
		await new Promise((done) => setTimeout(done, 1e8));`)
	underEachCompiler(t, script, func(t *testing.T, call func(context.Context) (string, error)) {
		if log, err := call(t.Context()); log != "true\nfalse\nfalse\nfalse\ntrue\nfalse\nfalse\ntrue" || fmt.Sprint(err) != "RangeError: in a job" {
			t.Errorf("got %q and %v", log, err)
		}
	})
}
