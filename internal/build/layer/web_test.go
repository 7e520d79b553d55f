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

	"neuralis/internal/build/layer"
	"neuralis/internal/compiler"
	"neuralis/internal/sandbox/plugin"
	"neuralis/internal/testenv"
	"neuralis/internal/testenv/jssdk"
)

// inExport makes a script whose export "run" is a call of the function's body.
func inExport(t *testing.T, topLevel, body string) []byte {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		sent, _ := io.ReadAll(r.Body)
		if r.URL.Path != "/bare" {
			sent = fmt.Appendf(nil, "%s %s", r.Header.Get("Content-Type"), sent)
		}
		_, _ = w.Write(sent)
	}))
	t.Cleanup(server.Close)
	source := fmt.Sprintf(`import { withinCall } from "../../../guest/layer/within-call.ts"; %s
		export const run = () => withinCall(async () => { %s });`, topLevel, body)
	result := api.Build(api.BuildOptions{
		Stdin:  &api.StdinOptions{Contents: source, ResolveDir: filepath.Join(testenv.Root(), "internal", "build", "layer")},
		Bundle: true, Format: api.FormatCommonJS, Define: map[string]string{"SERVER": strconv.Quote(server.URL)},
	})
	if len(result.Errors) > 0 {
		t.Fatal(result.Errors)
	}
	return result.OutputFiles[0].Contents
}

func compileWithLayer(t *testing.T, script []byte, asExtismJS bool) []byte {
	t.Helper()
	source, err := layer.Add(t.Context(), script)
	testenv.Must(t, err)
	program := compiler.Program{Source: source, Interface: []byte(`declare module "main" { export function run(): I32; }`)}
	if asExtismJS {
		program.Setup = []byte(testenv.Read(t, "testdata", "extism-js-stand-in.js"))
	}
	embedded, err := compiler.New(compiler.Embedded)
	testenv.Must(t, err)
	result, err := embedded.Compile(t.Context(), program)
	testenv.Must(t, err)
	if result.ReadClock || result.ReadRandom {
		t.Error("loading read the clock or randomness")
	}
	return result.Module
}

// caller gives a function that calls "run" in one instance, and gives what it logged and its error.
func caller(t *testing.T, module []byte) func(context.Context) (string, error) {
	t.Helper()
	var log strings.Builder
	opened, err := plugin.Open(t.Context(), module, plugin.Options{
		AllowedHosts: []string{"127.0.0.1"},
		Log:          func(_ context.Context, _, text string) { log.WriteString(text + "\n") },
	})
	testenv.Must(t, err)
	t.Cleanup(opened.Close)
	instance, err := opened.Instantiate(t.Context())
	testenv.Must(t, err)
	return func(ctx context.Context) (string, error) {
		log.Reset()
		_, err := instance.Call(ctx, "run", nil)
		return strings.TrimSpace(log.String()), err
	}
}

func underBothCompilers(t *testing.T, script []byte, test func(t *testing.T, call func(context.Context) (string, error))) {
	for name, asExtismJS := range map[string]bool{"embedded": false, "stand-in for extism-js": true} {
		t.Run(name, func(t *testing.T) { test(t, caller(t, compileWithLayer(t, script, asExtismJS))) })
	}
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
			underBothCompilers(t, script, func(t *testing.T, call func(context.Context) (string, error)) {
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
	underBothCompilers(t, script, func(t *testing.T, call func(context.Context) (string, error)) {
		for _, want := range [][2]string{{"ready", "<nil>"}, {"", "RangeError: in a timer"}, {"", "never settled"}, {"alone", "<nil>"}} {
			if log, err := call(t.Context()); log != want[0] || !strings.Contains(fmt.Sprint(err), want[1]) {
				t.Errorf("got %q and %v, want %q", log, err, want)
			}
		}
	})
}

func TestASleepEndsAtTheTimeLimit(t *testing.T) {
	script := inExport(t, "", "await new Promise((done) => setTimeout(done, Host.inputString() || 1e9))")
	underBothCompilers(t, script, func(t *testing.T, call func(context.Context) (string, error)) {
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		defer cancel()
		if _, err := call(ctx); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
	})
	t.Run("js-sdk", func(t *testing.T) {
		module := compileWithLayer(t, script, false)
		if _, err := jssdk.Start(t, module, nil).Call(t.Context(), "run", []byte("30")); err != nil {
			t.Errorf("a short sleep gives %v", err)
		}
		limited := jssdk.StartWith(t, module, "export default { timeoutMs: 1000 };")
		if _, err := limited.Call(t.Context(), "run", nil); err == nil || !strings.Contains(err.Error(), "timeout") {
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
		console.log(await send(Uint8Array.of(255)).then(async (answer) => (await answer.bytes()).join(), (error) => error.message.split(";")[0]));`)
	const common = "application/json\napplication/json\napplication/json\nnull\nnull\nnull\n7\nWebSocket is not available\n"
	for asExtismJS, last := range map[bool]string{false: "255", true: "A module built by extism-js can send only a body that is UTF-8 text"} {
		if log, err := caller(t, compileWithLayer(t, script, asExtismJS))(t.Context()); log != common+last {
			t.Errorf("got %q and %v", log, err)
		}
	}
}
