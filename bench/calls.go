package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	extism "github.com/extism/go-sdk"

	"neuralis/internal/build/abi"
	"neuralis/internal/sandbox/plugin"
)

// A caller makes one call on a live instance.
type caller func(input []byte) ([]byte, error)

// calls measures within this process.
func (b *bench) calls() {
	dir := b.withSource(0)
	b.output(dir, b.neuralis, "build")
	b.output(dir, "wat2wasm", filepath.Join(b.home, "peers", "echo.wat"), "-o", "echo.wasm")
	ours, err := openTool(filepath.Join(dir, "dist", "package.wasm"))
	b.check(err)
	limit, err := openEcho(filepath.Join(dir, "echo.wasm"))
	if b.check(err); b.err != nil {
		return
	}
	for _, payload := range []struct {
		name        string
		bytes, runs int
	}{{"100 bytes", 100, 2001}, {"1 MB", 1_000_000, quickRuns}} {
		text := bytes.Repeat([]byte("x"), payload.bytes)
		input, err := abi.Encode(abi.ToolCall{Tool: "tool0", Args: fmt.Appendf(nil, `{"text":%q}`, text)})
		b.check(err)
		b.within("an echo call, "+payload.name, b.timeCalls(ours, input, text, payload.runs),
			"a hand-written WAT echo in go-sdk", b.timeCalls(limit, input, text, payload.runs), 0)
	}
}

// openTool loads a module as the local sandbox does.
func openTool(path string) (caller, error) {
	ctx := context.Background()
	binary, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var options plugin.Options
	for _, function := range abi.Functions(standInHost{}) {
		options.Functions = append(options.Functions, plugin.BytesFunction(function.Name, function.Handle))
	}
	module, err := plugin.Open(ctx, binary, options)
	if err != nil {
		return nil, err
	}
	instance, err := module.Instantiate(ctx)
	return func(input []byte) ([]byte, error) { return instance.Call(ctx, abi.HandleTool, input) }, err
}

// openEcho uses go-sdk itself. The sandbox would watch this module's deadline at each turn of its loops, and slow it.
func openEcho(path string) (caller, error) {
	manifest := extism.Manifest{Wasm: []extism.Wasm{extism.WasmFile{Path: path}}}
	echo, err := extism.NewPlugin(context.Background(), manifest, extism.PluginConfig{}, nil)
	if err != nil {
		return nil, err
	}
	echo.SetLogger(func(extism.LogLevel, string) {})
	return func(input []byte) ([]byte, error) {
		_, output, err := echo.Call("echo", input)
		return output, err
	}, nil
}

func (b *bench) timeCalls(call caller, input, echoed []byte, runs int) time.Duration {
	times := make([]time.Duration, runs)
	for i := range times {
		start := time.Now()
		output, err := call(input)
		times[i] = time.Since(start)
		if b.check(err); !bytes.Contains(output, echoed) {
			b.check(errors.New("a module did not echo"))
		}
	}
	return median(times)
}

// standInHost has only what an echo may ask for.
type standInHost struct{ abi.Host }

func (standInHost) Context(context.Context) abi.Context { return abi.Context{} }
