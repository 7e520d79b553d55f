package sandbox

import (
	"bytes"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"testing"

	"neuralis/internal/build/abi"
	"neuralis/internal/kernel"
)

const enduranceCalls = 50000

// liveHeap counts the guest's memory and the arena too: both are Go slices.
func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestSlowMemoryStaysFlatInGoSDK(t *testing.T) {
	t.Parallel() // with the next test alone, which allocates next to nothing here
	l := openLab(t, Settings{})
	defer debug.SetGCPercent(debug.SetGCPercent(1000)) // go-sdk makes a new stack for each call
	var settled int64
	for i := range enduranceCalls {
		experiment, want := "echo", fmt.Sprint(i)
		switch i % 100 {
		case 1:
			experiment, want = "rejects", "failed: Uncaught null"
		case 2:
			experiment, want = "inert", "[{},null]" // calls the host
		}
		if got := l.as(Session{}, experiment, fmt.Sprint(i)); got != want {
			t.Fatalf("call %d gives %s", i, got)
		}
		if i == 1000 {
			settled = liveHeap()
		}
	}
	l.want("counts", "0", fmt.Sprintf("[1,%d]", enduranceCalls+1))
	if grown := liveHeap() - settled; grown > 256<<10 {
		t.Errorf("memory grew by %d bytes", grown)
	}
}

func TestSlowMemoryStaysFlatInJSSDKWorkerMode(t *testing.T) {
	t.Parallel()
	// A small young generation keeps V8's own appetite out of the reading.
	args := []string{"--no-warnings", "--max-semi-space-size=1", filepath.Join("testdata", "endurance.mjs"), fmt.Sprint(enduranceCalls)}
	for _, function := range abi.Functions(services{}) {
		args = append(args, function.Name)
	}
	node := exec.CommandContext(t.Context(), "node", args...)
	node.Stdin = bytes.NewReader(labAs(t, "lab", kernel.Untrusted).Module)
	output, err := node.CombinedOutput()
	grown, notNumber := strconv.Atoi(strings.TrimSpace(string(output)))
	if err != nil || notNumber != nil {
		t.Fatalf("node: %v\n%s", err, output)
	}
	t.Logf("the process grew by %d KiB", grown>>10)
	if grown > 32<<20 {
		t.Error("that is not flat")
	}
}

func BenchmarkCallTool(b *testing.B) {
	l := openLab(b, Settings{})
	for b.Loop() {
		l.want("echo", "1", "1")
	}
}
