// Package suite runs the tests of a testing.json, reports on them, and records their results.
package suite

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document/jsontree"
	"neuralis/internal/kernel"
	"neuralis/internal/sandbox"
	"neuralis/internal/sandbox/scenario"
)

// maxKeptLines bounds what a test that logs in a loop leaves in memory and in a report.
const maxKeptLines = 200

// A Result is the outcome of one test.
type Result struct {
	Test     *scenario.Test
	Failures []Failure
	Log      []sandbox.Line
	Elapsed  time.Duration
	// Updated says that the file now expects what the test gave.
	Updated bool

	edits []diag.Edit // make the file expect what the test gave
}

// OK reports whether the test passed, or would now that it has been updated.
func (r *Result) OK() bool { return len(r.Failures) == 0 || r.Updated }

// Read is scenario.Read for a run of the tests, where having none is an error too.
func Read(pkg *kernel.Package, findings *diag.List) *scenario.File {
	const example = `[{"tool": "NAME", "input": {}}]`
	file := scenario.Read(pkg, findings)
	switch {
	case !scenario.Exists(pkg):
		findings.Add(ruleTestingNoTests.At(diag.InFile(pkg.Abs(scenario.FileName)), "there are no tests: the file does not exist").
			WithHint(`create it as {"schema_version": 1, "tests": %s}; --update then records the results`, example))
	case !findings.HasErrors() && len(file.Tests) == 0:
		findings.Add(ruleTestingNoTests.At(cmp.Or(file.Root.Get("tests"), file.Root).Place, "there are no tests").
			WithHint(`write "tests": %s; --update then records the results`, example))
	}
	return file
}

// Select gives the tests whose name holds the pattern, or matches it as a regular expression.
func Select(tests []*scenario.Test, pattern string) []*scenario.Test {
	expression, err := regexp.Compile(pattern)
	return slices.DeleteFunc(slices.Clone(tests), func(test *scenario.Test) bool {
		return !strings.Contains(test.Name, pattern) && (err != nil || !expression.MatchString(test.Name))
	})
}

// ScenarioOf gives the scenario that a test runs under. The one that was asked for, if
// any, takes the place of the file's default. A test is never without one, so it never reaches the network.
func ScenarioOf(test *scenario.Test, asked *scenario.Scenario) *scenario.Scenario {
	if test.Value.Get("scenario") != nil {
		asked = nil
	}
	return cmp.Or(asked, test.Scenario, &scenario.Scenario{})
}

// Run runs one test on fresh instances and fresh data. Its error is the environment's fault.
func Run(ctx context.Context, programs *sandbox.Programs, settings sandbox.Settings, test *scenario.Test) (*Result, error) {
	result, started, show := &Result{Test: test}, time.Now(), settings.Log
	for _, fault := range test.Faults {
		result.Failures = append(result.Failures, Failure{Place: fault.Place, Message: fault.Message + "; " + fault.Hint, unrecordable: true})
	}
	if !result.OK() {
		return result, nil
	}
	settings.Scenario, settings.FreshData = ScenarioOf(test, settings.Scenario), true
	settings.Log = func(line sandbox.Line) {
		if len(result.Log) < maxKeptLines {
			result.Log = append(result.Log, line)
		}
		show(line)
	}
	host, err := programs.Start(settings)
	if err != nil {
		return nil, err
	}
	defer host.Close()
	for i, step := range test.Steps {
		label := ""
		if step.Value != test.Value {
			label = fmt.Sprintf("step %d (%s)", i+1, cmp.Or(step.Name, step.Call()))
		}
		output, failed := call(ctx, host, step, step.Session.Or(test.Session))
		result.checkCall(label, step, output, failed)
		result.checkData(label, step.ExpectedData, host.Data())
	}
	result.checkData("", test.ExpectedData, host.Data())
	result.Elapsed = time.Since(started)
	return result, ctx.Err()
}

func call(ctx context.Context, host *sandbox.Host, step *scenario.Step, session sandbox.Session) (output json.RawMessage, failed bool) {
	var payload json.RawMessage
	if step.Payload != nil {
		payload = json.RawMessage(jsontree.Compact(step.Payload))
	}
	if step.Tool != "" {
		result := host.CallTool(ctx, step.Tool, payload, session)
		return result.JSON, result.IsError
	}
	response := host.CallRoute(ctx, sandbox.Request{Method: step.Method, Target: step.Path, Body: payload}, session)
	return sandbox.RouteJSON(response), response.Status >= http.StatusBadRequest
}

var (
	ruleTestingNoTests = diag.Define(diag.Rule{
		ID: "testing/no-tests", Basis: diag.Advice, Validate: diag.Error, Check: diag.Error, Command: "test",
		Summary:     "There is no test to run",
		Explanation: "`neuralis test` fails rather than pass having run nothing. List the tests under \"tests\" in testing.json, at the package's root.",
		Failing:     example.File("testing.json", `{"schema_version": 1, "tests": []}`),
		Passing:     example.TestingFile("", `"route": "GET ping"`),
	})
)
