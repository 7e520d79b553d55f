package web_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"neuralis/internal/compiler"
	"neuralis/internal/sandbox/plugin"
	"neuralis/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// nodeMain runs one export. It sets Node's console to the guest's layout: no wrapping, four levels.
const nodeMain = `
Object.assign(require("node:util").inspect.defaultOptions, { breakLength: Infinity, compact: true, depth: 4 });
require(process.argv[1])[process.argv[2]]();
`

// bundle makes one CommonJS script of source, whose imports are relative to this folder.
func bundle(t *testing.T, source string, constants map[string]string) []byte {
	t.Helper()
	result := api.Build(api.BuildOptions{
		Stdin:  &api.StdinOptions{Contents: source, ResolveDir: filepath.Join(testenv.Root(), "guest", "web")},
		Bundle: true,
		Format: api.FormatCommonJS,
		Define: constants,
	})
	if len(result.Errors) > 0 {
		t.Fatal(api.FormatMessages(result.Errors, api.FormatMessagesOptions{}))
	}
	return result.OutputFiles[0].Contents
}

// runInNode gives the lines that an export of script prints in Node.
func runInNode(t *testing.T, script []byte, export string) []string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "cases.cjs")
	if err := os.WriteFile(path, script, 0o600); err != nil {
		t.Fatal(err)
	}
	output, err := exec.CommandContext(t.Context(), "node", "--no-warnings", "-e", nodeMain, path, export).CombinedOutput()
	if err != nil {
		t.Fatalf("node: %v\n%s", err, output)
	}
	return strings.Split(strings.TrimSuffix(string(output), "\n"), "\n")
}

// guest is a compiled script and the log of its current call.
type guest struct {
	built  compiler.Result
	module *plugin.Module
	lines  []string
}

func newGuest(t *testing.T, script []byte, exports []string) *guest {
	t.Helper()
	var declarations strings.Builder
	for _, name := range exports {
		fmt.Fprintf(&declarations, "export function %s(): I32;\n", name)
	}
	embedded, err := compiler.New(compiler.Embedded)
	if err != nil {
		t.Fatal(err)
	}
	g := &guest{}
	g.built, err = embedded.Compile(t.Context(), compiler.Program{
		Source:    script,
		Interface: fmt.Appendf(nil, "declare module \"main\" {\n%s}\n", &declarations),
	})
	if err != nil {
		t.Fatal(err)
	}
	g.module, err = plugin.Open(t.Context(), g.built.Module, plugin.Options{
		AllowedHosts: []string{"127.0.0.1"},
		Log: func(_ context.Context, _, text string) {
			g.lines = append(g.lines, strings.Split(text, "\n")...)
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(g.module.Close)
	return g
}

// run gives the lines that an export logs in a fresh instance.
func (g *guest) run(t *testing.T, export string) []string {
	t.Helper()
	instance, err := g.module.Instantiate(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer instance.Close()
	g.lines = nil
	if _, err := instance.Call(t.Context(), export, nil); err != nil {
		t.Fatal(err)
	}
	return g.lines
}
