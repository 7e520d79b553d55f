package testrun

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
	"neuralis/internal/project"
	"neuralis/internal/sandbox"
	"neuralis/internal/sandbox/scenario"
	"neuralis/internal/schema"
)

// FuzzOptions say how much to fuzz each tool. With no Inputs, nothing is.
type FuzzOptions struct {
	Inputs int
	Seed   uint64
}

const (
	maxBugs            = 10 // of one tool
	maxFailedUses      = 3  // of one mock in one call, so that a loop over pages does not multiply the faults
	maxCallsInRow      = 100
	maxCallsOnSameData = 10
	// A call that takes longer than this may hang. Only the run that confirms it gets the whole time limit.
	suspectHang = time.Second
)

// Fuzzing counts the calls that were made of one tool.
type Fuzzing struct {
	Seed   uint64 `json:"seed"`
	Inputs int    `json:"inputs"` // generated ones
	Faults int    `json:"faults"` // calls in which a mock failed
	// These calls were not judged: they ended at a request that no mock answers, or at a secret that is not set.
	Unmocked int `json:"unmocked"`
	NoSecret int `json:"noSecret"`
	// Stopped means that a hang, or too many bugs, ended the search.
	Stopped bool `json:"stopped"`

	firstUnmocked string
}

// A fuzzer looks for the bugs of one tool.
type fuzzer struct {
	*Result
	suite *Suite
	pkg   *project.Package
	tool  *kernel.Tool

	limit       time.Duration // of a call, during the search
	hasJudged   bool
	seen        map[string]bool
	reportedFor map[string]string // the tool, by the key of a bug; shared by a package's fuzzers
	failedMocks map[*scenario.Mock]bool
}

// fuzzedTools returns the tools that --fuzz calls, selected or not.
func (t *tester) fuzzedTools() []*kernel.Tool {
	if t.options.Fuzz.Inputs == 0 || !t.Package.HasHandlers() {
		return nil
	}
	return t.Package.Tools
}

func fuzzName(tool *kernel.Tool) string { return "fuzz " + tool.Name }

// fuzz runs after the tests, and adds one result for each selected tool.
func (t *tester) fuzz(ctx context.Context, testFiles []string) error {
	t.suite.Settings.OnInstanceEnd = nil // coverage is of the selected tests alone
	t.Declared += len(t.fuzzedTools())
	tools := slices.DeleteFunc(slices.Clone(t.fuzzedTools()), func(tool *kernel.Tool) bool { return !t.selects(fuzzName(tool)) })
	if len(tools) > 0 && t.options.Pattern != "" {
		if err := t.gatherOrigins(ctx, testFiles); err != nil {
			return err
		}
	}
	reportedFor := map[string]string{}
	for _, tool := range tools {
		started := time.Now()
		f := &fuzzer{
			Result: &Result{Name: fuzzName(tool), Place: handlerPlace(t.Package, tool), Fuzzing: &Fuzzing{Seed: t.options.Fuzz.Seed}},
			suite:  t.suite, pkg: t.Package, tool: tool,
			seen: map[string]bool{}, reportedFor: reportedFor, failedMocks: map[*scenario.Mock]bool{},
		}
		f.limit = min(f.fullLimit(), suspectHang)
		if err := f.search(ctx, t.options.Fuzz.Inputs); err != nil {
			return err
		}
		f.Elapsed, f.Skipped = time.Since(started), !f.hasJudged && f.OK()
		t.addResult(f.Result)
	}
	if len(tools) > 0 && countSkipped(t.Results[len(t.Results)-len(tools):]) == len(tools) {
		t.addLate(t.Package.Overrides.Merge(diag.List{
			ruleTestingNoTests.At(diag.InFile(t.Package.Abs(scenario.FileName)), "fuzzing could judge no call of any tool").
				WithHint("call a tool in a test that has the mocks and the secrets that it needs; fuzzing starts from there"),
		}))
	}
	return nil
}

// gatherOrigins runs all the tests in silence, so that --run does not change what a seed gives.
func (t *tester) gatherOrigins(ctx context.Context, testFiles []string) error {
	all, log, trace := *t, t.suite.Settings.Log, t.suite.Settings.Trace
	all.TestRun, all.selects, all.options = &TestRun{Package: t.Package}, selector(""), TestOptions{OnResult: func(*Result) {}}
	t.suite.origins, t.suite.Settings.Log, t.suite.Settings.Trace = map[string][]*origin{}, nil, nil
	defer func() { t.suite.Settings.Log, t.suite.Settings.Trace = log, trace }()
	err := all.runListed(ctx, t.suite.File.Tests)
	for i, builder := 0, t.Builder(); err == nil && i < len(testFiles); i++ {
		err = all.runFile(ctx, builder, testFiles[i])
	}
	return err
}

func (f *fuzzer) fullLimit() time.Duration {
	return cmp.Or(f.suite.Settings.Timeout, sandbox.DefaultTimeout)
}

// search repeats the tests' calls, and then makes calls with generated inputs, from each origin in turn.
func (f *fuzzer) search(ctx context.Context, count int) error {
	origins, err := f.origins()
	if err != nil {
		return err
	}
	for _, from := range origins {
		if from.input != nil {
			clear(f.failedMocks) // each test may handle a mock's answer in its own way
			if err := f.failMocks(ctx, from, from.input); err != nil {
				return err
			}
		}
	}
	generator := schema.New(f.tool.InputSchema).Generator(f.Fuzzing.Seed)
	next, stop := iter.Pull(generator.Samples(f.tool.InputSchema))
	defer stop()
	share := max(count/len(origins)/2, 1)
	for turn, more := 0, true; more && f.Fuzzing.Inputs < count && !f.Fuzzing.Stopped; turn++ {
		// Some rounds let the data pile up, to find a call that trips over what an earlier one wrote. They are slower, and so shorter.
		from, keepsData, size := origins[turn%len(origins)], turn/len(origins)%2 == 1, min(share, maxCallsInRow)
		if keepsData {
			size = min(size, maxCallsOnSameData)
		}
		var inputs []*document.Value
		for len(inputs) < size {
			var sample *document.Value
			if sample, more = next(); !more {
				break
			}
			if inputs = append(inputs, sample); from.input == nil {
				continue
			}
			// A test's input with one part changed gets past the lookups that a random one stops at.
			if mixed := generator.Mix(from.input, sample); f.accepts(mixed) {
				inputs = append(inputs, mixed)
			}
		}
		for inputs = inputs[:min(len(inputs), count-f.Fuzzing.Inputs)]; len(inputs) > 0 && !f.Fuzzing.Stopped; {
			made, err := f.callInRow(ctx, from, inputs, keepsData)
			if err != nil {
				return err
			}
			inputs, f.Fuzzing.Inputs = inputs[made:], f.Fuzzing.Inputs+made
		}
	}
	if f.Fuzzing.Inputs == 0 && origins[0].input == nil {
		f.Failures = append(f.Failures, Failure{
			Place: f.tool.Document.Place, Message: `no arguments were found that the schema accepts; add some to its "examples", or call the tool in a test`,
		})
	}
	return nil
}

func (f *fuzzer) accepts(input *document.Value) bool {
	return f.tool.CheckArguments([]byte(document.Compact(input))) == nil
}

// callInRow makes calls on one instance, until one leaves it unfit for the next, and returns how many it made.
// A fresh instance costs as much as ten calls.
func (f *fuzzer) callInRow(ctx context.Context, from *origin, inputs []*document.Value, keepsData bool) (made int, err error) {
	p := probe{origin: from}
	t, err := f.begin(f.settingsFor(p, f.limit), from)
	if err != nil {
		return 0, err
	}
	defer t.host.Close()
	for _, input := range inputs {
		first := len(t.requests)
		t.call(ctx, input)
		isNew, isUsedUp := false, len(t.requests) == maxKeptRequests
		for _, request := range t.requests[first:] {
			isNew, isUsedUp = isNew || !f.failedMocks[request.Mock], isUsedUp || len(request.Mock.Responses) > 1
		}
		if err = ctx.Err(); err == nil && isNew && !t.isOver() {
			err = f.failMocks(ctx, from, input)
		}
		if err == nil && !keepsData {
			err = t.undoWrites(from.data)
		}
		if err != nil {
			return 0, err
		}
		if t.isOver() || isUsedUp || f.Fuzzing.Stopped {
			break
		}
	}
	return len(t.inputs), f.judge(ctx, p, t.observation)
}

// failMocks makes a call, and then again for each way in which a mock that it is the first to reach can fail.
func (f *fuzzer) failMocks(ctx context.Context, from *origin, input *document.Value) error {
	sound, err := f.try(ctx, probe{origin: from}, input)
	if err != nil || sound.bug != nil {
		return err
	}
	if input == from.input {
		from.requests = sound.requests
	}
	uses := map[*scenario.Mock]int{}
	for _, request := range sound.requests {
		mock, earlier := request.Mock, uses[request.Mock]
		if f.failedMocks[mock] || earlier == maxFailedUses {
			continue
		}
		uses[mock]++
		for _, fault := range faultsOf(request, earlier) {
			if _, err := f.try(ctx, probe{from, &fault}, input); err != nil {
				return err
			}
		}
	}
	for mock := range uses {
		f.failedMocks[mock] = true
	}
	return nil
}

// try makes calls on a fresh instance, and judges them.
func (f *fuzzer) try(ctx context.Context, p probe, inputs ...*document.Value) (*observation, error) {
	if f.Fuzzing.Stopped {
		return &observation{}, nil
	}
	if p.fault != nil {
		f.Fuzzing.Faults++
	}
	seen, err := f.observe(ctx, f.settingsFor(p, f.limit), inputs, p.origin)
	if err != nil {
		return nil, err
	}
	return seen, f.judge(ctx, p, seen)
}

// judge counts a call that cannot be judged, or reports its bug if that is new.
func (f *fuzzer) judge(ctx context.Context, p probe, seen *observation) error {
	switch {
	case seen.unmocked != "":
		f.Fuzzing.Unmocked++
		f.Fuzzing.firstUnmocked = cmp.Or(f.Fuzzing.firstUnmocked, seen.unmocked)
	case seen.lacksSecret:
		f.Fuzzing.NoSecret++
	case seen.bug != nil && !f.seen[seen.bug.key]:
		return f.report(ctx, p, seen)
	}
	return nil
}

func (z *Fuzzing) summary() string {
	parts := []string{diag.Count(z.Inputs, "input")}
	if z.Faults > 0 {
		parts = append(parts, diag.Count(z.Faults, "failed request"))
	}
	return strings.Join(append(parts, fmt.Sprintf("--seed %d", z.Seed)), ", ")
}

// notes says what the search left out. z may be nil.
func (z *Fuzzing) notes() (notes []string) {
	if z == nil {
		return nil
	}
	if z.Unmocked > 0 {
		notes = append(notes, fmt.Sprintf("not judged: %s with a request that no mock answers, such as %s; a mock with a matcher lets them go on",
			diag.Count(z.Unmocked, "call"), diag.Printable(diag.Shorten(z.firstUnmocked, 120))))
	}
	if z.NoSecret > 0 {
		notes = append(notes, fmt.Sprintf(`not judged: %s that needed a secret; give the scenario "secrets"`, diag.Count(z.NoSecret, "call")))
	}
	if z.Stopped {
		notes = append(notes, "the search stopped here; mend this, and run it again")
	}
	return notes
}
