package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"neuralis/internal/build"
	"neuralis/internal/diag"
	"neuralis/internal/live"
	"neuralis/internal/sandbox"
	"neuralis/internal/testrun"
	"neuralis/internal/vfs"
)

// A heldOutput keeps what one package prints until its turn. It is the Observer of that package's runner.
type heldOutput struct {
	app    *app
	mutex  sync.Mutex
	prints []func()
}

func (h *heldOutput) hold(output func()) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.prints = append(h.prints, output)
}

func (*heldOutput) Step(string) {}

func (h *heldOutput) Report(report diag.Report) error {
	h.hold(func() { _ = h.app.reportAside(report) })
	if !report.OK() {
		return errReported
	}
	return nil
}

// A packageTests is the finished run of one package among several.
type packageTests struct {
	*testrun.TestRun
	output  *heldOutput
	aborted bool // by a package of --with, whose findings are in the output
}

func (p packageTests) skipped() bool {
	return len(p.Results) == 0 && !p.Findings.HasErrors() && !p.aborted
}

// A testTotals gathers the runs of several packages.
type testTotals struct {
	combinedReport
	suites   []testrun.Package
	results  []*testrun.Result
	declared int
}

func (t *testCommand) runSeveral(ctx context.Context, files *vfs.Files, selected selection) error {
	runner, err := t.runner(t.flags)
	if err != nil {
		return err
	}
	var totals testTotals
	err = eachPackage(ctx, selected, func(ctx context.Context, dir string) (packageTests, error) {
		return t.runHeld(ctx, runner, files, dir)
	}, func(dir string, run packageTests) {
		t.printPackage(dir, run)
		totals.addRun(dir, run)
	})
	if err != nil {
		return err
	}
	if len(totals.results) == 0 && totals.failed == 0 && totals.declared > 0 {
		return usageErrorf("--run %s matches none of the %s", diag.Quote(t.options.Pattern), diag.Count(totals.declared, "test"))
	}
	return t.printTotals(&totals)
}

func (t *testCommand) runHeld(ctx context.Context, runner live.Runner, files *vfs.Files, dir string) (packageTests, error) {
	output := &heldOutput{app: t.app}
	log, trace := runner.Settings.Log, runner.Settings.Trace
	runner.Observer = output
	runner.With = slices.DeleteFunc(slices.Clone(runner.With), func(sibling string) bool { return vfs.RealPath(sibling) == vfs.RealPath(dir) })
	runner.Settings.Log = func(line sandbox.Line) { output.hold(func() { log(line) }) }
	if trace != nil {
		runner.Settings.Trace = func(call sandbox.HostCall) { output.hold(func() { trace(call) }) }
	}
	options := t.options
	options.AllowNone = true
	options.OnResult = func(result *testrun.Result) { output.hold(func() { t.printProgress(result) }) }
	options.OnBuilt = func(run *testrun.TestRun, result build.Result) {
		if report, ok := t.warnings(run, result); ok {
			_ = output.Report(report) // there is no error among them
		}
	}
	run, err := testrun.Test(ctx, runner, files, dir, options)
	if errors.Is(err, errReported) {
		return packageTests{run, output, true}, nil
	}
	return packageTests{run, output, false}, err
}

func (t *testCommand) printPackage(dir string, run packageTests) {
	printer := printerFor(t.stdout)
	shows := t.format == "text" && !run.skipped()
	if shows {
		fmt.Fprintln(t.stdout, printer.Style.Bold(diag.Printable(shownPath(dir))))
	}
	for _, output := range run.output.prints {
		output()
	}
	t.printLate(run.TestRun)
	if !shows {
		return
	}
	if len(run.Results) == 0 {
		_ = printer.Print(diag.Report{Findings: run.Findings}, diag.Text) // printTotals meets the same error
	}
	fmt.Fprintln(t.stdout, run.Uncalled.Line())
}

func (totals *testTotals) addRun(dir string, run packageTests) {
	for _, result := range run.Results {
		result.Package = run.Package.ID
	}
	passed, failed := testrun.Count(run.Results)
	fields := map[string]any{"id": run.Package.ID, "ok": run.OK() || run.skipped(), "passed": passed, "failed": failed}
	if run.Uncalled != nil {
		fields["uncalled"] = run.Uncalled
	}
	summary := testrun.Tally(run.Results)
	switch {
	case run.skipped() && run.Declared > 0:
		fields["skipped"], summary = true, "no test matches"
	case run.skipped():
		fields["skipped"], summary = true, "has no tests"
	case len(run.Results) == 0:
		summary = "failed before any test ran"
	case run.Findings.HasErrors():
		summary += "; " + diag.Count(run.Findings.Count(diag.Error), "error")
	}
	totals.add(dir, diag.Report{Findings: run.Findings, Summary: summary, Fields: fields})
	if !run.skipped() {
		totals.suites = append(totals.suites, testrun.Package{ID: run.Package.ID, Results: run.Results, Findings: run.Findings})
	}
	totals.results, totals.declared = append(totals.results, run.Results...), totals.declared+run.Declared
}

func (t *testCommand) printTotals(totals *testTotals) (err error) {
	printer := printerFor(t.stdout)
	ok := len(totals.results) > 0 && totals.failed == 0
	switch t.format {
	case "json":
		fields := testrun.Fields(totals.results, printer)
		fields["ok"], fields["packages"] = ok, totals.packages
		err = printer.Print(diag.Report{Findings: totals.findings, Fields: fields}, diag.JSON)
	case "junit":
		err = testrun.WriteJUnit(printer, totals.suites...)
	default:
		summary := testrun.Tally(totals.results) + ", in " + diag.Count(len(totals.packages), "package")
		if totals.failed > 0 {
			summary += fmt.Sprintf(", of which %d failed", totals.failed)
		}
		_, err = fmt.Fprintf(t.stdout, "%s %s\n  %s\n", printer.Style.Verdict(ok), summary, strings.Join(totals.lines, "\n  "))
	}
	switch {
	case err != nil || ok:
		return err
	case totals.failed == 0:
		return packageFault{errors.New("no package has tests; run `neuralis test` in one to see how to add them")}
	}
	return errReported
}
