package main

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"neuralis/internal/abi"
	"neuralis/internal/plugin"
)

// calls measures one call on a live instance, within this process.
func (b *bench) calls() {
	dir := b.withSource(0)
	b.output(dir, b.neuralis, "build")
	b.output(dir, "wat2wasm", filepath.Join(b.home, "peers", "echo.wat"), "-o", "echo.wasm")
	for _, payload := range []struct {
		name        string
		bytes, runs int
	}{{"100 bytes", 100, 2001}, {"1 MB", 1_000_000, quickRuns}} {
		text := strings.Repeat("x", payload.bytes)
		input, err := abi.Encode(abi.ToolCall{Tool: "tool0", Args: []byte(`{"text":"` + text + `"}`)})
		b.check(err)
		ours, err := timeCalls(filepath.Join(dir, "dist", "package.wasm"), abi.HandleTool, input, text, payload.runs)
		b.check(err)
		limit, err := timeCalls(filepath.Join(dir, "echo.wasm"), "echo", input, text, payload.runs)
		b.check(err)
		b.within("an echo call, "+payload.name, ours, "a hand-written WAT echo in go-sdk", limit, 0)
	}
}

func timeCalls(path, export string, input []byte, echoed string, runs int) (time.Duration, error) {
	ctx := context.Background()
	binary, err := os.ReadFile(path)
	if err != nil {
		return 0, err
	}
	var options plugin.Options
	for _, function := range abi.Functions(standInHost{}) {
		options.Functions = append(options.Functions, plugin.BytesFunction(function.Name, function.Handle))
	}
	module, err := plugin.Open(ctx, binary, options)
	if err != nil {
		return 0, err
	}
	defer module.Close()
	instance, err := module.Instantiate(ctx)
	if err != nil {
		return 0, err
	}
	times := make([]time.Duration, runs)
	for i := range times {
		start := time.Now()
		output, err := instance.Call(ctx, export, input)
		times[i] = time.Since(start)
		if err != nil {
			return 0, err
		}
		if !bytes.Contains(output, []byte(echoed)) {
			return 0, errors.New(path + " did not echo")
		}
	}
	return median(times), nil
}

// standInHost has only what an echo may ask for.
type standInHost struct{ abi.Host }

func (standInHost) Context(context.Context) abi.Context { return abi.Context{} }
