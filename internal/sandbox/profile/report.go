package profile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"neuralis/internal/diag"
)

const mostRows = 10

// A row is a function. Unless it is the author's, it has a row for each of the author's lines that led to it.
type row struct{ function, caller Frame }

// A tally is the time of each row, by line.
type tally map[row]map[int]time.Duration

func (t tally) add(frame, caller Frame, length time.Duration) {
	key := row{frame.function(), caller}
	if t[key] == nil {
		t[key] = map[int]time.Duration{}
	}
	t[key][frame.Line] += length
}

// Report returns the tables that `run --profile` prints.
func (p *Profile) Report() string {
	var total time.Duration
	kinds, self, inclusive := map[Kind]time.Duration{}, tally{}, tally{}
	counted := map[*node]bool{}
	for _, sample := range p.samples {
		if counted[sample.node] {
			continue
		}
		counted[sample.node] = true
		stack := sample.stack()
		if len(stack) > 1 && stack[0].Kind == BuiltIn && stack[1].Kind == Dependency {
			stack = stack[1:] // which of the engine's functions a library uses is its own affair
		}
		total += sample.self
		kinds[stack[0].Kind] += sample.self
		var caller Frame
		if author, ok := stack.Author(); ok && stack[0].Kind != Author {
			caller.Function, caller.File, caller.Line = author.Function, author.File, author.Line
		}
		self.add(stack[0], caller, sample.self)
		seen := map[Frame]bool{} // recursion counts once
		for _, frame := range stack {
			if frame.Kind == Author && !seen[frame.function()] {
				seen[frame.function()] = true
				inclusive.add(frame, Frame{}, sample.self)
			}
		}
	}
	var shares []string
	for _, kind := range longestFirst(kinds, cmp.Compare) {
		if kinds[kind]*200 >= total {
			shares = append(shares, fmt.Sprintf("%s %s", kind, share(kinds[kind], total)))
		}
	}
	return fmt.Sprintf("The call took %s: %s\n", milliseconds(total), strings.Join(shares, ", ")) +
		self.table("Time in each function itself, and its busiest line:", total) +
		inclusive.table("Time in your functions, with all that they call and await:", total)
}

func (t tally) table(heading string, total time.Duration) string {
	sums := map[row]time.Duration{}
	for key, lines := range t {
		for _, length := range lines {
			sums[key] += length
		}
	}
	if len(sums) == 0 {
		return ""
	}
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for i, key := range longestFirst(sums, func(a, b row) int { return cmp.Compare(a.function.Function, b.function.Function) }) {
		if i == mostRows || i > 0 && sums[key]*200 < total {
			break
		}
		function := key.function
		function.Line = longestFirst(t[key], cmp.Compare)[0]
		var where []string
		if function.File != "" {
			where = append(where, function.Place())
		} else if function.Kind == Global || function.Kind == BuiltIn {
			where = append(where, string(function.Kind))
		}
		if function.Kind == Runtime {
			where = append(where, "loading, promises and the result")
		}
		if key.caller.File != "" {
			where = append(where, fmt.Sprintf("from %s at %s", key.caller.Function, key.caller.Place()))
		}
		fmt.Fprintf(columns, "%11s %4s  %s", milliseconds(sums[key]), share(sums[key], total), diag.Printable(function.Function))
		fmt.Fprintf(columns, "\t%s\n", diag.Printable(strings.Join(where, ", ")))
	}
	_ = columns.Flush() // to memory
	return "\n" + heading + "\n" + text.String()
}

func longestFirst[Key comparable](times map[Key]time.Duration, tie func(a, b Key) int) []Key {
	return slices.SortedFunc(maps.Keys(times), func(a, b Key) int { return cmp.Or(cmp.Compare(times[b], times[a]), tie(a, b)) })
}

func milliseconds(length time.Duration) string { return fmt.Sprintf("%.1f ms", length.Seconds()*1000) }

func share(part, total time.Duration) string {
	return fmt.Sprintf("%.0f%%", 100*float64(part)/float64(max(total, 1)))
}
