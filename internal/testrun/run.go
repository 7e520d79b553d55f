// Package testrun runs a package's tests, those of testing.json and those in TypeScript, reports on them, and records their results.
package testrun

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"time"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
	"neuralis/internal/sandbox"
	"neuralis/internal/sandbox/scenario"
	"neuralis/internal/secret"
)

// A Result is the outcome of one test.
type Result struct {
	Name     string
	Package  string // the id, in a run of several packages
	Place    diag.Place
	Failures []Failure
	Log      []sandbox.Line
	Elapsed  time.Duration
	// Updated says that the file now expects what the test gave.
	Updated bool
	// Skipped says that the test was declared with skip or todo, and did not run; or that fuzzing could judge no call.
	Skipped bool
	// Fuzzing is nil for a test that the author wrote.
	Fuzzing *Fuzzing

	edits      []diag.Edit // make the file expect what the test gave
	recordings []Recording // the edits that no failure shows
}

// OK reports whether the test passed, or would now that it has been updated.
func (r *Result) OK() bool { return len(r.Failures) == 0 || r.Updated }

// readTests is scenario.Read, where having none is an error too, unless mayHaveNone.
func readTests(pkg *kernel.Package, mayHaveNone bool, findings *diag.List) *scenario.File {
	const example, otherwise = `[{"tool": "NAME", "input": {}}]`, `Or write a *.test.ts file that imports "neuralis:test"`
	file := scenario.Read(pkg, findings)
	switch {
	case mayHaveNone:
	case !scenario.Exists(pkg):
		findings.Add(ruleTestingNoTests.At(diag.InFile(pkg.Abs(scenario.FileName)), "there are no tests: the file does not exist").
			WithHint(`create it as {"schema_version": 1, "tests": %s}; --update then records the results. %s`, example, otherwise))
	case !findings.HasErrors() && len(file.Tests) == 0:
		findings.Add(ruleTestingNoTests.At(cmp.Or(file.Root.Get("tests"), file.Root).Place, "there are no tests").
			WithHint(`write "tests": %s; --update then records the results. %s`, example, otherwise))
	}
	return file
}

// selector returns a function that reports whether a name holds the pattern, or matches it as a regular expression.
func selector(pattern string) func(name string) bool {
	expression, err := regexp.Compile(pattern)
	return func(name string) bool {
		return strings.Contains(name, pattern) || err == nil && expression.MatchString(name)
	}
}

// A Suite runs tests one after another, and notes what they reach. Set Programs before the first.
type Suite struct {
	Programs *sandbox.Programs
	File     *scenario.File
	Settings sandbox.Settings
	Record   bool // results get what Update needs

	calledTools, calledRoutes map[string]bool
	usedScenarios             map[*scenario.Scenario]bool
	usedMocks                 map[*scenario.Mock]bool
	// origins are the tests' calls by tool; nil unless the tools will be fuzzed.
	origins map[string][]*origin
}

// NewSuite returns a run that has reached nothing yet.
func NewSuite(file *scenario.File, settings sandbox.Settings, record bool) *Suite {
	settings.Secrets = cmp.Or(settings.Secrets, new(secret.Masker)) // a key that one test sends stays masked in the next
	return &Suite{
		File: file, Settings: settings, Record: record,
		calledTools: map[string]bool{}, calledRoutes: map[string]bool{},
		usedScenarios: map[*scenario.Scenario]bool{}, usedMocks: map[*scenario.Mock]bool{},
	}
}

// Test runs one test of testing.json. Its error is the environment's fault.
func (r *Suite) Test(ctx context.Context, test *scenario.Test) (*Result, error) {
	result := &Result{Name: test.Name, Place: test.Value.Place}
	if result.addFaults(test.Faults); !result.OK() {
		return result, nil
	}
	a, err := r.start(result, test.OwnScenario())
	if err != nil {
		return nil, err
	}
	defer a.end()
	for i, step := range test.Steps {
		label, firstSent := "", len(a.sent)
		if step.Value != test.Value {
			label = fmt.Sprintf("step %d (%s)", i+1, cmp.Or(step.Name, step.Call()))
		}
		a.now = Failure{Step: label, Place: step.Value.Place}
		a.checkCall(label, step, a.call(ctx, step, step.Session.Or(test.Session)))
		a.checkEffects(label, step.Effects, firstSent)
	}
	a.checkEffects("", test.Effects, 0)
	return result, ctx.Err()
}

func (a *attempt) call(ctx context.Context, step *scenario.Step, session sandbox.Session) outcome {
	var payload json.RawMessage
	if step.Payload != nil {
		payload = json.RawMessage(document.Compact(step.Payload))
	}
	if step.Tool != "" {
		return a.callTool(ctx, step.Tool, payload, session)
	}
	return a.callRoute(ctx, sandbox.Request{Method: step.Method, Target: step.Path, Body: payload}, session)
}

var ruleTestingNoTests = diag.Define(diag.Rule{
	ID: "testing/no-tests", Basis: diag.Advice, Validate: diag.Error, Check: diag.Error, Command: "test",
	Summary:     "There is no test to run",
	Explanation: "`neuralis test` fails rather than pass having run nothing. List the tests under \"tests\" in testing.json, at the package's root, or write them in a *.test.ts file that imports neuralis:test.",
	Failing:     example.File("testing.json", `{"schema_version": 1, "tests": []}`),
	Passing:     example.TestingFile("", `"route": "GET ping"`),
})
