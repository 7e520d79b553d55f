package plugin

import (
	"cmp"
	"crypto/rand"
	"io"
	"time"

	"github.com/tetratelabs/wazero"
)

// Surroundings are an instance's clock and randomness. What is nil is the real one.
type Surroundings struct {
	Clock  Clock
	Random io.Reader
}

// A Clock stands in for the system's.
type Clock interface {
	// Read returns the time, and how long the clock has run.
	Read() (now time.Time, running time.Duration)
	// Sleep is told that the guest sleeps, and returns how long to really wait.
	Sleep(time.Duration) time.Duration
}

func (s Surroundings) configure() wazero.ModuleConfig {
	config := wazero.NewModuleConfig().WithRandSource(cmp.Or(s.Random, rand.Reader))
	if s.Clock == nil {
		return config.WithSysWalltime().WithSysNanotime()
	}
	return config.
		WithWalltime(func() (int64, int32) {
			now, _ := s.Clock.Read()
			return now.Unix(), int32(now.Nanosecond())
		}, 1).
		WithNanotime(func() int64 {
			_, running := s.Clock.Read()
			return int64(running)
		}, 1)
}
