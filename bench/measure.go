package main

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// How often a process is run: the slow peers take seconds each time.
const (
	quickRuns = 21
	slowRuns  = 3
)

// A process is a command to measure whole.
type process struct {
	dir    string
	words  []string
	before func() // runs before each start, untimed
}

// A cost is the median of several runs.
type cost struct {
	time   time.Duration
	memory int64 // peak resident bytes; 0 where the system does not tell
}

func (b *bench) measure(runs int, p process) cost {
	var times []time.Duration
	var peaks []int64
	for range runs {
		if p.before != nil {
			p.before()
		}
		if b.err != nil {
			return cost{}
		}
		command := exec.Command(p.words[0], p.words[1:]...)
		command.Dir = p.dir
		start := time.Now()
		out, err := command.CombinedOutput()
		times = append(times, time.Since(start))
		if err != nil {
			b.check(fmt.Errorf("%s: %w\n%.2000s", strings.Join(p.words, " "), err, out))
			return cost{}
		}
		peaks = append(peaks, peakMemory(command.ProcessState))
	}
	return cost{median(times), median(peaks)}
}

// warm measures neuralis after one run that is not counted.
func (b *bench) warm(dir string, before func(), args ...string) cost {
	p := process{dir: dir, words: append([]string{b.neuralis}, args...), before: before}
	b.measure(1, p)
	return b.measure(quickRuns, p)
}

func median[T ~int64](values []T) T {
	slices.Sort(values)
	return values[len(values)/2]
}
