package plugin

import (
	"github.com/tetratelabs/wazero/experimental"

	"neuralis/internal/cache"
	"neuralis/internal/compiler/wasm"
)

// guestMaxPages bounds a snapshot's memory at 1 GiB, well above its heap's cap.
// It also tells that memory from the arena's, which has no bound.
const guestMaxPages = 1 << 14

// image is the memory that each instance of a snapshot starts with.
type image struct {
	size int // in bytes
	data []wasm.Segment
	// codeKey is the same for snapshots that differ only in their image.
	codeKey     string
	isOurEngine bool
}

// readSnapshot returns the image of a module that one of the compilers made.
func readSnapshot(binary []byte) (*image, bool) {
	if _, marked := wasm.CustomSection(binary, wasm.SnapshotSection); !marked {
		return nil, false
	}
	memory, code, err := wasm.DecodeMemory(binary)
	if err != nil || memory.MinPages > guestMaxPages {
		return nil, false
	}
	size := int(memory.MinPages) * wasm.PageSize
	for _, segment := range memory.Data {
		if int(segment.Offset)+len(segment.Bytes) > size {
			return nil, false
		}
	}
	return &image{size: size, data: memory.Data, codeKey: cache.Key(code...), isOurEngine: isOurEngine(memory.Data)}, true
}

// splitSnapshot parts a compiler's module into its code and its data.
//
// wazero keys its cache on a whole module, and takes far longer to compile the
// engine than a build takes. The code alone is the same for every program with
// the same interface.
func splitSnapshot(binary []byte) (code []byte, data *image, ok bool) {
	if data, ok = readSnapshot(binary); !ok {
		return nil, nil, false
	}
	module, err := wasm.Decode(binary)
	if err != nil {
		return nil, nil, false
	}
	module.Data, module.MinPages, module.MaxPages = nil, 1, guestMaxPages
	if data.isOurEngine {
		return module.EncodeProbed(programCounter), data, true
	}
	return module.EncodeMetered(), data, true
}

// A watchedMemory shows its bytes to onFree, which may be nil, before it drops them.
type watchedMemory struct {
	*wasm.Memory
	onFree func(memory []byte)
}

func (m watchedMemory) Free() {
	if m.onFree != nil {
		m.onFree(*m.Memory)
	}
	m.Memory.Free()
}

// allocator gives the guest its memory, and the arena an empty one.
func allocator(guest experimental.LinearMemory) experimental.MemoryAllocatorFunc {
	return func(_, maxBytes uint64) experimental.LinearMemory {
		if maxBytes != guestMaxPages*wasm.PageSize {
			return new(wasm.Memory)
		}
		return guest
	}
}

// newMemory returns a copy of the image.
func (i *image) newMemory() *wasm.Memory {
	// The spare room saves a copy when the first call grows the heap.
	filled := make(wasm.Memory, i.size, i.size+1<<20)
	for _, segment := range i.data {
		copy(filled[segment.Offset:], segment.Bytes)
	}
	return &filled
}
