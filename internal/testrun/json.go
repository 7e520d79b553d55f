package testrun

import (
	"neuralis/internal/diag"
	"neuralis/internal/document"
)

type jsonTest struct {
	Name         string          `json:"name"`
	Package      string          `json:"package,omitempty"`
	OK           bool            `json:"ok"`
	Updated      bool            `json:"updated,omitempty"`
	Milliseconds int64           `json:"milliseconds"`
	Failures     []jsonFailure   `json:"failures"`
	Log          []jsonLine      `json:"log"`
	Recorded     []jsonRecording `json:"recorded,omitempty"`
	File         string          `json:"file"`
	Line         int             `json:"line"`
}

type jsonRecording struct {
	Step     string          `json:"step,omitempty"`
	Expected *document.Value `json:"expected"`
}

type jsonFailure struct {
	Message  string          `json:"message"`
	Step     string          `json:"step,omitempty"`
	Path     string          `json:"path,omitempty"`
	Expected *document.Value `json:"expected,omitempty"`
	Actual   *document.Value `json:"actual,omitempty"`
	File     string          `json:"file"`
	Line     int             `json:"line"`
	Column   int             `json:"column"`
}

type jsonLine struct {
	Level string `json:"level"`
	Text  string `json:"text"`
}

type jsonCounts struct {
	ID       string     `json:"id,omitzero"`
	Passed   int        `json:"passed"` // an updated test too
	Failed   int        `json:"failed"`
	Tests    []jsonTest `json:"tests,omitzero"`
	Uncalled *Uncalled  `json:"uncalled,omitzero"`
}

func countsOf(results []*Result) jsonCounts {
	return jsonCounts{Passed: len(results) - countFailed(results), Failed: countFailed(results)}
}

func jsonTests(results []*Result, printer diag.Printer) []jsonTest {
	tests := make([]jsonTest, len(results))
	for i, result := range results {
		start, _ := result.Place.Range()
		test := jsonTest{
			Name: result.Name, Package: result.Package, OK: result.OK(), Updated: result.Updated, Milliseconds: result.Elapsed.Milliseconds(),
			Failures: []jsonFailure{}, Log: []jsonLine{}, File: printer.Relative(result.Place.Path()), Line: start.Line,
		}
		for _, recording := range result.Recordings() {
			test.Recorded = append(test.Recorded, jsonRecording{recording.Step, recording.Value})
		}
		for _, f := range result.Failures {
			at, _ := f.Place.Range()
			test.Failures = append(test.Failures, jsonFailure{f.Message, f.Step, f.Path, f.Expected, f.Actual, printer.Relative(f.Place.Path()), at.Line, at.Column})
		}
		for _, line := range result.Log {
			test.Log = append(test.Log, jsonLine{line.Level, line.Text})
		}
		tests[i] = test
	}
	return tests
}
