package dev

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/sandbox"
	"neuralis/internal/sandbox/scenario"
	"neuralis/internal/secret"
)

const (
	// maxExpectedText keeps an image's data, or a whole document, out of testing.json.
	maxExpectedText = 2000
	// clockShift changes every part of a date and a time, and the day of the week.
	clockShift = 400*24*time.Hour + time.Hour + time.Minute + time.Second
	dummyKey   = "dummy-secret-"
)

// A seenCall is a call that the author has made and wants as a test.
type seenCall struct {
	Call   workbenchCall   `json:"call"`
	Result json.RawMessage `json:"result"`
	// Earlier are the calls, oldest first, that may have made the state on which the result depends.
	Earlier []workbenchCall `json:"earlier"`
}

// A testDraft is a test that has not been saved, with what the author should know of it.
type testDraft struct {
	Test  string   `json:"test"`
	Notes []string `json:"notes"`
}

// Draft writes a test of a call. A test starts from fresh data, so the expectation is recorded anew, on such data.
func (b *workbench) Draft(ctx context.Context, parent *sandbox.Host, seen seenCall) (*testDraft, error) {
	testing, err := readTesting(ctx, parent.Package().Dir, nil, scenario.ReadForTests)
	if err != nil {
		return nil, err
	}
	name := cmp.Or(seen.Call.Scenario, b.runner.Scenario)
	chosen, err := testing.scenario(name)
	if err != nil {
		return nil, err
	}
	settings := b.testSettings(testing, chosen)
	draft, actual := &testDraft{}, document.ParseValue("", seen.Result)
	live, err := b.Host(ctx, parent, seen.Call.Scenario)
	if err != nil {
		return nil, err
	}
	settings.Secrets = live.Secrets()
	seen = seen.withDummyKeys(settings.Secrets, testing)
	calls := []workbenchCall{seen.Call}
	expected, err := record(ctx, parent.Programs(), settings, calls)
	if err != nil {
		return nil, err
	}
	if !reproduces(expected, actual) && len(seen.Earlier) > 0 {
		all := slices.Concat(seen.Earlier, calls)
		if after, err := record(ctx, parent.Programs(), settings, all); err == nil && reproduces(after, actual) {
			calls, expected = all, after
			draft.note("The result depends on what came before, so the test repeats %s.", diag.Count(len(seen.Earlier), "earlier call"))
		}
	}
	if !reproduces(expected, actual) {
		draft.note("A test starts from its scenario's data and reaches no network. There the call gives another result than you saw, and the test expects that one.")
	}
	if strings.Contains(document.Compact(expected), document.Compact(anyValue())) {
		draft.note(`"$any" stands for a value that changes from run to run, or is very long.`)
	}
	if b.runner.Settings.Trust != 0 || len(b.runner.With) > 0 {
		draft.note("Give `neuralis test` the same --trust and --with as this server.")
	}
	test, err := writeTest(name, settings.Caller(), calls, expected)
	if err != nil {
		return nil, err
	}
	if draft.Test = document.Indent(test); strings.Contains(draft.Test, dummyKey) || strings.Contains(draft.Test, `"$matches"`) {
		draft.note("Keys and passwords stay out of the test: the input has a dummy, and the expectation a matcher.")
	}
	return draft, nil
}

// withDummyKeys replaces the credentials in the calls' input, but for those that testing.json has already.
func (s seenCall) withDummyKeys(secrets *secret.Masker, testing testingFile) seenCall {
	written := ""
	if testing.file != nil {
		written = testing.file.Root.Place.Source.Text
	}
	replace := func(text string) string {
		secrets.LearnSent(text)
		return secrets.Replace(text, func(match secret.Match) string {
			if value := text[match.Start:match.End]; strings.Contains(written, value) {
				return value
			}
			return fmt.Sprint(dummyKey, match.Number)
		})
	}
	calls := slices.Concat(s.Earlier, []workbenchCall{s.Call})
	for i, call := range calls {
		calls[i].Route, calls[i].Payload = replace(call.Route), replace(call.Payload)
	}
	return seenCall{Call: calls[len(s.Earlier)], Result: s.Result, Earlier: calls[:len(s.Earlier)]}
}

func (d *testDraft) note(format string, args ...any) {
	d.Notes = append(d.Notes, fmt.Sprintf(format, args...))
}

// reproduces also compares the keys at the top, since an expectation matches a result that has more.
func reproduces(expected, actual *document.Value) bool {
	return scenario.Matches(expected, actual) && slices.Equal(expected.Keys(), actual.Keys())
}

// record makes the calls twice, on different days, and returns what the last one gave both times.
func record(ctx context.Context, programs *sandbox.Programs, settings sandbox.Settings, calls []workbenchCall) (*document.Value, error) {
	first, err := replay(ctx, programs, settings, calls)
	if err != nil {
		return nil, err
	}
	if later := *settings.Scenario; later.Now.IsZero() {
		later.Now = time.Now().Add(clockShift)
		settings.Scenario = &later
	}
	second, err := replay(ctx, programs, settings, calls)
	if err != nil {
		return nil, err
	}
	return scenario.WithoutSecrets(common(first, second), settings.Secrets), nil
}

func replay(ctx context.Context, programs *sandbox.Programs, settings sandbox.Settings, calls []workbenchCall) (*document.Value, error) {
	host, err := programs.Start(settings)
	if err != nil {
		return nil, err
	}
	defer host.Close()
	last := len(calls) - 1
	for _, call := range calls[:last] {
		if _, failed, _ := call.run(ctx, host); failed {
			return nil, errors.New("an earlier call fails on fresh data")
		}
	}
	output, _, crashed := calls[last].run(ctx, host)
	if result := document.ParseValue("", output); result != nil {
		if crashed { // only the author may say that a crash is expected
			result.Children = result.MembersExcept("isError", "status")
		}
		return result, ctx.Err()
	}
	return nil, fmt.Errorf("the result is too large or too deep for %s", scenario.FileName)
}

// common returns an expectation that both values meet.
func common(a, b *document.Value) *document.Value {
	switch {
	case !b.Is(a.Kind), len(a.Items()) != len(b.Items()), a.Text != b.Text, len(a.Text) > maxExpectedText:
		return anyValue()
	case a.Is(document.Array):
		items := document.NewArray()
		for i, item := range a.Items() {
			items.Children = append(items.Children, common(item, b.Items()[i]))
		}
		return items
	case a.Is(document.Object):
		members := document.NewObject()
		for _, member := range a.Members() {
			if other := b.Get(member.Key); other != nil {
				document.SetMember(members, member.Key, common(member, other))
			}
		}
		return members
	}
	return a
}

func anyValue() *document.Value {
	matcher := document.NewObject()
	document.SetMember(matcher, "$any", document.NewBool(true))
	return matcher
}

func writeTest(scenarioName string, usual sandbox.Session, calls []workbenchCall, expected *document.Value) (*document.Value, error) {
	test, steps := document.NewObject(), document.NewArray()
	if scenarioName != "" {
		document.SetMember(test, "scenario", document.NewString(scenarioName))
	}
	for _, call := range calls {
		step, err := writeStep(call, usual)
		if err != nil {
			return nil, err
		}
		steps.Children = append(steps.Children, step)
	}
	last := steps.Children[len(calls)-1]
	document.SetMember(last, "expected", expected)
	if len(calls) == 1 {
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
