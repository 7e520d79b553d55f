package generate_test

import (
	"encoding/json"
	"strings"
	"testing"

	"neuralis/internal/cli"
	"neuralis/internal/diag"
	"neuralis/internal/live"
	"neuralis/internal/sandbox"
	"neuralis/internal/testenv"
	"neuralis/internal/vfs"
)

func TestMain(m *testing.M) { testenv.Main(m) }

const (
	server   = "https://api.example.com/v1"
	manifest = `{"name": "shop", "version": "1.0.0", "type": "module", "neuralis": {}}`
)

func run(t *testing.T, dir string, args ...string) (int, string) {
	var output strings.Builder
	status := cli.Run(t.Context(), append([]string{"neuralis", "-C", dir}, args...), strings.NewReader(""), &output, &output)
	return status, output.String()
}

func mustRun(t *testing.T, dir string, args ...string) string {
	t.Helper()
	status, output := run(t, dir, args...)
	if status != 0 {
		t.Fatalf("%v exits with %d:\n%s", args, status, output[max(0, len(output)-4000):])
	}
	return output
}

type quiet struct{}

func (quiet) Step(string)              {}
func (quiet) Report(diag.Report) error { return nil }

// openPackage returns a function that calls a tool under the scenario "api", and gives its result and its requests.
func openPackage(t *testing.T, dir string) func(tool, arguments string) (string, []sandbox.HostCall) {
	var sent []sandbox.HostCall
	runner := live.Runner{Scenario: "api", Observer: quiet{}, Settings: sandbox.Settings{FreshData: true, SkipWaits: true, Watch: func(call sandbox.HostCall) {
		if call.Function == sandbox.FunctionHTTP {
			sent = append(sent, call)
		}
	}}}
	target, err := runner.Load(t.Context(), vfs.New(nil), dir)
	testenv.Must(t, err)
	host, err := runner.Start(t.Context(), target)
	testenv.Must(t, err)
	t.Cleanup(host.Close)
	return func(tool, arguments string) (string, []sandbox.HostCall) {
		sent = nil
		result := host.CallTool(t.Context(), tool, json.RawMessage(arguments), host.Session())
		return string(result.JSON), sent
	}
}

func contains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, part := range wanted {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%.3000s", part, text)
		}
	}
}
