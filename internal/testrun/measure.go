package testrun

import (
	"context"
	"fmt"

	"neuralis/internal/build"
	"neuralis/internal/coverage"
	"neuralis/internal/project"
)

// runMeasured is runAll with coverage. A package without tests is reported too, since none of its code is reached.
func (t *tester) runMeasured(ctx context.Context) (err error) {
	t.collector = coverage.NewCollector(t.Package.Files, t.Package.Dir)
	t.Settings.OnInstanceEnd = t.collector.Read
	if err := t.runAll(ctx); err != nil || len(t.Results) == 0 && !t.Skipped() {
		return err
	}
	t.Coverage, err = t.collector.Report(ctx)
	if err == nil {
		t.Coverage.Minimum = t.options.MinCoverage
	}
	return err
}

// builder returns one that adds probes if coverage is measured.
func (t *tester) builder() build.Builder {
	builder := t.Builder()
	if t.collector != nil {
		builder.Instrument = t.collector.Instrument
	}
	return builder
}

func (t *tester) build(ctx context.Context, pkg *project.Package) (build.Result, error) {
	if t.collector == nil {
		return t.Build(ctx, pkg)
	}
	built, err := t.builder().Ensure(ctx, pkg)
	t.FinishBuild(pkg, built)
	return built, err
}

// shortfall is the end of a summary that says why coverage fails the run, or "".
func (t *TestRun) shortfall() string {
	if !t.Coverage.IsTooLow() {
		return ""
	}
	lines, _ := t.Coverage.Shares()
	return fmt.Sprintf("; tests reach %g%% of lines, and --min-coverage is %g", lines.Percent(), t.Coverage.Minimum)
}
