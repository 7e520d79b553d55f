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

	"neuralis/internal/build/layer"
	"neuralis/internal/compiler"
	"neuralis/internal/sandbox/plugin"
	"neuralis/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// nodeMain runs one export. It sets Node's console to the guest's layout (no wrapping, four levels), and its zone to the guest's.
const nodeMain = `
process.env.TZ = "UTC";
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

// loneScript compiles a script as `neuralis compile` does, and returns a function that gives what an export logs in a fresh instance.
func loneScript(t *testing.T, script []byte, exports []string) (compiler.Result, func(t *testing.T, export string) string) {
	t.Helper()
	var declarations strings.Builder
	for _, name := range exports {
		fmt.Fprintf(&declarations, "export function %s(): I32;\n", name)
	}
	setup, err := layer.ForLoneScript(t.Context(), script)
	testenv.Must(t, err)
	built, err := embedded(t).Compile(t.Context(), compiler.Program{
		Source: script, Setup: setup, Interface: fmt.Appendf(nil, "declare module \"main\" {\n%s}\n", &declarations),
	})
	testenv.Must(t, err)
	var lines []string
	module, err := plugin.Open(t.Context(), built.Module, plugin.Options{Log: func(_ context.Context, _, text string) { lines = append(lines, text) }})
	testenv.Must(t, err)
	t.Cleanup(module.Close)
	return built, func(t *testing.T, export string) string {
		t.Helper()
		instance, err := module.Instantiate(t.Context())
		testenv.Must(t, err)
		defer instance.Close()
		lines = nil
		_, err = instance.Call(t.Context(), export, nil)
		testenv.Must(t, err)
		return strings.Join(lines, "\n")
	}
}

func embedded(t *testing.T) compiler.Compiler {
	t.Helper()
	own, err := compiler.New(compiler.Embedded)
	testenv.Must(t, err)
	return own
}
