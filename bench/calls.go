package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	extism "github.com/extism/go-sdk"

	"neuralis/internal/build/abi"
	"neuralis/internal/sandbox/plugin"
)

// A call is one export's input, and a text that its output must hold.
type call struct {
	Module string `json:"module"`
	Export string `json:"export"`
	Input  string `json:"input"`
	Want   string `json:"want"`
	// FromMemory makes js-sdk's host functions answer without reading a file. They are still async.
	FromMemory bool `json:"fromMemory"`
}

func (b *bench) toolCall(dir, args, want string) call {
	input, err := abi.Encode(abi.ToolCall{Tool: "tool0", Args: []byte(args)})
	b.check(err)
	return call{Module: moduleOf(dir), Export: abi.HandleTool, Input: string(input), Want: want}
}

// calls measures live instances, in both SDKs.
func (b *bench) calls() {
	b.echoes()
	b.hostCalls()
}

func (b *bench) echoes() {
	const peer = "a hand-written WAT echo"
	dir := b.withSource(0)
	watModule := filepath.Join(dir, "echo.wasm")
	b.output(dir, b.neuralis, "build")
	b.output(dir, "wat2wasm", filepath.Join(b.home, "peers", "echo.wat"), "-o", watModule)
	for _, payload := range []struct {
		name        string
		bytes, runs int
	}{{"100 bytes", 100, 2001}, {"1 MB", 1_000_000, quickRuns}} {
		text := strings.Repeat("x", payload.bytes)
		ours := b.toolCall(dir, fmt.Sprintf(`{"text":%q}`, text), text)
		wat := call{Module: watModule, Export: "echo", Input: ours.Input, Want: text}
		costs := b.warm(payload.runs, b.inGoSDK(ours), b.inGoSDK(wat))
		b.within("an echo of "+payload.name+" in go-sdk", costs[0], peer, costs[1])
		costs = b.inJSSDK(payload.runs, ours, wat)
		b.within("an echo of "+payload.name+" in js-sdk's worker", costs[0], peer, costs[1])
	}
}

func (b *bench) hostCalls() {
	dir := b.withHandler(`export default ({ limit }, ctx) => {
  let read = 0;
  for (let i = 0; i < limit; i++) if (ctx.data.read("notes/" + i).ok) read++;
  return { content: [{ type: "text", text: read + " read" }] };
};`)
	b.output(dir, b.neuralis, "build")
	many, few := b.toolCall(dir, `{"limit":1000}`, `"1000 read"`), b.toolCall(dir, `{"limit":100}`, `"100 read"`)
	costs := b.inJSSDK(quickRuns, many, few)
	b.within("1,000 `ctx.data` reads of a file in one call, in js-sdk's worker", costs[0], "100 such reads", costs[1])
	if hasExtismJS() {
		copied := b.copyPackage(dir)
		b.output(copied, b.neuralis, "build", "--compiler", "extism-js")
		many, few := many, few
		many.Module, few.Module = moduleOf(copied), moduleOf(copied)
		costs = b.inJSSDK(slowRuns, many, few)
		b.within("the same, compiled by `extism-js`", costs[0], "100 such reads", costs[1])
	}
	many.FromMemory, few.FromMemory = true, true
	costs = b.inJSSDK(slowRuns, many, few)
	b.within("1,000 reads from an `async` host function that does no I/O", costs[0], "100 such reads", costs[1])
}

// inGoSDK runs the module's own bytes, as a host would. The local sandbox would add its count of loop turns.
func (b *bench) inGoSDK(c call) work {
	var functions []plugin.Function
	for _, function := range abi.Functions(standInHost{}) {
		functions = append(functions, plugin.BytesFunction(function.Name, function.Handle))
	}
	manifest := extism.Manifest{Wasm: []extism.Wasm{extism.WasmFile{Path: c.Module}}}
	instance, err := extism.NewPlugin(context.Background(), manifest, extism.PluginConfig{EnableWasi: true}, functions)
	b.check(err)
	input, want := []byte(c.Input), []byte(c.Want)
	return b.timed(func() error {
		_, output, err := instance.Call(c.Export, input)
		if err == nil && !bytes.Contains(output, want) {
			return errors.New(c.Export + " did not echo")
		}
		return err
	})
}

// standInHost has only what an echo may ask for.
type standInHost struct{ abi.Host }

func (standInHost) Context(context.Context) abi.Context { return abi.Context{} }

// inJSSDK makes the calls in turns, in js-sdk's worker, and returns the median cost of each.
func (b *bench) inJSSDK(runs int, calls ...call) []cost {
	list, err := json.Marshal(calls)
	b.check(err)
	path := filepath.Join(b.scratch, "calls.json")
	b.write(path, string(list))
	out := b.output(b.home, "node", "--no-warnings", filepath.Join("peers", "js-sdk.mjs"), path, strconv.Itoa(runs))
	var times [][]time.Duration
	b.check(json.Unmarshal([]byte(out), &times))
	costs := make([]cost, len(calls))
	for i := range times {
		costs[i].time = median(times[i])
	}
	return costs
}
