package testrun

import (
	"context"
	"slices"
	"time"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/schema"
)

// These bound the cost of shrinking one bug.
const (
	maxShrinkTries  = 1000
	maxShrinkHangs  = 10
	shrinkHangLimit = 200 * time.Millisecond
)

// report shrinks the calls that showed a bug, and adds its failure. A call that proves to be only slow is none.
func (f *fuzzer) report(ctx context.Context, p probe, seen *observation) error {
	key, isHang := seen.bug.key, seen.bug.key == hangKey
	if other := f.reportedFor[key]; other != "" {
		f.seen[key] = true
		f.Failures = append(f.Failures, Failure{Place: seen.bug.place, Message: "fails here too, as " + diag.Quote(other) + " does"})
		return nil
	}
	small, err := f.shrink(ctx, p, seen)
	if err != nil {
		return err
	}
	failure, err := f.confirm(ctx, p, small)
	if err == nil && !failure.Reproduction.Confirmed && small != seen {
		failure, err = f.confirm(ctx, p, seen)
	}
	if err != nil {
		return err
	}
	if isHang && !failure.Reproduction.Confirmed && f.limit < f.fullLimit() {
		f.limit = f.fullLimit()
		_, err = f.try(ctx, p, seen.inputs...)
		return err
	}
	f.seen[key] = true
	if seen.bug.hasLine && !isHang {
		f.reportedFor[key] = f.tool.Name
	}
	f.Failures = append(f.Failures, failure)
	f.Fuzzing.Stopped = isHang || len(f.Failures) >= maxBugs
	return nil
}

// shrink returns the fewest and simplest calls that it finds with the same bug.
func (f *fuzzer) shrink(ctx context.Context, p probe, seen *observation) (_ *observation, err error) {
	key, limit, tries, hangs := seen.bug.key, f.limit, 0, 0
	switch {
	case key == hangKey && limit > suspectHang:
		return seen, nil // the tool is known to be slow, so each try would need the whole limit
	case key == hangKey:
		limit = min(limit, shrinkHangLimit)
	}
	adopt := func(inputs []*document.Value) bool {
		if len(inputs) == 0 || slices.ContainsFunc(inputs, func(input *document.Value) bool { return !f.accepts(input) }) {
			return false
		}
		var again *observation
		if again, err = f.observe(ctx, f.settingsFor(p, limit), inputs, p.origin); err != nil {
			return false
		}
		if again.shows(hangKey) {
			hangs += 1 + int(limit/suspectHang) // a long one uses up more of the budget
		}
		if again.shows(key) {
			seen = again
		}
		return seen == again
	}
	if last := len(seen.inputs) - 1; last > 0 {
		adopt(seen.inputs[last:])
	}
	for shrunk := true; shrunk; {
		shrunk = false
		for list := range schema.Simpler(document.NewArray(seen.inputs...)) {
			if tries++; err != nil || tries > maxShrinkTries || hangs >= maxShrinkHangs {
				break
			}
			if shrunk = adopt(list.Children); shrunk {
				break
			}
		}
	}
	return seen, err
}
