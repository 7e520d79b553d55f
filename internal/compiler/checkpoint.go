package compiler

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"neuralis/internal/cache"
	"neuralis/internal/compiler/wasm"
	"neuralis/internal/self"
)

// maxCheckpoint is the most memory, in bytes, that is worth a place in the cache.
const maxCheckpoint = 32 << 20

// A checkpoint is the whole state of a loader between two stages. The engine is deterministic,
// so a loader that resumes from one writes the same module as the loader that saved it.
type checkpoint struct {
	progress
	Scratch   uint32
	Now       time.Duration
	Random    []byte
	GlueState []byte
	heap      []byte // the memory above the stack
}

// checkpointKeys returns the key for the state after the prelude, and then for that after each stage.
func checkpointKeys(declared pluginInterface, setup []byte, stages [][]byte) []string {
	keys := []string{cache.Key([]byte(self.Identity), layoutJSON(declared), setup)}
	for i, stage := range stages {
		keys = append(keys, cache.Key([]byte(keys[i]), stage))
	}
	return keys
}

// latestCheckpoint returns the last one that the cache has, or nil, and how many stages it has behind it.
func latestCheckpoint(ctx context.Context, keys []string) (saved *checkpoint, stagesDone int) {
	for i, key := range slices.Backward(keys) {
		stored, ok := cache.Read(ctx, key)
		header, heap, _ := bytes.Cut(stored, []byte("\n"))
		if saved = (&checkpoint{heap: heap}); ok && json.Unmarshal(header, saved) == nil {
			return saved, i
		}
	}
	return nil, 0
}

func (l *loader) saveCheckpoint(key string) {
	if l.err != nil {
		return
	}
	memory := l.view(0, l.module.Memory().Size())
	// A resumed loader has an empty stack. Stray bytes of a stack can reach the heap, so this one must match.
	clear(memory[glueStateEnd:stackEnd])
	// Past its deadline, a program may have been interrupted.
	if l.ctx.Err() != nil || len(memory) > maxCheckpoint {
		return
	}
	// Neither can fail on these types.
	random, _ := l.system.random.MarshalBinary()
	header, _ := json.Marshal(checkpoint{progress: l.progress, Scratch: l.scratch, Now: l.system.now, Random: random, GlueState: memory[:glueStateEnd]})
	cache.Write(l.ctx, key, slices.Concat(header, []byte("\n"), memory[stackEnd:]))
}

func (t *toolchain) resume(ctx context.Context, saved *checkpoint, declared pluginInterface, sourceSize int) (*loader, error) {
	m, err := t.blankMachine(ctx, len(saved.heap), sourceSize)
	if err != nil {
		return nil, err
	}
	m.scratch, m.system.now, m.system.random = saved.Scratch, saved.Now, new(rand.ChaCha8)
	m.err = m.system.random.UnmarshalBinary(saved.Random)
	memory := m.module.Memory()
	memory.Grow((uint32(stackEnd+len(saved.heap)) - memory.Size()) / wasm.PageSize)
	if !memory.Write(0, saved.GlueState) || !memory.Write(stackEnd, saved.heap) {
		m.err = errors.New("the JavaScript engine has no room for its saved state")
	}
	l := &loader{machine: m, progress: saved.progress, declared: declared}
	l.watchSystem()
	return l, nil
}
