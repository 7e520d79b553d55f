package dev

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"time"

	"neuralis/internal/diag"
	"neuralis/internal/sandbox"
)

// These bound what a call that logs or reads in a loop sends to the page.
const (
	maxEntries    = 200
	maxEntryChars = 4000
)

// A workbenchCall is one call of a tool or a route. Its JSON is Call in page/api.ts.
type workbenchCall struct {
	Scenario string           `json:"scenario"` // "" for the server's own instance and data
	Session  workbenchSession `json:"session"`
	Tool     string           `json:"tool"`
	Route    string           `json:"route"`   // "METHOD PATH", if Tool is ""
	Payload  string           `json:"payload"` // the arguments or the body as typed, or ""
}

// A callOutcome is all that came of a call. Its JSON is Outcome in page/api.ts.
type callOutcome struct {
	Result       json.RawMessage `json:"result"`
	Failed       bool            `json:"failed"`
	Milliseconds float64         `json:"milliseconds"`
	World        string          `json:"world"`
	// HoldsSecret means that the input or the result has a credential, so the page must not store them.
	HoldsSecret bool `json:"holdsSecret"`

	Faults   []fault            `json:"faults"`
	Excerpts map[string]excerpt `json:"excerpts"`

	Logs             []logLine  `json:"logs"`
	LogsLeftOut      int        `json:"logsLeftOut"`
	HostCalls        []hostCall `json:"hostCalls"`
	HostCallsLeftOut int        `json:"hostCallsLeftOut"`
}

// A fault is what the sandbox's gate says of one of a tool's arguments.
type fault struct {
	Pointer string `json:"pointer"`
	Message string `json:"message"`
}

type hostCall struct {
	sandbox.HostCall
	MockPlace string `json:"mock,omitempty"`
}

type logLine struct {
	Package    string `json:"package"`
	Level      string `json:"level"`
	Text       string `json:"text"`
	FromHost   bool   `json:"fromHost"`
	IsLostWork bool   `json:"-"`
	Detail     string `json:"-"`
}

// Call makes a call under its scenario. A call that fails is an outcome, not an error.
func (b *workbench) Call(ctx context.Context, parent *sandbox.Host, call workbenchCall) (*callOutcome, error) {
	if (call.Tool == "") == (call.Route == "") {
		return nil, errors.New(`name either a "tool" or a "route"`)
	}
	instance, err := b.instanceOf(ctx, parent, call.Scenario)
	if err != nil {
		return nil, err
	}
	outcome, started := &callOutcome{World: instance.id}, time.Now()
	var called sandbox.ToolResult
	instance.host.Observe(outcome.log, outcome.trace, func() { called = call.run(ctx, instance.host) })
	outcome.Milliseconds = float64(time.Since(started)) / float64(time.Millisecond)
	outcome.Result, outcome.Failed = called.JSON, called.IsError

	secrets := instance.host.Secrets()
	outcome.HoldsSecret = len(secrets.Find(call.Route+"\n"+call.Payload+"\n"+string(outcome.Result))) > 0
	for _, mismatch := range called.Mismatches[:min(len(called.Mismatches), maxEntries)] {
		outcome.Faults = append(outcome.Faults, fault{mismatch.Pointer, secrets.Mask(mismatch.Message)})
	}
	outcome.Excerpts = excerptsOf(parent.Programs(), secrets, outcome.Logs)
	return outcome, nil
}

// run returns the result as a test sees it. A route's response comes in the form of a tool's result.
func (c workbenchCall) run(ctx context.Context, host *sandbox.Host) sandbox.ToolResult {
	payload, session := json.RawMessage(strings.TrimSpace(c.Payload)), sandbox.Session(c.Session)
	if c.Tool != "" {
		return host.CallTool(ctx, c.Tool, payload, session)
	}
	method, target, _ := strings.Cut(c.Route, " ")
	response := host.CallRoute(ctx, sandbox.Request{Method: method, Target: target, Body: payload}, session)
	return sandbox.ToolResult{JSON: sandbox.RouteJSON(response), IsError: response.Status >= http.StatusBadRequest, Crash: response.Crash}
}

func (o *callOutcome) log(line sandbox.Line) {
	// The last line is kept, since a stack comes last.
	if len(o.Logs) == maxEntries {
		o.Logs, o.LogsLeftOut = o.Logs[:maxEntries-1], o.LogsLeftOut+1
	}
	line.Text = shortenAroundFrames(line.Text)
	o.Logs = append(o.Logs, logLine(line))
}

func (o *callOutcome) trace(call sandbox.HostCall) {
	if len(o.HostCalls) == maxEntries {
		o.HostCallsLeftOut++
		return
	}
	call.Body, call.Answer = diag.Shorten(call.Body, maxEntryChars), diag.Shorten(call.Answer, maxEntryChars)
	shown := hostCall{HostCall: call}
	if call.Mock != nil {
		shown.MockPlace = call.Mock.Where()
	}
	o.HostCalls = append(o.HostCalls, shown)
}
