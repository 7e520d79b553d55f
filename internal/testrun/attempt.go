package testrun

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/sandbox"
	"neuralis/internal/sandbox/scenario"
)

// These bound what a test that logs or sends in a loop leaves in memory and in a report.
const (
	maxKeptLines = 200
	maxKeptBytes = 64 << 20
	// requestWeight is what a request counts for beside its address and its body.
	requestWeight = 1 << 10
	maxProblems   = 10
)

var errTooMuchSent = errors.New("the test sent more than " + diag.Size(maxKeptBytes) + " of requests, which is more than is kept to compare")

// An attempt is one test on its own host.
type attempt struct {
	*Result
	run     *Suite
	host    *sandbox.Host
	started time.Time

	sent      []scenario.Request // by the package under test
	sentBytes int
	changes   []change

	// now says where a failure that arises within a call belongs: its step and its place.
	now      Failure
	problems int
	// detail is the first Line.Detail since the last call began.
	detail string
}

// start opens a host with fresh instances and fresh data. The scenario is the test's own, or nil.
func (r *Suite) start(result *Result, own *scenario.Scenario) (_ *attempt, err error) {
	a := &attempt{Result: result, run: r, started: time.Now(), now: Failure{Place: result.Place}}
	settings := r.Settings
	settings.Scenario, settings.FreshData, settings.SkipWaits = r.ScenarioOf(own), true, true
	settings.Log, settings.Watch, settings.RawErrors = a.log, a.watch, true
	r.usedScenarios[settings.Scenario] = true
	a.host, err = r.Programs.Start(settings)
	return a, err
}

func (a *attempt) end() {
	a.host.Close()
	a.maskFailures()
	a.makeEdits()
	a.Elapsed = time.Since(a.started)
}

func (a *attempt) log(line sandbox.Line) {
	a.detail = cmp.Or(a.detail, line.Detail)
	if problem := problemIn(line, a.host.Package().ID); problem != "" {
		a.addProblem(problem)
	}
	if len(a.Log) < maxKeptLines {
		a.Log = append(a.Log, line)
	}
	if show := a.run.Settings.Log; show != nil {
		show(line)
	}
}

// problemIn returns why a line of the log fails a call of the package whatever its result, or "".
func problemIn(line sandbox.Line, packageID string) string {
	if message, _, ok := line.Rejection(); ok {
		return "nothing handles a promise that was rejected with " + strings.TrimSpace(message) + "; await it, or catch the error"
	}
	if line.Package == packageID && (line.IsLostWork || line.IsMalformedToolResult()) {
		return line.Text
	}
	return ""
}

func (a *attempt) watch(call sandbox.HostCall) {
	if call.Mock != nil {
		a.run.usedMocks[call.Mock] = true
	}
	if call.Unanswered {
		a.addUnanswered(call)
	}
	if call.Package == a.host.Package().ID && (call.Function == sandbox.FunctionHTTP || call.Function == sandbox.FunctionRoute) {
		if a.sentBytes += requestWeight + len(call.Target) + len(call.Body); a.sentBytes <= maxKeptBytes {
			a.sent = append(a.sent, call.Request())
		}
	}
}

// addUnanswered fails the test, which would otherwise take the sandbox's 502 or 404 for the service's own answer.
func (a *attempt) addUnanswered(call sandbox.HostCall) {
	list := "http"
	if call.Function == sandbox.FunctionRoute {
		list = "routes"
	}
	a.addProblem(fmt.Sprintf("no mock answers %s; add one to %q in the test's scenario", describeRequest(call), list))
}

// addProblem fails the test for what happened within a call, whatever its result.
func (a *attempt) addProblem(message string) {
	failure := a.now
	failure.Message, failure.unrecordable = message, true
	if a.problems < maxProblems && !slices.Contains(a.Failures, failure) {
		a.Failures, a.problems = append(a.Failures, failure), a.problems+1
	}
}

// sentSince returns the requests of one kind from an index of sent on, as a list to compare with an expectation, which may be nil.
func (a *attempt) sentSince(first int, routes bool, expected *document.Value) (*document.Value, error) {
	if a.sentBytes > maxKeptBytes {
		return nil, errTooMuchSent
	}
	list, shapes := document.NewArray(), expected.Items()
	for _, request := range a.sent[first:] {
		if request.IsRoute != routes {
			continue
		}
		var shape *document.Value
		if len(shapes) > 0 {
			shape = shapes[min(len(list.Children), len(shapes)-1)]
		}
		list.Children = append(list.Children, request.View(shape))
	}
	return list, nil
}

// An outcome is what came of calling a tool or a route.
type outcome struct {
	output  json.RawMessage
	failed  bool
	refused bool  // the result is the message of a gate
	crash   error // the handler gave no valid result
}

func (a *attempt) callTool(ctx context.Context, name string, input json.RawMessage, session sandbox.Session) outcome {
	a.run.calledTools[name], a.detail = true, ""
	a.noteOrigin(name, input, session)
	result := a.host.CallTool(ctx, name, input, session)
	return outcome{result.JSON, result.IsError, result.Refused, result.Crash}
}

func (a *attempt) callRoute(ctx context.Context, request sandbox.Request, session sandbox.Session) outcome {
	a.run.calledRoutes[a.host.RouteName(request)], a.detail = true, ""
	response := a.host.CallRoute(ctx, request, session)
	return outcome{output: sandbox.RouteJSON(response), failed: response.Status >= http.StatusBadRequest, refused: response.Refused, crash: response.Crash}
}

// ScenarioOf returns the scenario for a test that names its own, or nil. The one in Settings takes the
// place of the file's default. A test is never without one, so it never reaches the network.
func (r *Suite) ScenarioOf(own *scenario.Scenario) *scenario.Scenario {
	return cmp.Or(own, r.Settings.Scenario, r.File.Default, &scenario.Scenario{})
}
