package testrun

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"neuralis/internal/build/abi"
	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/kernel/routes"
	"neuralis/internal/sandbox"
	"neuralis/internal/sandbox/scenario"
)

// A TestFile is a compiled file of tests in TypeScript. guest/pdk/test-runner.ts is what runs within it.
type TestFile struct {
	Name   string // its path within the package
	Place  diag.Place
	Module *sandbox.Programs
	// Locate finds the author's place in a stack.
	Locate func(stack string) (diag.Place, bool)
}

// A DeclaredTest is one test of a TestFile.
type DeclaredTest struct {
	Name     string
	Scenario *string
	Session  sandbox.Session
	Stack    string
	Skip     bool
}

// An order is the input of a test file's module. Without an index, it asks for the list of tests.
type order struct {
	Index   *int        `json:"index,omitempty"`
	Session abi.Session `json:"session"`
}

// List returns a file's tests, or else a failed result that stands for the file. Its error is the environment's fault.
func (r *Suite) List(ctx context.Context, file TestFile) (tests []DeclaredTest, broken *Result, err error) {
	host, err := r.Programs.Start(sandbox.Settings{Scenario: &scenario.Scenario{}, FreshData: true})
	if err != nil {
		return nil, nil, err
	}
	defer host.Close()
	output, err := host.CallTestFile(ctx, file.Module, sandbox.TestCall{Input: order{}})
	if err == nil {
		err = json.Unmarshal(output, &tests)
	}
	message := `the file declares no test; add one with test("NAME", () => { … })`
	if err != nil {
		message = "the file's tests cannot be listed: " + err.Error()
	} else if len(tests) > 0 {
		return tests, nil, nil
	}
	return nil, &Result{Name: file.Name, Place: file.Place, Failures: []Failure{{Place: file.Place, Message: message}}}, ctx.Err()
}

// DeclaredTest runs the test at an index of a file's list. Its error is the environment's fault.
func (r *Suite) DeclaredTest(ctx context.Context, file TestFile, index int, test DeclaredTest) (*Result, error) {
	result := &Result{Name: test.Name, Place: file.placeOf(test.Stack, file.Place), Skipped: test.Skip}
	if test.Skip {
		return result, nil
	}
	var own *scenario.Scenario
	if name := test.Scenario; name != nil {
		if own = r.File.Scenario(*name); own == nil {
			result.Failures = []Failure{{Place: result.Place, Message: fmt.Sprintf("no scenario is named %s; %s", diag.Quote(*name), r.File.ScenarioHint(*name))}}
			return result, nil
		}
	}
	a, err := r.start(result, own)
	if err != nil {
		return nil, err
	}
	defer a.end()
	session := test.Session.Or(a.host.Session())
	output, err := a.host.CallTestFile(ctx, file.Module, sandbox.TestCall{
		Input:   order{&index, abi.Session{UserID: session.UserID, ProjectID: session.ProjectID, AgentID: session.AgentID}},
		Session: session,
		Answer: func(ctx context.Context, text json.RawMessage) json.RawMessage {
			return a.reply(ctx, file, text, session)
		},
		// An assertion in a promise that nobody awaits must not pass in silence.
		OnRejection: func(message, stack string) {
			result.Failures = append(result.Failures, Failure{
				Place: file.placeOf(stack, result.Place), Message: "in a promise that was not awaited: " + strings.TrimSpace(message), isThrow: true,
			})
		},
	})
	var thrown []struct{ Message, Stack, Causes, Expected, Actual string }
	if err == nil {
		err = json.Unmarshal(output, &thrown)
	}
	if err != nil {
		result.Failures = append(result.Failures, Failure{Place: result.Place, Message: err.Error() + a.detail})
	}
	for _, failure := range thrown {
		result.Failures = append(result.Failures, Failure{
			Place: file.placeOf(failure.Stack, result.Place), Message: strings.TrimSpace(failure.Message) + file.Module.MapStack(failure.Causes), isThrow: true,
			Difference: scenario.Difference{Expected: document.ParseValue("", []byte(failure.Expected)), Actual: document.ParseValue("", []byte(failure.Actual))},
		})
	}
	return result, ctx.Err()
}

func (f TestFile) placeOf(stack string, fallback diag.Place) diag.Place {
	if place, ok := f.Locate(stack); ok {
		return place
	}
	return fallback
}

// A question is a call of one of neuralis:test's functions.
type question struct {
	Ask          string // the function
	Method, Name string
	Payload      json.RawMessage
	Session      sandbox.Session
	Stack        string
}

func (a *attempt) reply(ctx context.Context, file TestFile, text json.RawMessage, session sandbox.Session) json.RawMessage {
	var asked question
	var called outcome
	var answer struct {
		Value json.RawMessage `json:"value,omitempty"`
		Crash string          `json:"crash,omitempty"`
		Error string          `json:"error,omitempty"`
	}
	err := json.Unmarshal(text, &asked)
	if err == nil {
		called, err = a.answer(ctx, file, asked, asked.Session.Or(session))
	}
	if answer.Value = called.output; called.crash != nil {
		answer.Crash = called.crash.Error() + a.detail
	}
	if err != nil {
		answer.Error = err.Error()
	}
	encoded, _ := abi.Encode(answer) // the value has been read as JSON already
	return encoded
}

func (a *attempt) answer(ctx context.Context, file TestFile, asked question, session sandbox.Session) (called outcome, err error) {
	switch asked.Ask {
	case "callTool":
		// A misspelt tool would pass a test that expects an error.
		if _, err = sandbox.FindTool(a.host.Package(), asked.Name); err == nil {
			called = a.callTool(ctx, asked.Name, asked.Payload, session)
		}
		return called, err
	case "callRoute":
		if !routes.IsMethod(strings.ToUpper(asked.Method)) {
			return called, fmt.Errorf("%s is not a method of a route; use %s", diag.Quote(asked.Method), diag.OneOf(routes.Methods))
		}
		return a.callRoute(ctx, sandbox.Request{Method: asked.Method, Target: asked.Name, Body: asked.Payload}, session), nil
	case "mockHttp", "mockRoute":
		mock, err := scenario.ReadMock(asked.Payload, asked.Ask == "mockRoute")
		if err == nil {
			at, _ := file.placeOf(asked.Stack, a.Place).Range()
			mock.Origin = fmt.Sprintf("%s:%d", file.Name, at.Line)
			a.host.AddMock(mock)
		}
		return called, err
	default:
		sent, err := a.sentSince(0, asked.Ask == "sentRouteCalls", nil)
		return outcome{output: json.RawMessage(document.Compact(sent))}, err
	}
}
