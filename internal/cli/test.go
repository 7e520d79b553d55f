package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"neuralis/internal/build"
	"neuralis/internal/diag"
	"neuralis/internal/sandbox/scenario"
	"neuralis/internal/testrun"
	"neuralis/internal/vfs"
)

var testFormats = []string{"text", "json", "junit"}

// A testCommand is one `neuralis test`.
type testCommand struct {
	*app
	options  testrun.TestOptions
	flags    *sandboxFlags
	format   string
	watching bool
}

func (a *app) testCommand() *cobra.Command {
	t := &testCommand{app: a}
	command := &cobra.Command{
		Use:   "test [DIR...]",
		Short: "Run a package's tests in the local sandbox",
		Long: "Run the tests in testing.json, and then those of each *.test.ts file that imports neuralis:test.\n" +
			"Each has a fresh instance and fresh data. Nothing reaches the network, and no timer waits.\n" +
			"--scenario takes the place of default_scenario, and --data-dir is copied as each test's first data.\n" + workspaceHelp,
		Example: "  neuralis test\n  neuralis test --run 'saves' --update\n  neuralis test --watch\n  neuralis test --format junit > report.xml",
		RunE: func(command *cobra.Command, args []string) error {
			if !slices.Contains(testFormats, t.format) {
				return usageErrorf("--format cannot be %s; use %s", diag.Quote(t.format), diag.OneOf(testFormats))
			}
			return t.start(command.Context(), args)
		},
	}
	command.Flags().StringVar(&t.options.Pattern, "run", "", "run only the tests whose name holds or matches `PATTERN`")
	command.Flags().StringVar(&t.format, "format", "text", "print the results in `FORMAT`: text, json or junit")
	command.Flags().BoolVar(&t.options.Update, "update", false, "record the results in testing.json as what is expected")
	command.Flags().BoolVarP(&t.watching, "watch", "w", false, "run again at each change, until interrupted")
	completeFlag(command, "format", testFormats)
	t.flags = addSandboxFlags(command).withModuleChoice(command)
	return command
}

func (t *testCommand) start(ctx context.Context, args []string) error {
	if t.watching && t.options.Update {
		return usageErrorf("--watch cannot go with --update, which would record every mistake as what is expected; run --update once")
	}
	selected, err := selectPackages(vfs.New(nil), args)
	if err != nil {
		return err
	}
	run := t.run
	if selected.several {
		run = func(ctx context.Context, files *vfs.Files, _ string) error { return t.runSeveral(ctx, files, selected) }
	}
	return t.runOn(ctx, selected, t.flags.with, t.watching, run)
}

func (t *testCommand) run(ctx context.Context, files *vfs.Files, dir string) error {
	runner, err := t.runner(t.flags)
	if err != nil {
		return err
	}
	t.options.OnBuilt, t.options.OnResult = t.printWarnings, t.printProgress
	run, err := testrun.Test(ctx, runner, files, dir, t.options)
	if err != nil && !errors.Is(err, errReported) {
		return err
	}
	return t.print(run)
}

func (t *testCommand) printWarnings(run *testrun.TestRun, result build.Result) {
	if report, ok := t.warnings(run, result); ok {
		_ = t.reportAside(report) // there is no error among them
	}
}

// warnings returns those of testing.json each time, and the package's when it has just been built.
func (t *testCommand) warnings(run *testrun.TestRun, result build.Result) (report diag.Report, shown bool) {
	report = diag.Report{Findings: run.Findings, Summary: result.Summary()}
	if !result.Built {
		isElsewhere := func(f diag.Finding) bool { return f.Place.Path() != run.Package.Abs(scenario.FileName) }
		report = diag.Report{Findings: slices.DeleteFunc(slices.Clone(run.Findings), isElsewhere), Summary: "read " + scenario.FileName}
	}
	return report, t.format != "json" && (result.Built || len(report.Findings) > 0)
}

func (t *testCommand) printProgress(result *testrun.Result) {
	if t.format == "text" {
		fmt.Fprint(t.stdout, result.Text(printerFor(t.stdout)))
	}
}

func (t *testCommand) printLate(run *testrun.TestRun) {
	if t.format != "json" && run.Late.Tally() != "" {
		_ = t.reportAside(diag.Report{Findings: run.Late, Summary: "ran the tests"}) // the exit status is decided later
	}
}

func (t *testCommand) print(run *testrun.TestRun) (err error) {
	printer := printerFor(t.stdout)
	t.printLate(run)
	switch {
	case t.format == "json":
		err = printer.Print(diag.Report{Findings: run.Findings, Fields: run.Fields(printer)}, diag.JSON)
	case t.format == "junit":
		err = testrun.WriteJUnit(printer, testrun.Package{ID: run.Package.ID, Results: run.Results, Findings: run.Findings})
	case len(run.Results) == 0:
		err = printer.Print(diag.Report{Findings: run.Findings, Summary: "no test ran"}, diag.Text)
	default:
		_, err = fmt.Fprintf(t.stdout, "\n%s\n%s", testrun.Summary(run.Results, printer.Style), run.Uncalled.Line())
	}
	if err == nil && !run.OK() {
		return errReported
	}
	return err
}
