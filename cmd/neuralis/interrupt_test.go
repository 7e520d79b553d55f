//go:build unix

package main

import (
	"bufio"
	"strings"
	"syscall"
	"testing"

	"neuralis/internal/testenv"
)

func TestASignalEndsACallWithStatus130(t *testing.T) {
	dir := testenv.Dir(t, map[string]string{
		"package.json": `{"name": "demo", "version": "1.0.0", "neuralis": {"runtime": {"type": "wasm"}}}`,
		"tools/spin.json": `{"$schema": "http://json-schema.org/draft-07/schema#", "title": "spin", "description": "Never ends.",
			"type": "object", "additionalProperties": false, "properties": {},
			"x-neuralis": {"operation": "demo.spin", "transport": "embedded", "annotations": {"category": "read"}}}`,
		"src/tools/spin.ts": `export default (args, ctx) => { ctx.log("spinning"); for (;;); }`,
	})
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		command := inShell(dir, "exec neuralis run tool spin --timeout 5m")
		stderr, err := command.StderrPipe()
		testenv.Must(t, err)
		testenv.Must(t, command.Start())
		var printed string
		for lines := bufio.NewScanner(stderr); !strings.Contains(printed, "spinning") && lines.Scan(); {
			printed += lines.Text() + "\n"
		}
		testenv.Must(t, command.Process.Signal(signal))
		if _ = command.Wait(); command.ProcessState.ExitCode() != 130 {
			t.Errorf("%v gives %v, after:\n%s", signal, command.ProcessState, printed)
		}
	}
}
