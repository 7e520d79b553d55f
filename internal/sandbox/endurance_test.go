package sandbox

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"testing"
)

const enduranceCalls = 50000

// liveHeap counts the guest's memory and the arena too: both are Go slices.
func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestMemoryStaysFlatInGoSDK(t *testing.T) {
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

func BenchmarkCallTool(b *testing.B) {
	l := openLab(b, Settings{})
	for b.Loop() {
		l.want("echo", "1", "1")
	}
}
