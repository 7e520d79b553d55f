package compiler

import (
	"math/rand/v2"
	"time"

	"github.com/tetratelabs/wazero"
)

// frozenSystem is the clock and the randomness that a program sees while it
// loads. Both are the same in every build, so that its outcome is. No module keeps a reading of either.
type frozenSystem struct {
	now    time.Duration // since 1970
	random *rand.ChaCha8
	// onClock and onRandom are called at each reading.
	onClock, onRandom func()
}

func newFrozenSystem() *frozenSystem {
	return &frozenSystem{random: rand.NewChaCha8([32]byte{}), onClock: func() {}, onRandom: func() {}}
}

func (w *frozenSystem) config() wazero.ModuleConfig {
	walltime := func() (int64, int32) {
		now := w.tick()
		return int64(now / time.Second), int32(now % time.Second)
	}
	return wazero.NewModuleConfig().WithName("").WithStartFunctions().WithRandSource(w).
		WithWalltime(walltime, 1).WithNanotime(func() int64 { return int64(w.tick()) }, 1)
}

// tick reads the clock. It moves at each reading, so that a wait on it ends.
func (w *frozenSystem) tick() time.Duration {
	w.onClock()
	w.now += time.Millisecond
	return w.now
}

func (w *frozenSystem) Read(data []byte) (int, error) {
	w.onRandom()
	return w.random.Read(data)
}
