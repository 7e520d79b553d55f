package sandbox

import (
	"crypto/sha256"
	"math/rand/v2"
	"time"

	"neuralis/internal/sandbox/plugin"
	"neuralis/internal/sandbox/scenario"
)

// readsPerMillisecond lets a loop that watches a fixed clock come to its end.
const readsPerMillisecond = 1000

// surroundings returns the clock and the randomness that a host's instances share.
func surroundings(chosen *scenario.Scenario, skipWaits bool) (shared plugin.Surroundings) {
	switch {
	case !chosen.Now.IsZero():
		shared.Clock = &fixedClock{start: chosen.Now, skipWaits: skipWaits}
	case skipWaits:
		shared.Clock = &jumpingClock{start: time.Now()}
	}
	if chosen.Seed != "" {
		shared.Random = rand.NewChaCha8(sha256.Sum256([]byte(chosen.Seed)))
	}
	return shared
}

// A jumpingClock is the real clock, ahead by the time that the guests have slept.
type jumpingClock struct {
	start   time.Time
	skipped time.Duration
}

func (c *jumpingClock) Read() (time.Time, time.Duration) {
	running := time.Since(c.start) + c.skipped
	return c.start.Add(running), running
}

func (c *jumpingClock) Sleep(length time.Duration) time.Duration {
	c.skipped += length
	return 0
}

// A fixedClock moves only by what the guests do, so every run reads the same times.
type fixedClock struct {
	start     time.Time
	skipWaits bool
	running   time.Duration
	reads     int // since it last moved
}

func (c *fixedClock) Read() (time.Time, time.Duration) {
	if c.reads++; c.reads > readsPerMillisecond {
		c.running, c.reads = c.running+time.Millisecond, 0
	}
	return c.start.Add(c.running), c.running
}

func (c *fixedClock) Sleep(length time.Duration) time.Duration {
	if c.running, c.reads = c.running+length, 0; c.skipWaits {
		return 0
	}
	return length
}
