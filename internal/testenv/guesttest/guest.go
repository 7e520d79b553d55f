package guesttest

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"neuralis/internal/build/layer"
	"neuralis/internal/compiler"
	"neuralis/internal/sandbox/plugin"
	"neuralis/internal/testenv"
)

// callExport runs the export that the input names as a package's call. It writes the outcome, since extism-js ignores a promise.
const callExport = `
module.exports = ((exported) => ({
  run() {
    const name = Host.inputString();
    __neuralis.withinCall(exported[name]).then(() => Host.outputString("done"), (thrown) => Host.outputString(String(thrown).toWellFormed()));
  },
}))(module.exports);
`

// Compile builds a CommonJS script with the runtime layer that it reaches. The module's one export, "run",
// calls the script's export that the input names, and answers "done" or what it threw.
func Compile(t testing.TB, with compiler.Compiler, script []byte) compiler.Result {
	t.Helper()
	source, err := layer.Add(t.Context(), fmt.Appendf(nil, "(() => {%s\n})();%s", script, callExport))
	testenv.Must(t, err)
	result, err := with.Compile(t.Context(), compiler.Program{Source: source, Interface: []byte(`declare module "main" { export function run(): I32; }`)})
	testenv.Must(t, err)
	return result
}

// A Guest is a module from Compile, in go-sdk. It may reach loopback servers.
type Guest struct {
	t      testing.TB
	module *plugin.Module
	logs   []compiler.Log
}

// Open compiles a script and loads it.
func Open(t testing.TB, with compiler.Compiler, script []byte) *Guest {
	t.Helper()
	g := &Guest{t: t}
	var err error
	g.module, err = plugin.Open(t.Context(), Compile(t, with, script).Module, plugin.Options{
		AllowedHosts: []string{"127.0.0.1"},
		Log: func(_ context.Context, level, text string) {
			g.logs = append(g.logs, compiler.Log{Level: level, Text: text})
		},
	})
	testenv.Must(t, err)
	t.Cleanup(g.module.Close)
	return g
}

// A Call runs an export of the script, and returns what it logged and how it failed.
type Call func(ctx context.Context, export string) ([]compiler.Log, error)

// Instantiate starts a fresh instance.
func (g *Guest) Instantiate() Call {
	g.t.Helper()
	instance, err := g.module.Instantiate(g.t.Context())
	testenv.Must(g.t, err)
	return func(ctx context.Context, export string) ([]compiler.Log, error) {
		g.logs = nil
		output, err := instance.Call(ctx, "run", []byte(export))
		switch {
		case err == nil && len(output) == 0:
			err = errors.New("the promise never settled")
		case err == nil && string(output) != "done":
			err = errors.New(string(output))
		}
		return g.logs, err
	}
}

// Lines returns the lines that an export logs in a fresh instance. A failure ends the test.
func (g *Guest) Lines(t testing.TB, export string) []string {
	t.Helper()
	logs, err := g.Instantiate()(t.Context(), export)
	testenv.Must(t, err)
	return strings.Split(LogText(logs), "\n")
}

// LogText joins the messages of a log.
func LogText(logs []compiler.Log) string {
	texts := make([]string, len(logs))
	for i, line := range logs {
		texts[i] = line.Text
	}
	return strings.Join(texts, "\n")
}
