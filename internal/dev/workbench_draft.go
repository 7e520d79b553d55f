package dev

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/live"
	"neuralis/internal/sandbox"
	"neuralis/internal/sandbox/scenario"
	"neuralis/internal/secret"
)

const dummyKey = "dummy-secret"

// A seenCall is a call that the author has made and wants as a test.
type seenCall struct {
	Call   workbenchCall   `json:"call"`
	Result json.RawMessage `json:"result"`
	// Earlier are the calls, oldest first, that may have made the state on which the result depends.
	Earlier []workbenchCall `json:"earlier"`
}

// A testDraft is a test that has not been saved, with what the author should know of it.
type testDraft struct {
	Name  string   `json:"name"`
	Test  string   `json:"test"`
	Notes []string `json:"notes"`
}

// Draft writes a test of a call. A test starts from fresh data, so the expectation is recorded anew, on such data.
func (b *workbench) Draft(ctx context.Context, parent *sandbox.Host, seen seenCall) (*testDraft, error) {
	if err := live.CheckCurrent(ctx, parent); err != nil {
		return nil, err
	}
	testing, err := readTesting(ctx, parent.Package().Dir, nil)
	if err != nil {
		return nil, err
	}
	name := cmp.Or(seen.Call.Scenario, b.runner.Scenario)
	chosen, err := testing.scenario(name)
	if err != nil {
		return nil, err
	}
	settings := b.testSettings(testing, chosen)
	actual := document.ParseValue("", seen.Result)
	settings.Secrets = parent.Secrets()
	seen = seen.withDummyKeys(settings.Secrets, testing)
	tape := recorder{parent.Programs(), settings}
	made, err := tape.record(ctx, []workbenchCall{seen.Call})
	if err != nil {
		return nil, err
	}
	if !made.reproduces(actual) && len(seen.Earlier) > 0 {
		made = cmp.Or(tape.withNeededSteps(ctx, seen.Earlier, seen.Call, actual), made)
	}
	draft := &testDraft{Name: testing.freeName(made.describe(name))}
	if steps := len(made.calls) - 1; steps > 0 {
		draft.note("The result depends on what came before, so the test repeats %s.", diag.Count(steps, "earlier call"))
	}
	switch {
	case made.unanswered != "":
		draft.note("A test reaches no network, and no mock answers %s. Add one to the scenario, and make the call again.", settings.Secrets.Mask(made.unanswered))
	case made.crashed:
		draft.note(`The handler crashes. If it should, add "isError": true, or "status": 500 for a route, to "expected".`)
	case !made.reproduces(actual):
		draft.note("A test starts from its scenario's data and reaches no network. There the call gives another result than you saw, and the test expects that one.")
	}
	if strings.Contains(document.Compact(made.checks), document.Compact(anyValue())) {
		draft.note(`"$any" stands for a value that changes from run to run, or is very long.`)
	}
	if b.runner.Settings.Trust != 0 || len(b.runner.With) > 0 {
		draft.note("Give `neuralis test` the same --trust and --with as this server.")
	}
	test, err := writeTest(name, settings.Caller(), made)
	if err != nil {
		return nil, err
	}
	if draft.Test = document.Indent(test); strings.Contains(draft.Test, dummyKey) || strings.Contains(draft.Test, `"$matches"`) {
		draft.note("Keys and passwords stay out of the test: each is a dummy in the input, and a matcher in the expectation.")
	}
	return draft, nil
}

// withDummyKeys replaces the credentials in the calls' input, but for those that testing.json has already.
func (s seenCall) withDummyKeys(secrets *secret.Masker, testing testingFile) seenCall {
	replace := func(text string) string {
		secrets.LearnSent(text)
		return secrets.Replace(text, func(match secret.Match) string {
			if value := text[match.Start:match.End]; testing.holds(value) {
				return value
			}
			return fmt.Sprint(dummyKey, "-", match.Number)
		})
	}
	calls := slices.Concat(s.Earlier, []workbenchCall{s.Call})
	for i, call := range calls {
		calls[i].Route, calls[i].Payload = replace(call.Route), replace(call.Payload)
	}
	return seenCall{Call: calls[len(s.Earlier)], Result: s.Result, Earlier: calls[:len(s.Earlier)]}
}

// describe names a test by what it expects, which may differ from what the author saw.
func (r *recording) describe(scenarioName string) string {
	call, status := r.calls[len(r.calls)-1], r.checks.Get("expected", "status")
	route, _, _ := strings.Cut(call.Route, "?")
	name := cmp.Or(call.Tool, route)
	switch {
	case r.crashed:
		name += " crashes"
	case call.Tool == "" && status.Is(document.Number):
		name += " answers " + status.Text
	case call.Tool == "":
		name += " answers"
	case r.failed:
		name += " fails"
	default:
		name += " succeeds"
	}
	if scenarioName != "" {
		name += " (" + scenarioName + ")"
	}
	return name
}

// freeName adds a number to a name that a test has already.
func (t testingFile) freeName(name string) string {
	free := name
	for n := 2; t.hasTest(free); n++ {
		free = fmt.Sprintf("%s #%d", name, n)
	}
	return free
}

func (d *testDraft) note(format string, args ...any) {
	d.Notes = append(d.Notes, fmt.Sprintf(format, args...))
}

func writeTest(scenarioName string, usual sandbox.Session, made *recording) (*document.Value, error) {
	test, steps := document.NewObject(), document.NewArray()
	if scenarioName != "" {
		document.SetMember(test, "scenario", document.NewString(scenarioName))
	}
	for _, call := range made.calls {
		step, err := writeStep(call, usual)
		if err != nil {
			return nil, err
		}
		steps.Children = append(steps.Children, step)
	}
	last := steps.Children[len(made.calls)-1]
	last.Children = append(last.Children, made.checks.Children...)
	if len(made.calls) == 1 {
		test.Children = append(test.Children, last.Children...)
	} else {
		document.SetMember(test, "steps", steps)
	}
	return test, nil
}

func writeStep(call workbenchCall, usual sandbox.Session) (*document.Value, error) {
	step := document.NewObject()
	session, _ := json.Marshal(call.Session.without(usual)) // strings always encode
	if value := document.ParseValue("", session); len(value.Members()) > 0 {
		document.SetMember(step, "session", value)
	}
	calleeKey, payloadKey := "tool", "input"
	if call.Tool == "" {
		calleeKey, payloadKey = "route", "body"
	}
	document.SetMember(step, calleeKey, document.NewString(cmp.Or(call.Tool, call.Route)))
	if strings.TrimSpace(call.Payload) != "" {
		payload := document.ParseValue("", []byte(call.Payload))
		if payload == nil {
			return nil, fmt.Errorf("the %s is not JSON that %s can hold", payloadKey, scenario.FileName)
		}
		document.SetMember(step, payloadKey, payload)
	}
	return step, nil
}

// without unsets what the scenario says already.
func (s workbenchSession) without(usual sandbox.Session) workbenchSession {
	unlessUsual := func(id, usualID string) string {
		if id == usualID {
			return ""
		}
		return id
	}
	if slices.Equal(slices.Sorted(slices.Values(s.Features)), slices.Sorted(slices.Values(usual.Features))) {
		s.Features = nil
	}
	return workbenchSession{unlessUsual(s.UserID, usual.UserID), unlessUsual(s.ProjectID, usual.ProjectID), unlessUsual(s.AgentID, usual.AgentID), s.Features}
}
