package main

import (
	"fmt"
	"io"
	"strings"
	"time"
)

const growthFactor = 10

// A comparison is a row of the first table, as text.
type comparison struct {
	work, ours, peer, theirs, ratio string
}

// A growth is the cost of some work at a base size, and at growthFactor times that.
type growth struct {
	work         string
	base         int
	small, large cost
}

// faster adds a row where we should win.
func (b *bench) faster(work string, ours cost, peer string, theirs cost) {
	ratio := float64(theirs.time) / float64(ours.time)
	b.comparisons = append(b.comparisons, comparison{work, duration(ours.time), peer, duration(theirs.time), times(ratio) + " faster"})
}

// within adds a row where the peer is the limit.
func (b *bench) within(work string, ours cost, peer string, theirs cost) {
	ratio := float64(ours.time) / float64(theirs.time)
	b.comparisons = append(b.comparisons, comparison{work, duration(ours.time), peer, duration(theirs.time), times(ratio) + " its time"})
}

func times(ratio float64) string {
	switch {
	case ratio >= 20:
		return fmt.Sprintf("%.0f×", ratio)
	case ratio >= 3:
		return fmt.Sprintf("%.1f×", ratio)
	default:
		return fmt.Sprintf("%.2f×", ratio)
	}
}

func duration(d time.Duration) string {
	switch {
	case d >= time.Second:
		return fmt.Sprintf("%.1f s", d.Seconds())
	case d >= 10*time.Millisecond:
		return fmt.Sprintf("%.0f ms", d.Seconds()*1e3)
	case d >= time.Millisecond:
		return fmt.Sprintf("%.1f ms", d.Seconds()*1e3)
	default:
		return fmt.Sprintf("%.1f µs", d.Seconds()*1e6)
	}
}

func (b *bench) print(out io.Writer) {
	row := func(cells ...string) { fmt.Fprintln(out, "| "+strings.Join(cells, " | ")+" |") }
	fmt.Fprintln(out, b.machine())
	if !hasExtismJS() {
		fmt.Fprintln(out, "extism-js itself was not run: it was not on the PATH.")
	}
	if b.comparisons != nil {
		fmt.Fprintln(out)
		row("work", "neuralis", "beside", "peer", "result")
		row("---", "---:", "---", "---:", "---")
	}
	for _, c := range b.comparisons {
		row(c.work, c.ours, c.peer, c.theirs, c.ratio)
	}
	if b.growth != nil {
		fmt.Fprintln(out)
		row("work", "size", "time", "peak memory")
		row("---", "---", "---", "---")
	}
	for _, g := range b.growth {
		slower, larger := float64(g.large.time)/float64(g.small.time), float64(g.large.memory)/float64(max(g.small.memory, 1))
		row(g.work, fmt.Sprintf("%d → %d", g.base, growthFactor*g.base),
			fmt.Sprintf("%s → %s (%s)", duration(g.small.time), duration(g.large.time), times(slower)),
			fmt.Sprintf("%d → %d MB (%s)", g.small.memory/1e6, g.large.memory/1e6, times(larger)))
	}
}
