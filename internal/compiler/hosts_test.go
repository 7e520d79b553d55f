package compiler_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	extism "github.com/extism/go-sdk"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"neuralis/internal/sandbox/plugin"
	"neuralis/internal/testenv"
	"neuralis/internal/testenv/guesttest"
)

// The three hosts that run testdata/probe.js: internal/sandbox/plugin, go-sdk on the
// shipped bytes, and js-sdk.

type answer struct{ Output, Error string }

func newAnswer(output []byte, err error) answer {
	if err != nil {
		return answer{Error: err.Error()}
	}
	return answer{Output: string(output)}
}

func probeModule(t testing.TB) []byte {
	return compile(t, testenv.Read(t, "testdata", "probe.js"), testenv.Read(t, "testdata", "probe.d.ts")).Module
}

func probeFunctions() []plugin.Function {
	const i32, i64, f32, f64 = api.ValueTypeI32, api.ValueTypeI64, api.ValueTypeF32, api.ValueTypeF64
	numeric := func(name string, params, results []byte, body func(stack []uint64)) plugin.Function {
		return extism.NewHostFunctionWithStack(name, func(_ context.Context, _ *extism.CurrentPlugin, stack []uint64) { body(stack) }, params, results)
	}
	successor := numeric("successor", []byte{i32}, []byte{i32}, func(s []uint64) { s[0] = api.EncodeI32(api.DecodeI32(s[0]) + 1) })
	successor.SetNamespace("maths/integers")
	return []plugin.Function{
		successor,
		plugin.BytesFunction("shout", func(_ context.Context, text []byte) []byte { return bytes.ToUpper(text) }),
		numeric("sum", []byte{i32, i64, f32, f64}, []byte{f64}, func(s []uint64) {
			s[0] = api.EncodeF64(float64(api.DecodeI32(s[0])) + float64(int64(s[1])) + float64(api.DecodeF32(s[2])) + api.DecodeF64(s[3]))
		}),
		numeric("halve", []byte{f32}, []byte{f32}, func(s []uint64) { s[0] = api.EncodeF32(api.DecodeF32(s[0]) / 2) }),
		numeric("negate", []byte{i64}, []byte{i64}, func(s []uint64) { s[0] = -s[0] }),
		numeric("ignore", []byte{i32}, nil, func([]uint64) {}),
	}
}

// echoServer answers with the request's method, X-Note header and body.
func echoServer(t testing.TB) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.WriteHeader(http.StatusCreated)
		_, _ = io.WriteString(w, r.Method+" "+r.Header.Get("X-Note")+" "+string(body))
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func probeOptions(t testing.TB) plugin.Options {
	return plugin.Options{
		Functions:    probeFunctions(),
		AllowedHosts: []string{"127.0.0.1"},
		Config:       map[string]string{"colour": "teal", "url": echoServer(t)},
	}
}

func instantiate(t testing.TB, binary []byte, options plugin.Options) *plugin.Instance {
	t.Helper()
	module, err := plugin.Open(t.Context(), binary, options)
	must(t, err)
	t.Cleanup(module.Close)
	instance, err := module.Instantiate(t.Context())
	must(t, err)
	return instance
}

func shippedProbe(t testing.TB) *extism.Plugin {
	options := probeOptions(t)
	manifest := extism.Manifest{Wasm: []extism.Wasm{extism.WasmData{Data: probeModule(t)}}, AllowedHosts: options.AllowedHosts, Config: options.Config}
	config := extism.PluginConfig{EnableWasi: true, ModuleConfig: wazero.NewModuleConfig().WithSysWalltime().WithSysNanotime().WithRandSource(rand.Reader)}
	shipped, err := extism.NewPlugin(t.Context(), manifest, config, options.Functions)
	must(t, err)
	shipped.SetLogger(func(extism.LogLevel, string) {})
	t.Cleanup(func() { _ = shipped.Close(context.Background()) })
	return shipped
}

func probeInWorker(t *testing.T) *guesttest.JSSDKPlugin {
	return guesttest.StartInJSSDKWith(t, probeModule(t), strings.Replace(testenv.Read(t, "testdata", "probe-host.mjs"), "ECHO_SERVER", echoServer(t), 1))
}
