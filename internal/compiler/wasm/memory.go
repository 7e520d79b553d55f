package wasm

// Memory is a module's memory under wazero, as its experimental.LinearMemory.
// It grows within its capacity, and then by doubling. wazero's own grows in small
// steps, each of which copies all that came before.
type Memory []byte

// Reallocate never shrinks. wazero takes the memory's size from the slice, so a
// module starts at the size that it is given, even if it declares a smaller one.
func (m *Memory) Reallocate(size uint64) []byte {
	if int(size) > cap(*m) {
		// Unlike append, make leaves new pages untouched until they are used.
		*m = append(make(Memory, 0, max(int(size), 2*cap(*m))), *m...)
	}
	*m = (*m)[:max(int(size), len(*m))]
	return *m
}

// Free lets go of the bytes.
func (m *Memory) Free() { *m = nil }
