package sandbox

import (
	"context"
	"encoding/json"

	"neuralis/internal/build/abi"
	"neuralis/internal/sandbox/scenario"
)

// runnerID is the package that a test file's module names in call_route to reach whoever runs it. A host function of
// its own would change the module's interface, and the engine would have to be compiled to machine code once more.
const runnerID = "neuralis:test"

// A TestCall is one call into the module of a test file.
type TestCall struct {
	Input   any
	Session Session
	// Answer serves what the module asks of its runner. It may call the host's tools and routes.
	Answer func(ctx context.Context, question json.RawMessage) json.RawMessage
	// OnRejection, if set, takes each promise that was rejected with no handler, in place of the log. The stack is the module's own.
	OnRejection func(message, stack string)
}

// takesRejection passes the line to OnRejection if it reports a rejection.
func (c *TestCall) takesRejection(line Line) bool {
	message, stack, ok := line.Rejection()
	if c == nil || c.OnRejection == nil || !ok {
		return false
	}
	c.OnRejection(message, stack)
	return true
}

// CallTestFile calls a fresh instance of a test file's module, which has the main package's data, trust, mocks and clock.
// No other call may use the host meanwhile. The time limit covers the whole call.
func (h *Host) CallTestFile(ctx context.Context, file *Programs, call TestCall) ([]byte, error) {
	tester := &guest{host: h, program: file.list[0], trust: h.main().trust, data: h.main().data, given: h.main().given, test: &call}
	defer tester.stop()
	ctx, cancel := context.WithTimeout(ctx, h.settings.Timeout)
	defer cancel()
	defer h.outbox.hold()()
	return tester.run(ctx, entry{"the test", abi.HandleTool, call.Input, call.Session.Or(h.session)})
}

// AddMock puts a mock before all others, on this host only. It is for TestCall.Answer, on a host that has a scenario.
func (h *Host) AddMock(mock *scenario.Mock) {
	own := *h.settings.Scenario
	own.Mocks = append([]*scenario.Mock{mock}, own.Mocks...)
	h.settings.Scenario = &own
}

// Session is who calls, where a call does not say.
func (h *Host) Session() Session { return h.session }
