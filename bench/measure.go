package main

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// How often a piece of work is run: the slow peers take seconds each time.
const (
	quickRuns = 21
	slowRuns  = 3
)

// A cost is that of one run, or the median of several.
type cost struct {
	time   time.Duration
	memory int64 // peak resident bytes; 0 where the system does not tell
}

// A work runs once, and returns what that cost.
type work func() cost

// process measures a command from start to exit.
func (b *bench) process(dir string, words ...string) work {
	return func() cost {
		command := exec.Command(words[0], words[1:]...)
		command.Dir = dir
		start := time.Now()
		out, err := command.CombinedOutput()
		elapsed := time.Since(start)
		if err != nil {
			b.check(fmt.Errorf("%s: %w\n%.2000s", strings.Join(words, " "), err, out))
			return cost{}
		}
		return cost{elapsed, peakMemory(command.ProcessState)}
	}
}

// timed measures a function of this process.
func (b *bench) timed(run func() error) work {
	return func() cost {
		start := time.Now()
		b.check(run())
		return cost{time: time.Since(start)}
	}
}

// after runs prepare, untimed, before each run.
func (w work) after(prepare func()) work {
	return func() cost {
		prepare()
		return w()
	}
}

// measure runs the works in turns, so that a machine's drift touches all alike. It returns the median cost of each.
func (b *bench) measure(runs int, works ...work) []cost {
	times, peaks := make([][]time.Duration, len(works)), make([][]int64, len(works))
	costs := make([]cost, len(works))
	for range runs {
		for i, run := range works {
			if b.err != nil {
				return costs
			}
			one := run()
			times[i], peaks[i] = append(times[i], one.time), append(peaks[i], one.memory)
		}
	}
	for i := range costs {
		costs[i] = cost{median(times[i]), median(peaks[i])}
	}
	return costs
}

// warm is measure after one run that is not counted.
func (b *bench) warm(runs int, works ...work) []cost {
	b.measure(1, works...)
	return b.measure(runs, works...)
}

func median[T ~int64](values []T) T {
	slices.Sort(values)
	return values[len(values)/2]
}
