package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"neuralis/internal/build"
	"neuralis/internal/diag"
	"neuralis/internal/live"
	"neuralis/internal/project"
	"neuralis/internal/testrun"
	"neuralis/internal/vfs"
)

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
		Example: "  neuralis test\n  neuralis test --run 'saves' --update\n  neuralis test --watch\n  neuralis test --fuzz 1000\n  neuralis test --format junit > report.xml",
		RunE: func(command *cobra.Command, args []string) error {
			if err := settleFuzzFlags(command, &t.options.Fuzz); err != nil {
				return err
			}
			return t.start(command.Context(), args)
		},
	}
	command.Flags().StringVar(&t.options.Pattern, "run", "", "run only the tests whose name holds or matches `PATTERN`")
	addChoiceFlag(command, &t.format, "format", "print the results in `FORMAT`: text, json or junit", "text", "json", "junit")
	command.Flags().BoolVar(&t.options.Update, "update", false, "record the results in testing.json as what is expected")
	t.addCoverageFlags(command)
	addFuzzFlags(command, &t.options.Fuzz)
	addWatchFlag(command, &t.watching, "run")
	t.flags = addSandboxFlags(command).withModuleChoice(command)
	return command
}

func (t *testCommand) start(ctx context.Context, args []string) error {
	if t.watching && t.options.Update {
		return usageErrorf("--watch cannot go with --update, which would record every mistake as what is expected; run --update once")
	}
	selected, err := t.listedPackages(args)
	if err != nil {
		return err
	}
	runner, err := t.runner(t.flags)
	if err != nil {
		return err
	}
	testrun.SkipLibraries(vfs.Disk, selected)
	t.options.AllowNone = selected.Several
	return t.runOn(ctx, slices.Concat(selected.Dirs, runner.With), t.watching, func(ctx context.Context, files *vfs.Files) error {
		return t.run(ctx, runner, files, selected)
	})
}

func (t *testCommand) run(ctx context.Context, runner live.Runner, files *vfs.Files, selected *project.Selection) error {
	outputs, declared := map[string]*heldOutput{}, 0
	for _, dir := range selected.Dirs {
		outputs[dir] = &heldOutput{Observer: runner.Observer, holds: selected.Several}
	}
	runs, err := project.Each(ctx, selected, func(ctx context.Context, dir string) (*testrun.TestRun, error) {
		return t.runOne(ctx, runner.Without(dir), files, dir, outputs[dir])
	}, func(dir string, run *testrun.TestRun) {
		declared += run.Declared
		t.printPackage(selected, dir, run, outputs[dir])
	})
	if err != nil {
		return err
	}
	if err := t.writeCoverage(runs); err != nil {
		return err
	}
	printer := t.printer(t.stdout)
	report := testrun.Report(selected, runs, printer)
	noneRan := selected.Several && !slices.ContainsFunc(runs, func(run *testrun.TestRun) bool { return !run.Skipped() })
	switch {
	case noneRan && declared > 0:
		return usageErrorf("--run %s matches none of the %s", diag.Quote(t.options.Pattern), diag.Count(declared, "test"))
	case t.format == "json":
		err = printer.Print(report, diag.JSON)
	case t.format == "junit":
		t.warnOfSkipped(selected)
		err = testrun.WriteJUnit(printer, runs)
	case selected.Several: // the findings are printed already
		err = printer.Print(diag.Report{Failed: report.Failed, Summary: report.Summary, Details: report.Details}, diag.Text)
	case len(runs[0].Results) == 0:
		err = printer.Print(diag.Report{Findings: report.Findings, Summary: "no test ran"}, diag.Text)
	default:
		if remark := runs[0].Uncalled.Remark(t.allNotes); remark != "" {
			report.Summary += "; " + remark
		}
		_, err = fmt.Fprintf(t.stdout, "\n%s %s\n", printer.Style.Verdict(report.OK()), report.Summary)
	}
	switch {
	case err != nil || report.OK():
		return err
	case noneRan:
		return packageFault{errors.New("no package has tests; run `neuralis test` in one to see how to add them")}
	}
	return errReported
}

func (t *testCommand) runOne(ctx context.Context, runner live.Runner, files *vfs.Files, dir string, output *heldOutput) (*testrun.TestRun, error) {
	options := t.options
	options.OnResult = func(result *testrun.Result) {
		if t.format == "text" {
			output.do(func() { fmt.Fprint(t.stdout, result.Text(t.printer(t.stdout))) })
		}
	}
	options.OnBuilt = func(run *testrun.TestRun, result build.Result) {
		if report := run.Warnings(result); t.format != "json" && (result.Built || len(report.Findings) > 0) {
			_ = output.Report(report) // there is no error among them
		}
	}
	run, err := testrun.Test(ctx, output.observe(runner), files, dir, options)
	if errors.Is(err, errReported) {
		run.Aborted, err = true, nil
	}
	return run, err
}

// printPackage prints what follows a package's tests. Among several, it first prints a heading and what was held.
func (t *testCommand) printPackage(selected *project.Selection, dir string, run *testrun.TestRun, output *heldOutput) {
	printer := t.printer(t.stdout)
	hasSection := selected.Several && t.format == "text" && !run.Skipped()
	if hasSection {
		fmt.Fprintln(t.stdout, printer.Style.Bold(diag.Printable(selected.Shown(dir))))
	}
	output.release()
	if t.format == "text" {
		fmt.Fprint(t.stdout, run.FileToSave())
	}
	if t.format != "json" && run.Late.Tally() != "" {
		_ = t.reportAside(diag.Report{Findings: run.Late, Summary: "ran the tests"}) // the exit status is decided later
	}
	if hasSection && len(run.Results) == 0 {
		_ = printer.Print(diag.Report{Findings: run.Findings}, diag.Text) // the summary meets the same error
	}
	if hasSection {
		if remark := run.Uncalled.Remark(t.allNotes); remark != "" {
			fmt.Fprintln(t.stdout, remark)
		}
		fmt.Fprintln(t.stdout)
	}
}
