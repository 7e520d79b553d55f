package compiler

import (
	"bytes"
	"testing"

	"pgregory.net/rapid"
)

func TestRunsHoldAllDataAndNoGap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var memory []byte
		for _, zeros := range rapid.SliceOf(rapid.IntRange(0, 50)).Draw(t, "zeros") {
			memory = append(append(memory, 1), make([]byte, zeros)...)
		}
		gap := rapid.SampledFrom([]int{minGap, 2 * minGap, 4 * minGap}).Draw(t, "gap")
		rebuilt, end := make([]byte, len(memory)), -gap
		for _, run := range nonZeroRuns(memory, gap) {
			if int(run.Offset) < end+gap || bytes.Contains(run.Bytes, make([]byte, gap)) || run.Bytes[len(run.Bytes)-1] == 0 {
				t.Fatalf("the run at %d is %v", run.Offset, run.Bytes)
			}
			end = int(run.Offset) + copy(rebuilt[run.Offset:], run.Bytes)
		}
		if !bytes.Equal(rebuilt, memory) {
			t.Fatalf("got %v", rebuilt)
		}
	})
}
