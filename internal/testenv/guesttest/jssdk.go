package guesttest

// This file lets a test call a module in @extism/extism under Node, the SDK that the Neuralis host uses.
// It runs in worker mode with an arena of 8 MB, and its host functions are the test's own, in Go.

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"neuralis/internal/build/abi"
	"neuralis/internal/testenv"
)

//go:embed host.mjs
var hostScript string

// A JSSDKPlugin is one instance of a module. It serves one call at a time.
type JSSDKPlugin struct {
	t         testing.TB
	functions []abi.Function
	toNode    *json.Encoder
	fromNode  *json.Decoder
}

// A message with a name is a call, either way. One without is the answer.
type message struct {
	Name  string `json:"name,omitempty"`
	Bytes []byte `json:"bytes"`
	Error string `json:"error,omitempty"`
	Reset bool   `json:"reset,omitempty"`
}

// StartInJSSDK loads the module. Node ends with the test.
func StartInJSSDK(t testing.TB, module []byte, functions []abi.Function) *JSSDKPlugin {
	t.Helper()
	return start(t, module, functions, "export default {};")
}

// StartInJSSDKWith is Start for a module that needs more of its host, such as functions of numbers.
// The script is an ES module, whose default export has options for js-sdk's createPlugin.
func StartInJSSDKWith(t testing.TB, module []byte, script string) *JSSDKPlugin {
	t.Helper()
	return start(t, module, nil, script)
}

func start(t testing.TB, module []byte, functions []abi.Function, options string) *JSSDKPlugin {
	t.Helper()
	dir := testenv.Dir(t, map[string]string{"host.mjs": hostScript, "module.wasm": string(module), "options.mjs": options})
	args := []string{
		"--no-warnings", filepath.Join(dir, "host.mjs"), testenv.NodeModule(t, "@extism/extism/dist/esm/mod.js"),
		filepath.Join(dir, "module.wasm"), filepath.Join(dir, "options.mjs"),
	}
	for _, function := range functions {
		args = append(args, function.Name)
	}
	node := exec.CommandContext(t.Context(), "node", args...)
	node.Stderr = os.Stderr
	stdin, inErr := node.StdinPipe()
	stdout, outErr := node.StdoutPipe()
	if err := errors.Join(inErr, outErr, node.Start()); err != nil {
		t.Fatalf("cannot start node: %v", err)
	}
	t.Cleanup(func() { _ = node.Wait() }) // the test's context has killed it
	return &JSSDKPlugin{t: t, functions: functions, toNode: json.NewEncoder(stdin), fromNode: json.NewDecoder(stdout)}
}

// Call runs an export. An error holds the guest's text, as that of plugin.Instance.Call does.
func (p *JSSDKPlugin) Call(ctx context.Context, export string, input []byte) ([]byte, error) {
	p.t.Helper()
	return p.ask(ctx, message{Name: export, Bytes: input})
}

// Reset empties the arena, and starts the numbers of its blocks again. The instance stays.
func (p *JSSDKPlugin) Reset() {
	p.t.Helper()
	if _, err := p.ask(p.t.Context(), message{Reset: true}); err != nil {
		p.t.Fatal(err)
	}
}

func (p *JSSDKPlugin) ask(ctx context.Context, next message) ([]byte, error) {
	p.t.Helper()
	for {
		var answer message
		if err := errors.Join(p.toNode.Encode(next), p.fromNode.Decode(&answer)); err != nil {
			p.t.Fatalf("node has stopped: %v", err)
		}
		if answer.Error != "" {
			return nil, errors.New(strings.TrimPrefix(answer.Error, "Plugin-originated error: "))
		}
		if answer.Name == "" {
			return answer.Bytes, nil
		}
		i := slices.IndexFunc(p.functions, func(function abi.Function) bool { return function.Name == answer.Name })
		next = message{Bytes: p.functions[i].Handle(ctx, answer.Bytes)}
	}
}
