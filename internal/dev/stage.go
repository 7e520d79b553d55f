package dev

import (
	"context"

	"neuralis/internal/dev/preview"
	"neuralis/internal/sandbox"
)

// scenarioCaller returns who calls under a scenario, by testing.json as it is now.
func (s *Server) scenarioCaller(ctx context.Context, dir, name string) (sandbox.Session, error) {
	testing, err := readTesting(ctx, dir, nil)
	if err != nil {
		return sandbox.Session{}, err
	}
	settings := s.options.Runner.Settings
	settings.Scenario, err = testing.scenario(name)
	return settings.Caller(), err
}

// callAndDrawCards makes the workbench's call, and hands a tool's result to the preview.
func (s *Server) callAndDrawCards(ctx context.Context, host *sandbox.Host, call workbenchCall) (*callOutcome, error) {
	outcome, err := s.bench.Call(ctx, host, call)
	if err == nil {
		s.preview.Answered(preview.Answer{Scenario: call.Scenario, Tool: call.Tool, Input: call.Payload, Result: outcome.Result})
	}
	return outcome, err
}
