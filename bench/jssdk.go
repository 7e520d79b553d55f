package main

import (
	"encoding/json"
	"path/filepath"
	"strconv"
	"time"
)

// inJSSDK makes the calls in turns, in js-sdk's worker, and returns the median cost of each.
func (b *bench) inJSSDK(runs int, calls ...call) []cost {
	list, err := json.Marshal(calls)
	b.check(err)
	path := filepath.Join(b.scratch, "calls.json")
	b.write(path, string(list))
	return b.timedByNode(len(calls), "js-sdk.mjs", path, strconv.Itoa(runs))
}

// timedByNode runs a peer that prints, as JSON, a list of times in nanoseconds for each of its works.
func (b *bench) timedByNode(works int, script string, args ...string) []cost {
	out := b.output(b.home, append([]string{"node", "--no-warnings", filepath.Join("peers", script)}, args...)...)
	var times [][]time.Duration
	b.check(json.Unmarshal([]byte(out), &times))
	costs := make([]cost, works)
	for i := range times {
		costs[i].time = median(times[i])
	}
	return costs
}
