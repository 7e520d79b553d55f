package dev

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"neuralis/internal/document"
	"neuralis/internal/sandbox"
	"neuralis/internal/sandbox/scenario"
)

const (
	// maxExpectedText keeps an image's data, or a whole document, out of testing.json.
	maxExpectedText = 2000
	// clockShift changes every part of a date and a time, and the day of the week.
	clockShift = 400*24*time.Hour + time.Hour + time.Minute + time.Second
)

// A recorder makes calls as a test would, each series on a fresh instance with fresh data.
type recorder struct {
	programs *sandbox.Programs
	settings sandbox.Settings
}

// A recording is a series of calls, and what came of the last.
type recording struct {
	calls []workbenchCall
	// checks has the keys that a test gives to its expectations: "expected" and, if any were sent, its requests.
	checks          *document.Value
	failed, crashed bool
	// unanswered is a request of the last call that needed a mock, or "".
	unanswered string
	// unusable are the indexes of the earlier calls that would fail a test.
	unusable []int
}

// reproduces also compares the keys at the top, since an expectation matches a result that has more.
func (r *recording) reproduces(actual *document.Value) bool {
	expected := r.checks.Get("expected")
	return len(r.unusable) == 0 && scenario.Matches(expected, actual) && slices.Equal(expected.Keys(), actual.Keys())
}

// withNeededSteps records a call after those earlier ones that it needs to give the actual result. It returns nil if none do.
func (r recorder) withNeededSteps(ctx context.Context, earlier []workbenchCall, call workbenchCall, actual *document.Value) *recording {
	calls := append(slices.Clone(earlier), call)
	best, err := r.record(ctx, calls)
	if err == nil && len(best.unusable) > 0 {
		for _, i := range slices.Backward(best.unusable) {
			calls = slices.Delete(calls, i, i+1)
		}
		best, err = r.record(ctx, calls)
	}
	if err != nil || !best.reproduces(actual) {
		return nil
	}
	// Runs of calls are dropped before single ones, and later calls before those that they may depend on.
	for size := len(best.calls) / 2; size > 0; size /= 2 {
		for end := len(best.calls) - 1; end > 0; end -= size {
			fewer := slices.Concat(best.calls[:max(end-size, 0)], best.calls[end:])
			if tried, err := r.record(ctx, fewer); err == nil && tried.reproduces(actual) {
				best = tried
			}
		}
	}
	return best
}

// record makes the calls twice, on different days, and keeps what the last one did both times.
func (r recorder) record(ctx context.Context, calls []workbenchCall) (*recording, error) {
	first, err := r.replay(ctx, calls)
	if err != nil {
		return nil, err
	}
	if later := *r.settings.Scenario; later.Now.IsZero() {
		later.Now = time.Now().Add(clockShift)
		r.settings.Scenario = &later
	}
	second, err := r.replay(ctx, calls)
	if err != nil {
		return nil, err
	}
	first.checks = scenario.WithoutSecrets(common(first.checks, second.checks), r.settings.Secrets)
	// A test can only list its requests, so it says nothing of those whose number varies.
	first.checks.Children = slices.DeleteFunc(first.checks.Children, func(check *document.Value) bool {
		return check.Key != "expected" && !check.Is(document.Array)
	})
	return first, nil
}

func (r recorder) replay(ctx context.Context, calls []workbenchCall) (*recording, error) {
	var sent []sandbox.HostCall
	r.settings.Watch = func(call sandbox.HostCall) {
		if call.Function == sandbox.FunctionHTTP || call.Function == sandbox.FunctionRoute {
			sent = append(sent, call)
		}
	}
	host, err := r.programs.Start(r.settings)
	if err != nil {
		return nil, err
	}
	defer host.Close()
	made, last := &recording{calls: calls, checks: document.NewObject()}, len(calls)-1
	for i, call := range calls[:last] {
		if call.run(ctx, host).IsError || firstUnanswered(sent) != "" {
			made.unusable = append(made.unusable, i)
		}
		sent = nil
	}
	called := calls[last].run(ctx, host)
	made.failed, made.crashed, made.unanswered = called.IsError, called.Crash != nil, firstUnanswered(sent)
	result := document.ParseValue("", called.JSON)
	if result == nil {
		return nil, fmt.Errorf("the result is too large or too deep for %s", scenario.FileName)
	}
	if made.crashed { // only the author may say that a crash is expected
		result.Children = result.MembersExcept("isError", "status")
	}
	document.SetMember(made.checks, "expected", result)
	for _, call := range sent {
		if call.Package == host.Package().ID {
			r.addRequest(made.checks, call.Request())
		}
	}
	return made, ctx.Err()
}

func firstUnanswered(sent []sandbox.HostCall) string {
	for _, call := range sent {
		if call.Unanswered {
			return strings.TrimSpace(call.Callee + " " + call.Method + " " + call.Target)
		}
	}
	return ""
}

// addRequest keeps only the headers that carry a credential. Most others are a library's, and change with its version.
func (r recorder) addRequest(checks *document.Value, request scenario.Request) {
	request.Headers = maps.Clone(request.Headers)
	maps.DeleteFunc(request.Headers, func(_, value string) bool { return len(r.settings.Secrets.Find(value)) == 0 })
	key, view := "expected_requests", request.View(nil)
	if request.IsRoute {
		key = "expected_routes"
	}
	if len(request.Headers) == 0 {
		view.Children = view.MembersExcept("headers")
	}
	list := document.EnsureMember(checks, key, document.Array)
	list.Children = append(list.Children, view)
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
