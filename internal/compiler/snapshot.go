package compiler

import (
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
	minGap = 12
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

// nonZeroRuns splits memory at each run of at least gap zeros.
func nonZeroRuns(memory []byte, gap int) []wasm.Segment {
	var runs []wasm.Segment
	for start := skipZeros(memory, 0); start < len(memory); {
		end := start + 1
		for at := end; at < len(memory) && at-end < gap; at++ {
			if memory[at] != 0 {
				end = at + 1
			}
		}
		runs = append(runs, wasm.Segment{Offset: uint32(start), Bytes: memory[start:end]})
		start = skipZeros(memory, end)
	}
	return runs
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
