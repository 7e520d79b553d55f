package suite

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"neuralis/internal/build/abi"
	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/document/jsontree"
	"neuralis/internal/sandbox/datadir"
	"neuralis/internal/sandbox/expect"
	"neuralis/internal/sandbox/scenario"
)

// A Failure is one expectation that was not met.
type Failure struct {
	Step    string // "" in a test that is one call
	Place   diag.Place
	Message string
	// Difference is the zero value if there was nothing to compare.
	expect.Difference
	// CallError is the whole result of a call that failed, on the first of its failures: it tends to explain them all.
	CallError string

	unrecordable bool
}

func (r *Result) checkCall(label string, step *scenario.Step, output []byte, failed bool) {
	first := len(r.Failures)
	switch actual := jsontree.Parse("", output); {
	case actual == nil:
		r.Failures = append(r.Failures, Failure{Step: label, Place: step.Value.Place, Message: "the result cannot be read as JSON", unrecordable: true})
	case step.Expected == nil:
		if failed {
			r.Failures = append(r.Failures, Failure{Step: label, Place: step.Value.Place, Message: `the call failed, and has no "expected" that says it should`})
		}
		r.edits = append(r.edits, step.Value.Append("expected", jsontree.Compact(actual)))
	default:
		r.compare(label, step, actual, failed)
	}
	if failed && len(r.Failures) > first {
		r.Failures[first].CallError = strings.TrimSpace(string(output))
	}
}

func (r *Result) compare(label string, step *scenario.Step, actual *document.Value, failed bool) {
	expected, verdictKey := step.Expected, "status"
	if step.Tool != "" {
		verdictKey = "isError"
		if expected.Get(verdictKey) != nil && actual.Get(verdictKey) == nil {
			actual.Children = append(actual.Children, &document.Value{Key: verdictKey, Kind: document.Bool, Text: "false"})
		}
	}
	differences := expect.Compare(expected, actual)
	for _, difference := range differences {
		r.Failures = append(r.Failures, Failure{Step: label, Place: difference.Expected.Place, Message: describe(difference), Difference: difference})
	}
	switch {
	case len(expected.Children) == 0:
		r.edits = append(r.edits, expected.Replace(jsontree.Compact(actual)))
	case len(differences) > 0 && failed && expected.Get(verdictKey) == nil:
		// Recorded without its verdict, an error would read like an ordinary answer.
		withVerdict := &document.Value{Kind: document.Object, Children: slices.Concat([]*document.Value{actual.Get(verdictKey)}, expected.Children)}
		r.edits = append(r.edits, expected.Replace(jsontree.Compact(expect.Narrow(withVerdict, actual))))
	default:
		r.edits = append(r.edits, expect.Edits(expected, actual)...)
	}
}

func describe(d expect.Difference) string {
	switch {
	case d.Actual == nil:
		return d.Path + " is missing"
	case d.Actual.Kind != d.Expected.Kind:
		return fmt.Sprintf("%s is %s, not %s", d.Path, d.Actual.Kind, d.Expected.Kind)
	case d.Actual.Kind == document.Array:
		return fmt.Sprintf("%s has %s, not %d", d.Path, diag.Count(len(d.Actual.Items()), "item"), len(d.Expected.Items()))
	default:
		return d.Path + " differs"
	}
}

// checkData holds files to their text. null stands for a file that does not exist.
func (r *Result) checkData(label string, files *document.Value, data datadir.Dir) {
	for _, expected := range files.Members() {
		failure := Failure{Step: label, Place: expected.Place, Message: "the file " + diag.Quote(expected.Key)}
		content, err := data.Read(expected.Key)
		actual := jsontree.String(strings.ToValidUTF8(content, "\uFFFD"))
		switch {
		case errors.Is(err, abi.NotFound):
			failure.Message, actual = failure.Message+" does not exist", &document.Value{Kind: document.Null}
		case err != nil:
			failure.Message, failure.unrecordable = failure.Message+" cannot be read: "+err.Error(), true
			r.Failures = append(r.Failures, failure)
			continue
		case expected.Is(document.Null):
			failure.Message += " exists"
		default:
			failure.Message += " differs"
		}
		if !expect.Matches(expected, actual) {
			failure.Difference = expect.Difference{Path: expected.Key, Expected: expected, Actual: actual}
			r.Failures, r.edits = append(r.Failures, failure), append(r.edits, expected.Replace(jsontree.Compact(actual)))
		}
	}
}
