package testrun

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"neuralis/internal/build/abi"
	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/sandbox/scenario"
)

// A Failure is one expectation that was not met.
type Failure struct {
	Step    string // "" in a test that is one call
	Place   diag.Place
	Message string // may span lines
	// Difference is the zero value if there was nothing to compare.
	scenario.Difference
	// CallError is the whole result of a call that failed, on the first of its failures: it tends to explain them all.
	CallError string
	// Reproduction is set for a bug that fuzzing found.
	Reproduction *Reproduction

	unrecordable bool
	isThrow      bool // its message shows the difference already
}

// A Recording is the first result that was recorded for a call.
type Recording struct {
	Step  string          `json:"step,omitempty"`
	Place diag.Place      `json:"-"`
	Value *document.Value `json:"expected"`
}

func (r *Result) addFaults(faults diag.List) {
	for _, fault := range faults {
		if fault.Severity == diag.Error {
			r.Failures = append(r.Failures, Failure{Place: fault.Place, Message: strings.TrimSuffix(fault.Message+"; "+fault.Hint, "; "), unrecordable: true})
		}
	}
}

func (a *attempt) addDifference(label, message string, d scenario.Difference) {
	a.Failures = append(a.Failures, Failure{
		Step: label, Place: d.Expected.Place, Message: message, Difference: d, unrecordable: !scenario.KeepsMatchers(d.Expected, d.Actual),
	})
}

func (a *attempt) checkCall(label string, step *scenario.Step, called outcome) {
	first := len(a.Failures)
	fail := func(message string, unrecordable bool) {
		a.Failures = append(a.Failures, Failure{Step: label, Place: step.Value.Place, Message: message, unrecordable: unrecordable})
	}
	actual, key := document.ParseValue("", called.output), step.VerdictKey()
	verdict := step.Expected.Get(key)
	a.host.Secrets().Learn(string(called.output))
	switch {
	case actual == nil:
		fail("the result cannot be read as JSON", true)
		return
	case called.crash != nil && (verdict == nil || !document.Equal(verdict, actual.Get(key))):
		fail(fmt.Sprintf(`the handler crashed; if it should, write "%s": %s in "expected"`, key, actual.Get(key).Text)+a.detail, true)
	case called.failed && len(step.Expected.Members()) == 0:
		fail(`the call failed, and has no "expected" that says it should; --update records one`, false)
	case step.Expected != nil:
		if step.Tool != "" && verdict != nil && actual.Get(key) == nil {
			document.SetMember(actual, key, document.NewBool(false))
		}
		for _, difference := range scenario.Compare("", step.Expected, actual) {
			a.addDifference(label, difference.Describe(), difference)
		}
		if called.refused && verdict == nil && len(a.Failures) == first {
			fail(fmt.Sprintf(`the call was refused before it reached the handler; if it should be, write "%s": %s in "expected"`, key, actual.Get(key).Text), false)
		}
	}
	newlyFailed := called.failed && len(a.Failures) > first
	if newlyFailed {
		a.Failures[first].CallError = strings.TrimSpace(string(called.output))
	}
	if a.run.Record {
		a.recordCall(label, step, actual, newlyFailed)
	}
}

func (a *attempt) recordCall(label string, step *scenario.Step, actual *document.Value, newlyFailed bool) {
	expected, verdictKey := step.Expected, step.VerdictKey()
	switch {
	case expected == nil:
		a.changes = append(a.changes, change{Change: scenario.Change{Old: step.Value, New: actual}, step: label, isFirst: true, isNew: true})
	case len(expected.Children) == 0:
		a.changes = append(a.changes, change{Change: scenario.Change{Old: expected, New: actual}, step: label, isFirst: true})
	case newlyFailed && expected.Get(verdictKey) == nil:
		// Recorded without its verdict, an error would read like an ordinary answer.
		withVerdict := &document.Value{Kind: document.Object, Children: slices.Concat([]*document.Value{actual.Get(verdictKey)}, expected.Children)}
		a.record(scenario.Change{Old: expected, New: scenario.Narrow(withVerdict, actual)})
	default:
		a.record(scenario.Changes(expected, actual)...)
	}
}

// checkEffects holds the data, and the requests from an index of sent on, to their expectations.
func (a *attempt) checkEffects(label string, effects scenario.Effects, firstSent int) {
	a.checkData(label, effects.ExpectedData)
	a.checkSent(label, effects.ExpectedRequests, firstSent, false)
	a.checkSent(label, effects.ExpectedRoutes, firstSent, true)
}

func (a *attempt) checkSent(label string, expected *document.Value, first int, routes bool) {
	if expected == nil {
		return
	}
	actual, err := a.sentSince(first, routes, expected)
	if err != nil {
		a.Failures = append(a.Failures, Failure{Step: label, Place: expected.Place, Message: err.Error(), unrecordable: true})
		return
	}
	path, noun := "requests", "HTTP request"
	if routes {
		path, noun = "routes", "route call"
	}
	for _, difference := range scenario.Compare(path, expected, actual) {
		message := difference.Describe()
		if difference.Expected == expected {
			message = fmt.Sprintf("the package made %s, not %d", diag.Count(len(actual.Items()), noun), len(expected.Items()))
		}
		a.addDifference(label, message, difference)
	}
	if a.run.Record {
		a.record(scenario.Changes(expected, actual)...)
	}
}

// checkData holds files to their text. null stands for a file that does not exist.
func (a *attempt) checkData(label string, files *document.Value) {
	for _, expected := range files.Members() {
		file := "the file " + diag.Quote(expected.Key)
		content, err := a.host.Data().Read(expected.Key)
		a.host.Secrets().LearnFile(expected.Key, content)
		difference := scenario.Difference{Path: expected.Key, Expected: expected, Actual: document.NewString(strings.ToValidUTF8(content, "\uFFFD"))}
		switch missing := errors.Is(err, abi.NotFound); {
		case missing && scenario.IsMatcher(expected):
			difference.Actual = nil
			a.addDifference(label, file+" does not exist", difference)
			continue
		case missing && expected.Is(document.Null), err == nil && scenario.Matches(expected, difference.Actual):
			continue
		case missing:
			difference.Actual = &document.Value{Kind: document.Null}
			a.addDifference(label, file+" does not exist", difference)
		case err != nil:
			a.Failures = append(a.Failures, Failure{Step: label, Place: expected.Place, Message: file + " cannot be read: " + err.Error(), unrecordable: true})
			continue
		case expected.Is(document.Null):
			a.addDifference(label, file+" exists", difference)
		default:
			a.addDifference(label, file+" "+difference.Predicate(), difference)
		}
		if a.run.Record {
			a.record(scenario.Change{Old: expected, New: difference.Actual})
		}
	}
}
