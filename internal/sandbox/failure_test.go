package sandbox

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"neuralis/internal/sandbox/guard"
	"neuralis/internal/testenv"
)

func nested(levels int) string { return strings.Repeat("[", levels) + strings.Repeat("]", levels) }

func TestAFailedCallLeavesTheInstanceServing(t *testing.T) {
	l := openLab(t, Settings{})
	for _, c := range []struct{ experiment, input, text, log string }{
		{"throws", "0", "Error: boom", "at throws (src/tools/lab.ts:8:"},
		{"late", "0", "TypeError: late", "at late (src/tools/lab.ts:12:"},
		{"rejects", "0", "Uncaught null", ""},
		{"hangs", "0", `the tool "lab" returned a promise that never settled`, ""},
		{"recurses", "0", "RangeError: Maximum call stack size exceeded", "at depth (src/tools/lab.ts:4:"},
		{"echo", `"` + strings.Repeat("x", 20<<20) + `"`, "the input is too large: 20 MiB (20971546 bytes), and the limit is 8 MiB", ""},
		{"echo", nested(100000), "the input is nested too deeply: 100001 levels, and the limit is 256", ""},
		{"deepens", "1000", `the result of the tool "lab" is nested too deeply: 1002 levels`, ""},
		{"repeat", "8388608", `the result of the tool "lab" is too large: 8 MiB (8388651 bytes)`, ""},
	} {
		l.want(c.experiment, c.input, "failed: "+c.text)
		l.logged(c.log)
		l.want("echo", `"hi"`, `"hi"`)
	}
	l.want("counts", "0", "[1,17]") // init ran once, and the two refused inputs never got in
}

func TestEveryEndlessLoopIsStopped(t *testing.T) {
	l := openLab(t, Settings{})
	for _, experiment := range []string{"loops", "loops", "backtracks", "sleeps"} {
		l.want("echo", "1", "1")
		l.settings.Timeout = 50 * time.Millisecond
		l.want(experiment, "0", `failed: the tool "lab" timed out after 50ms`)
		l.settings.Timeout = DefaultTimeout
	}
	l.want("counts", "0", "[1,1]")
}

func TestRunningOutOfMemory(t *testing.T) {
	l := openLab(t, Settings{})
	l.want("hoards", "100000000", `failed: the tool "lab" ran out of memory; the limit is 256 MiB`)
	l.want("counts", "0", "[1,1]")
}

func TestAFailedInitFailsOnlyItsCall(t *testing.T) {
	l := openLab(t, Settings{})
	if got := l.as(Session{UserID: "unlucky"}, "echo", "1"); got != "failed: Error: init refused" {
		t.Error(got)
	}
	l.logged("src/lifecycle.ts:4:")
	l.want("counts", "0", "[1,1]")
}

func TestLargeInputsWithinTheLimits(t *testing.T) {
	data := testenv.Dir(t, map[string]string{"fits": strings.Repeat("\x01", guard.MaxRead), "over": strings.Repeat("x", guard.MaxRead+1)})
	l := openLab(t, Settings{DataDir: data})
	l.want("length", "["+strings.Repeat(`{"id":1,"name":"a small object","tags":["a","b"]},`, 19999)+"{}]", "20000")
	l.want("length", nested(maxDepth-1), "1")
	l.want("length", `"\"`+strings.Repeat("[", 2*maxDepth)+`"`, "513")
	l.want("read", `"fits"`, fmt.Sprint(guard.MaxRead))
	l.want("read", `"over"`, `{"ok":false,"error":"too_large"}`)
}

func TestCancelledAndClosed(t *testing.T) {
	l := openLab(t, Settings{})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if result := l.CallTool(ctx, "lab", json.RawMessage(`{"do": "loops"}`), Session{}); !strings.Contains(string(result.JSON), "cancelled") {
		t.Errorf("%s", result.JSON)
	}
	l.want("echo", "1", "1")
	l.Close()
	l.want("echo", "1", "failed: the sandbox has been closed")
}
