package testrun

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"neuralis/internal/build"
	"neuralis/internal/build/bundle"
	"neuralis/internal/coverage"
	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
	"neuralis/internal/project"
	"neuralis/internal/sandbox/scenario"
	"neuralis/internal/vfs"
)

// Skipped reports whether the package had no test to run, and no fault.
func (t *TestRun) Skipped() bool { return len(t.Results) == 0 && !t.Findings.HasErrors() && !t.Aborted }

// report is the outcome of one package, without its tests.
func (t *TestRun) report(printer diag.Printer) diag.Report {
	counts := countsOf(t.Results)
	counts.ID, counts.Uncalled = t.Package.ID, t.Uncalled
	counts.Coverage = t.Coverage.JSON(printer)
	report := diag.Report{Findings: t.Findings, Failed: t.failed(), Summary: tally(t.Results), Result: counts}
	report.Skipped = !report.Failed && countSkipped(t.Results) == len(t.Results)
	switch {
	case t.Skipped() && t.Declared > 0:
		report.Summary = "no test matches"
	case t.Skipped():
		report.Summary = "has no tests"
	case len(t.Results) == 0:
		report.Summary = "failed before any test ran"
	case t.Findings.HasErrors():
		report.Summary += "; " + diag.Count(t.Findings.Count(diag.Error), "error")
	}
	report.Summary += t.shortfall()
	return report
}

// Report is the outcome of the runs of the selected packages. It fails if no test ran.
func Report(selected *project.Selection, runs []*TestRun, printer diag.Printer) diag.Report {
	var reports []diag.Report
	var results []*Result
	failed := 0
	for _, run := range runs {
		reports, results = append(reports, run.report(printer)), append(results, run.Results...)
		if run.failed() {
			failed++
		}
	}
	report, counts := selected.Combine("tested", reports), countsOf(results)
	counts.Tests, report.Summary, report.Failed = jsonTests(results, printer), tally(results), failed > 0 || countSkipped(results) == len(results)
	if !selected.Several {
		counts.Uncalled, report.Result = runs[0].Uncalled, nil
		counts.Coverage, report.Summary = runs[0].Coverage.JSON(printer), report.Summary+runs[0].shortfall()
	} else if report.Summary += ", in " + diag.Count(len(runs), "package"); failed > 0 {
		report.Summary += fmt.Sprintf(", of which %d failed", failed)
	}
	report.Result = diag.Merged{report.Result, counts}
	return report
}

// SkipLibraries adds to a selection's Skipped each folder that has test files outside every package, such as a shared library.
func SkipLibraries(files *vfs.Files, selected *project.Selection) {
	packages, counts := slices.Clone(selected.Dirs), map[string]int{}
	for _, root := range slices.Compact(slices.Sorted(slices.Values(selected.Roots))) {
		if slices.Contains(packages, root) {
			continue
		}
		for _, name := range bundle.TestFiles(files, root) {
			for dir := range vfs.Upwards(filepath.Dir(filepath.Join(root, name))) {
				if slices.Contains(packages, dir) {
					break
				} else if dir == root || files.Exists(filepath.Join(dir, kernel.NPMManifest)) {
					counts[dir]++
					break
				}
			}
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(counts)) {
		reason := "it is no Neuralis package; to run its " + diag.Count(counts[dir], "test file") + ", move the tests into a package that imports it"
		selected.Skipped = append(selected.Skipped, project.Skipped{Dir: dir, Reason: reason})
	}
}

// Warnings returns those of testing.json each time, and the package's when it has just been built.
func (t *TestRun) Warnings(result build.Result) diag.Report {
	if result.Built {
		return diag.Report{Findings: t.Findings, Summary: result.Summary()}
	}
	isElsewhere := func(f diag.Finding) bool { return f.Place.Path() != t.Package.Abs(scenario.FileName) }
	return diag.Report{Findings: slices.DeleteFunc(slices.Clone(t.Findings), isElsewhere), Summary: "read " + scenario.FileName}
}

type jsonTest struct {
	Name         string        `json:"name"`
	Package      string        `json:"package,omitempty"`
	OK           bool          `json:"ok"`
	Updated      bool          `json:"updated,omitempty"`
	Skipped      bool          `json:"skipped,omitempty"`
	Milliseconds int64         `json:"milliseconds"`
	Failures     []jsonFailure `json:"failures"`
	Log          []jsonLine    `json:"log"`
	Recorded     []Recording   `json:"recorded,omitempty"`
	Fuzz         *Fuzzing      `json:"fuzz,omitempty"`
	File         string        `json:"file"`
	Line         int           `json:"line"`
}

type jsonFailure struct {
	Message      string          `json:"message"`
	Step         string          `json:"step,omitempty"`
	Path         string          `json:"path,omitempty"`
	Expected     *document.Value `json:"expected,omitempty"`
	Actual       *document.Value `json:"actual,omitempty"`
	File         string          `json:"file"`
	Line         int             `json:"line"`
	Column       int             `json:"column"`
	Reproduction *Reproduction   `json:"reproduction,omitempty"`
}

type jsonLine struct {
	Level string `json:"level"`
	Text  string `json:"text"`
}

type jsonCounts struct {
	ID       string     `json:"id,omitzero"`
	Passed   int        `json:"passed"` // an updated test too
	Failed   int        `json:"failed"`
	Skipped  int        `json:"skippedTests,omitzero"` // a package of a workspace has "skipped" already
	Tests    []jsonTest `json:"tests,omitzero"`
	Uncalled *Uncalled  `json:"uncalled,omitzero"`

	Coverage *coverage.JSONReport `json:"coverage,omitzero"`
}

func countsOf(results []*Result) jsonCounts {
	failed, skipped := countFailed(results), countSkipped(results)
	return jsonCounts{Passed: len(results) - failed - skipped, Failed: failed, Skipped: skipped}
}

func jsonTests(results []*Result, printer diag.Printer) []jsonTest {
	tests := make([]jsonTest, len(results))
	for i, result := range results {
		start, _ := result.Place.Range()
		test := jsonTest{
			Name: result.Name, Package: result.Package, OK: result.OK(), Updated: result.Updated, Milliseconds: result.Elapsed.Milliseconds(),
			Failures: []jsonFailure{}, Log: []jsonLine{}, File: printer.Relative(result.Place.Path()), Line: start.Line,
			Recorded: result.Recordings(), Skipped: result.Skipped, Fuzz: result.Fuzzing,
		}
		for _, f := range result.Failures {
			at, _ := f.Place.Range()
			test.Failures = append(test.Failures, jsonFailure{f.Message, f.Step, f.Path, f.Expected, f.Actual, printer.Relative(f.Place.Path()), at.Line, at.Column, f.Reproduction})
		}
		for _, line := range result.Log {
			test.Log = append(test.Log, jsonLine{line.Level, line.Text})
		}
		tests[i] = test
	}
	return tests
}
