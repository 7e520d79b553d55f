package build_test

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"neuralis/internal/build"
	"neuralis/internal/build/abi"
	"neuralis/internal/compiler"
	"neuralis/internal/diag"
	"neuralis/internal/project"
	"neuralis/internal/sandbox/plugin"
	"neuralis/internal/testenv"
	"neuralis/internal/vfs"
)

func TestMain(m *testing.M) { testenv.Main(m) }

type files = map[string]string

const (
	manifest = `{"name": "demo", "version": "1.0.0", "type": "module", "neuralis": {"runtime": {"type": "wasm"}}}`
	probe    = "src/tools/probe.ts"
	plain    = "export default () => ({ content: [] });\n"
)

// embedded is shared, so that the engine is loaded once.
var embedded = sync.OnceValue(func() compiler.Compiler {
	backEnd, _ := compiler.New(compiler.Embedded)
	return backEnd
})

// says is a tool that answers with the value of an expression.
func says(expression string) string {
	return "export default async (args: any, ctx: any) => ({ content: [], value: " + expression + " });\n"
}

func newPackage(t testing.TB, source files) string {
	t.Helper()
	dir := testenv.Dir(t, files{"package.json": manifest})
	testenv.Write(t, dir, source)
	return dir
}

func notesExample(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	testenv.Must(t, testenv.CopySource(filepath.Join(testenv.Root(), "examples", "notes"), dir))
	return dir
}

func loadDir(t testing.TB, dir string) *project.Package {
	t.Helper()
	pkg, err := project.Load(t.Context(), vfs.New(nil), dir, project.Options{})
	testenv.Must(t, err)
	return pkg
}

func tryBuild(t testing.TB, dir string) build.Result {
	t.Helper()
	result, err := build.Builder{Compiler: embedded()}.Build(t.Context(), loadDir(t, dir))
	testenv.Must(t, err)
	return result
}

// mustBuild expects no finding at all.
func mustBuild(t testing.TB, dir string) build.Result {
	t.Helper()
	result := tryBuild(t, dir)
	if shown := describe(dir, result.Findings); len(shown) > 0 || result.Module == nil {
		t.Fatalf("the build gave %q", shown)
	}
	return result
}

// describe words each finding as "file:line:column rule: message (hint)".
func describe(dir string, findings diag.List) (lines []string) {
	for _, finding := range diag.Merge(findings) {
		at, _ := finding.Place.Range()
		file := diag.Printer{Dir: dir}.Relative(finding.Place.Path())
		lines = append(lines, fmt.Sprintf("%s:%d:%d %s: %s (%s)", file, at.Line, at.Column, finding.Rule.ID, finding.Message, finding.Hint))
	}
	return lines
}

// distFiles gives every file below dist/.
func distFiles(t testing.TB, dir string) files {
	t.Helper()
	found := files{}
	root := filepath.Join(dir, "dist")
	testenv.Must(t, filepath.WalkDir(root, func(path string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			found[filepath.ToSlash(path[len(root)+1:])] = testenv.Read(t, path)
		}
		return err
	}))
	return found
}

// standInHost keeps data in memory, echoes route calls and records the log.
type standInHost struct {
	data files
	log  []string
}

func newHost() *standInHost { return &standInHost{data: files{}} }

func (h *standInHost) ReadData(_ context.Context, path string) ([]byte, error) {
	if text, ok := h.data[path]; ok {
		return []byte(text), nil
	}
	return nil, abi.NotFound
}

func (h *standInHost) WriteData(_ context.Context, path string, content []byte) error {
	h.data[path] = string(content)
	return nil
}

func (h *standInHost) ListData(context.Context, string) (entries []abi.Entry, _ error) {
	for _, name := range slices.Sorted(maps.Keys(h.data)) {
		entries = append(entries, abi.Entry{Name: name})
	}
	return entries, nil
}

func (h *standInHost) CallRoute(_ context.Context, request abi.RouteRequest) (abi.Response, error) {
	body, err := json.Marshal(fmt.Sprintf("%s %s %s %s", request.PackageID, request.Method, request.Path, request.Body))
	return abi.Response{Status: 200, Body: body}, err
}

func (h *standInHost) Context(context.Context) abi.Context {
	return abi.Context{PackageID: "demo", Trust: "trusted"}
}

func (h *standInHost) Log(_ context.Context, level, message string, data json.RawMessage) {
	h.log = append(h.log, strings.TrimSpace(fmt.Sprintf("%s %s %s", level, message, data)))
}

// An instance is a module in either SDK.
type instance interface {
	Call(ctx context.Context, export string, input []byte) ([]byte, error)
}

func inGoSDK(t testing.TB, module []byte, host abi.Host) instance {
	t.Helper()
	var options plugin.Options
	for _, function := range abi.Functions(host) {
		options.Functions = append(options.Functions, plugin.BytesFunction(function.Name, function.Handle))
	}
	opened, err := plugin.Open(t.Context(), module, options)
	testenv.Must(t, err)
	t.Cleanup(opened.Close)
	started, err := opened.Instantiate(t.Context())
	testenv.Must(t, err)
	return started
}

// call gives the answer to an abi.ToolCall or an abi.RouteCall, or "failed: " and the error.
func call(t testing.TB, in instance, request any) string {
	t.Helper()
	export := abi.HandleTool
	if _, ok := request.(abi.RouteCall); ok {
		export = abi.HandleRoute
	}
	input, err := abi.Encode(request)
	testenv.Must(t, err)
	output, err := in.Call(t.Context(), export, input)
	if err != nil {
		return "failed: " + err.Error()
	}
	return string(output)
}

func tool(name, args string) abi.ToolCall {
	return abi.ToolCall{Tool: name, Args: json.RawMessage(args), Session: abi.Session{UserID: "u1", ProjectID: "p1", AgentID: "a1"}}
}

func value(text string) string { return `{"content":[],"value":` + text + `}` }

func (*standInHost) Sleep(_ context.Context, length time.Duration) { time.Sleep(length) }
