package testrun

import (
	"neuralis/internal/document"
	"neuralis/internal/sandbox/scenario"
)

// maskFailures runs once the test is over, since a later step may show that a value is a key. Every report is made from its outcome.
func (a *attempt) maskFailures() {
	secrets := a.host.Secrets()
	for i := range a.Failures {
		f := &a.Failures[i]
		secrets.LearnCounterpart(f.Actual.Str(), f.Expected.Str())
		f.Expected, f.Actual = scenario.Masked(f.Expected, secrets), scenario.Masked(f.Actual, secrets)
		f.Message, f.Path, f.CallError = secrets.Mask(f.Message), secrets.Mask(f.Path), secrets.Mask(f.CallError)
	}
}

// A change is an expectation to write into testing.json.
type change struct {
	scenario.Change
	// step labels the first recording of a call, which is shown since no failure does.
	step    string
	isFirst bool
	// isNew means that Old is a step that has no "expected" yet.
	isNew bool
}

func (a *attempt) record(changes ...scenario.Change) {
	for _, c := range changes {
		a.changes = append(a.changes, change{Change: c})
	}
}

// makeEdits runs once the test is over, like maskFailures.
func (a *attempt) makeEdits() {
	for _, c := range a.changes {
		value := scenario.WithoutSecrets(c.New, a.host.Secrets())
		if c.isNew {
			a.edits = append(a.edits, c.Old.Append("expected", document.Compact(value)))
		} else {
			a.edits = append(a.edits, c.Old.Replace(document.Compact(value)))
		}
		if c.isFirst {
			a.recordings = append(a.recordings, Recording{c.step, c.Old.Place, value})
		}
	}
}
