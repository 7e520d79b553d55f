package lsp

import (
	"bytes"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"
)

func liveHeap() int64 {
	// A goroutine of esbuild's holds each build for a quarter of a second.
	for stacks := make([]byte, 1<<20); bytes.Contains(stacks[:runtime.Stack(stacks, true)], []byte("evanw/esbuild")); {
		time.Sleep(10 * time.Millisecond)
	}
	runtime.GC()
	runtime.GC() // a sync.Pool keeps its items through one collection
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// The benchmark makes 5,000 edits. Fewer are enough to see one text kept for each.
func TestSlowMemoryStaysFlat(t *testing.T) {
	const warmUp, edits, allowedPerEdit = 20, 200, 400
	e := startEditor(t, notes(t))
	var heap int64
	var goroutines int
	for i := range warmUp + edits {
		if i == warmUp {
			heap, goroutines = liveHeap(), runtime.NumGoroutine()
		}
		// Every text is new, so a cache by content would grow.
		pattern := fmt.Sprintf(`"type": "string", "pattern": "^a{%d}$", "default": "b"`, i)
		e.write("tools/echo.json", strings.NewReplacer(`"type": "string"`, pattern, "embedded", fmt.Sprint("embedded", i)).Replace(tool))
		e.write("src/tools/echo.ts", fmt.Sprintf("%s// %d\n", handler, i))
		if i%10 == 0 {
			e.ask("completion", fmt.Sprintf("workflows/w%d.json", i), `{"^"}`, nil)
		}
		if len(e.diagnostics("tools/echo.json")) == 0 {
			t.Fatalf("edit %d has no finding", i)
		}
	}
	grown := liveHeap() - heap
	t.Logf("the live heap went from %d to %d bytes", heap, heap+grown)
	if grown > edits*allowedPerEdit {
		t.Errorf("the live heap grew by %d bytes for each edit", grown/edits)
	}
	if now := runtime.NumGoroutine(); now > goroutines+10 {
		t.Errorf("%d goroutines became %d", goroutines, now)
	}
}
