package compiler

import (
	"bytes"
	"encoding/binary"

	"neuralis/internal/compiler/wasm"
)

// The engine's stack is the first MiB of its memory. The glue's state is at the low end.
const (
	interruptCell = 1016
	glueStateEnd  = 2048
	stackEnd      = 1 << 20
)

const (
	// minGap is the shortest run of zeros that is worth a new segment's header.
	minGap = 10
	// maxSegments is well under V8's limit of 100,000.
	maxSegments = 50_000
)

// snapshot collects the garbage and gives the memory's size and content.
// The machine must not be used afterwards.
func (m *machine) snapshot() (pages uint32, data []wasm.Segment) {
	m.call("qjs_run_gc")
	memory := m.view(0, m.module.Memory().Size())
	clear(memory[glueStateEnd:stackEnd])
	clearFreeChunks(memory, int(m.scratch))
	for gap := minGap; ; gap *= 2 {
		if data = nonZeroRuns(memory, gap); len(data) <= maxSegments {
			return uint32(len(memory) / wasm.PageSize), data
		}
	}
}

// clearFreeChunks wipes what the engine's allocator, dlmalloc, has taken back.
// Its chunks lie end to end, each with its size and flags in its second word.
func clearFreeChunks(memory []byte, firstBlock int) {
	const (
		header   = 8  // bytes before the block that malloc gives
		links    = 32 // bytes that a free chunk needs for itself
		inUse    = 2
		flagBits = 7
	)
	for chunk := firstBlock - header; chunk+header <= len(memory); {
		head := int(binary.LittleEndian.Uint32(memory[chunk+4:]))
		size := head &^ flagBits
		if size == 0 || chunk+size > len(memory) {
			return
		}
		if head&inUse == 0 && size > links {
			clear(memory[chunk+links : chunk+size])
		}
		chunk += size
	}
}

// nonZeroRuns splits memory at each run of at least gap zeros. The gap is at least 8.
func nonZeroRuns(memory []byte, gap int) []wasm.Segment {
	const bytesPerRun = 128 // about that of a heap
	runs := make([]wasm.Segment, 0, len(memory)/bytesPerRun)
	zeros := make([]byte, gap)
	for start := skipZeros(memory, 0); start < len(memory); {
		end := start + len(bytes.TrimRight(memory[start:start+indexOfGap(memory[start:], zeros)], "\x00"))
		runs = append(runs, wasm.Segment{Offset: uint32(start), Bytes: memory[start:end]})
		start = skipZeros(memory, end)
	}
	return runs
}

// indexOfGap is bytes.Index, or the length if there is no match. It is faster where short runs of zeros abound.
func indexOfGap(data, zeros []byte) int {
	// A word is read at each step, and any match covers one of them.
	step := len(zeros) - 7
	for at := 0; at+8 <= len(data); at += step {
		if binary.LittleEndian.Uint64(data[at:]) != 0 {
			continue
		}
		start := len(bytes.TrimRight(data[:at], "\x00"))
		if bytes.HasPrefix(data[start:], zeros) {
			return start
		}
	}
	return len(data)
}

func skipZeros(memory []byte, at int) int {
	for at+8 <= len(memory) && binary.LittleEndian.Uint64(memory[at:]) == 0 {
		at += 8
	}
	for at < len(memory) && memory[at] == 0 {
		at++
	}
	return at
}
