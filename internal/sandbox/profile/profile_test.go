package profile

import (
	"encoding/json"
	"maps"
	"testing"
	"time"

	"neuralis/internal/sandbox/plugin"
)

func known() *Profile {
	at := func(kind Kind, function, file string, line int) Frame {
		return Frame{plugin.Frame{Function: function, File: file, Line: line, StartLine: min(line, 1), StartColumn: min(line, 1)}, kind}
	}
	main := func(line int) Frame { return at(Author, "main", "src/a b.ts", line) }
	p := new(Profile)
	p.Add(Stack{at(Author, "walk", "src/w.ts", 2), at(Author, "walk", "src/w.ts", 3), main(2)}, 10*time.Millisecond)
	p.Add(Stack{at(Dependency, "parse", "node_modules/p/i.js", 7), main(3)}, 25*time.Millisecond)
	p.Add(Stack{at(Global, "URL", "", 0), main(4)}, 15*time.Millisecond)
	p.Add(Stack{at(Wait, "(waiting for a timer)", "", 0), main(5)}, 50*time.Millisecond)
	return p
}

func TestReportChargesCallersAndCountsRecursionOnce(t *testing.T) {
	const want = `The call took 100.0 ms: waiting 50%, dependency 25%, added global 15%, your code 10%

Time in each function itself, and its busiest line:
    50.0 ms  50%  (waiting for a timer)  from main at src/a b.ts:5
    25.0 ms  25%  parse                  node_modules/p/i.js:7, from main at src/a b.ts:3
    15.0 ms  15%  URL                    added global, from main at src/a b.ts:4
    10.0 ms  10%  walk                   src/w.ts:2

Time in your functions, with all that they call and await:
   100.0 ms 100%  main  src/a b.ts:5
    10.0 ms  10%  walk  src/w.ts:2
`
	if got := known().Report(); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestEachSampleOfTheFileLastsUntilTheNext(t *testing.T) {
	encoded, err := known().CPUProfile("/pkg")
	var file struct {
		Nodes               []cpuNode
		Samples, TimeDeltas []int
	}
	if err != nil || json.Unmarshal(encoded, &file) != nil {
		t.Fatal(err, string(encoded))
	}
	got := map[string]int{}
	for i, delta := range file.TimeDeltas[1:] {
		got[file.Nodes[file.Samples[i]-1].CallFrame.FunctionName] += delta
	}
	if want := map[string]int{"walk": 10_000, "parse": 25_000, "URL (added global)": 15_000, "(waiting for a timer)": 50_000}; !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if main := file.Nodes[1]; main.CallFrame.URL != "file:///pkg/src/a%20b.ts" || main.CallFrame.LineNumber != 0 || len(main.Children) != 4 {
		t.Errorf("all the lines of main must be one node: %+v", main)
	}
}
