package intl_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"neuralis/internal/build/layer"
	"neuralis/internal/bundler"
	"neuralis/internal/compiler"
	"neuralis/internal/testenv"
	"neuralis/internal/testenv/guesttest"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// program bundles the imports and the body of an export "main", which prints with console.log.
func program(t *testing.T, imports, body string) []byte {
	t.Helper()
	options := bundler.GuestOptions(testenv.Root())
	options.Format, options.Banner, options.Footer = api.FormatCommonJS, map[string]string{"js": "(() => {"}, map[string]string{"js": "})();"}
	options.Stdin = &api.StdinOptions{
		Contents:   imports + "\nexport function main() {" + body + "}",
		ResolveDir: filepath.Join(testenv.Root(), "guest", "layer", "intl"),
	}
	result := api.Build(options)
	if len(result.Errors) > 0 {
		t.Fatal(api.FormatMessages(result.Errors, api.FormatMessagesOptions{}))
	}
	return result.OutputFiles[0].Contents
}

// withLayer gives a program its layer, to run in Node with Node's console as the log.
func withLayer(t *testing.T, script []byte) []byte {
	t.Helper()
	script, err := layer.Add(t.Context(), script)
	testenv.Must(t, err)
	// The layer's stacks expect two things of QuickJS that Node 20 lacks.
	const engine = `globalThis.__neuralisEngine = { log: ((own) => (level, text) => own[level](text))(console) };
Error.isError ??= (value) => value instanceof Error;
Object.defineProperty(Error, "prepareStackTrace", { set() {}, configurable: true });`
	return append([]byte(engine), script...)
}

// inNode gives what a program prints in Node, with the sandbox's locale and time zone.
func inNode(t *testing.T, script []byte) []string {
	t.Helper()
	dir := testenv.Dir(t, map[string]string{"main.cjs": string(script)})
	command := exec.CommandContext(t.Context(), "node", "-e", "require(process.argv[1]).main()", filepath.Join(dir, "main.cjs"))
	command.Env = append(command.Environ(), "TZ=UTC", "LC_ALL=en_US.UTF-8")
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("node: %v\n%.2000s", err, output)
	}
	return strings.Split(strings.TrimSuffix(string(output), "\n"), "\n")
}

// inSandbox gives what a program prints with console.log, as a module with its layer.
func inSandbox(t *testing.T, script []byte) []string {
	t.Helper()
	return logsOf(t, script)["info"]
}

// logsOf gives all that a program logs in the sandbox, by level.
func logsOf(t *testing.T, script []byte) map[string][]string {
	t.Helper()
	embedded, err := compiler.New(compiler.Embedded)
	testenv.Must(t, err)
	logs, err := guesttest.Open(t, embedded, script).Instantiate()(t.Context(), "main")
	testenv.Must(t, err)
	lines := map[string][]string{}
	for _, line := range logs {
		lines[line.Level] = append(lines[line.Level], line.Text)
	}
	return lines
}

func compare(t *testing.T, got, want []string) {
	t.Helper()
	if len(got) != len(want) || len(want) == 0 {
		t.Fatalf("got %d lines, want %d", len(got), len(want))
	}
	differences := 0
	for i := range want {
		if got[i] != want[i] {
			if differences++; differences <= 10 {
				t.Errorf("\n got %s\nwant %s", got[i], want[i])
			}
		}
	}
	t.Logf("%d of %d lines differ", differences, len(want))
}
