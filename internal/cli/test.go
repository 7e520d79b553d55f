package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"neuralis/internal/build"
	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/sandbox"
	"neuralis/internal/sandbox/scenario"
	"neuralis/internal/sandbox/suite"
)

var testFormats = []string{"text", "json", "junit"}

// A testRun is one `neuralis test`: its flags, and what has come of it so far.
type testRun struct {
	*app
	flags           *sandboxFlags
	pattern, format string
	update          bool

	pkg      *kernel.Package
	findings diag.List
	results  []*suite.Result
}

func (a *app) testCommand() *cobra.Command {
	t := &testRun{app: a}
	command := &cobra.Command{
		Use:   "test [DIR]",
		Short: "Run the tests in a package's testing.json",
		Long: "Run the tests in testing.json, each on a fresh instance with fresh data. Nothing reaches the network.\n" +
			"--scenario takes the place of default_scenario, and --data-dir is copied as each test's first data.",
		Example: "  neuralis test\n  neuralis test --run 'saves' --update\n  neuralis test --format junit > report.xml",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) (err error) {
			if !slices.Contains(testFormats, t.format) {
				return usageErrorf("--format cannot be %s; use %s", diag.Quote(t.format), diag.OneOf(testFormats))
			}
			if t.pkg, err = loadPackage(args, t.flags.trust); err != nil {
				return err
			}
			if err := t.run(command.Context()); err != nil && !errors.Is(err, errReported) {
				return err
			}
			return t.print()
		},
	}
	command.Flags().StringVar(&t.pattern, "run", "", "run only the tests whose name holds or matches `PATTERN`")
	command.Flags().StringVar(&t.format, "format", "text", "print the results in `FORMAT`: text, json or junit")
	command.Flags().BoolVar(&t.update, "update", false, "record the results in testing.json as what is expected")
	completeFlag(command, "format", testFormats)
	t.flags = addSandboxFlags(command)
	return command
}

// run stops early, with no error and no result, if the package is at fault.
func (t *testRun) run(ctx context.Context) error {
	file := suite.Read(t.pkg, &t.findings)
	if t.findings.HasErrors() {
		t.findings.Add(t.pkg.Findings...)
		return nil
	}
	settings, err := t.sandboxSettings(t.flags, file)
	if err != nil {
		return err
	}
	tests := suite.Select(file.Tests, t.pattern)
	if len(tests) == 0 {
		return usageErrorf("--run %s matches none of the %s in %s", diag.Quote(t.pattern), diag.Count(len(file.Tests), "test"), scenario.FileName)
	}
	packages, err := t.build(ctx, t.highestTrust(tests, settings.Scenario))
	if packages == nil {
		return err
	}
	programs, err := sandbox.Load(ctx, packages)
	if err != nil {
		return err
	}
	defer programs.Close()
	for _, test := range tests {
		result, err := suite.Run(ctx, programs, settings, test)
		if err != nil {
			return err
		}
		if t.results = append(t.results, result); !t.update {
			t.printProgress(result)
		}
	}
	if t.update {
		if err := suite.Update(t.pkg, file, t.results); err != nil {
			return err
		}
		t.printProgress(t.results...)
	}
	return nil
}

// highestTrust is the tier to validate at: a package may load at the tier of one scenario and not of another.
func (t *testRun) highestTrust(tests []*scenario.Test, asked *scenario.Scenario) (highest kernel.Trust) {
	for _, test := range tests {
		highest = max(highest, cmp.Or(t.flags.trust, suite.ScenarioOf(test, asked).Trust, t.pkg.Trust))
	}
	return highest
}

// build gives no packages if the package has errors.
func (t *testRun) build(ctx context.Context, trust kernel.Trust) ([]sandbox.Built, error) {
	pkg, err := atTrust(t.pkg, trust)
	if err != nil {
		return nil, err
	}
	builder, err := embeddedBuilder()
	if err != nil {
		return nil, err
	}
	result, err := t.ensureBuilt(ctx, builder, pkg)
	if t.findings.Add(result.Findings...); err != nil || result.Module == nil {
		return nil, err
	}
	if t.format != "json" {
		t.printWarnings(result)
	}
	return t.withSiblings(ctx, builder, t.flags, t.pkg, result)
}

// printWarnings shows those of testing.json each time, and the package's when it has just been built.
func (t *testRun) printWarnings(result build.Result) {
	report := diag.Report{Findings: t.findings, Summary: result.Summary()}
	if !result.Built {
		isElsewhere := func(f diag.Finding) bool { return f.Place.Path() != t.pkg.Abs(scenario.FileName) }
		report = diag.Report{Findings: slices.DeleteFunc(slices.Clone(t.findings), isElsewhere), Summary: "read " + scenario.FileName}
	}
	if result.Built || len(report.Findings) > 0 {
		_ = t.reportAside(report) // there is no error among them
	}
}

func (t *testRun) printProgress(results ...*suite.Result) {
	if t.format == "text" {
		for _, result := range results {
			fmt.Fprint(t.stdout, result.Text(printerFor(t.stdout)))
		}
	}
}

func (t *testRun) print() (err error) {
	printer := printerFor(t.stdout)
	switch {
	case t.format == "json":
		err = printer.Print(diag.Report{Findings: t.findings, Fields: suite.Fields(t.results, printer)}, diag.JSON)
	case t.format == "junit":
		err = suite.WriteJUnit(printer, t.pkg.ID, t.results, t.findings)
	case len(t.results) == 0:
		err = printer.Print(diag.Report{Findings: t.findings, Summary: "no test ran"}, diag.Text)
	default:
		_, err = fmt.Fprintf(t.stdout, "\n%s\n", suite.Summary(t.results, printer.Style))
	}
	if err == nil && !suite.OK(t.results) {
		return errReported
	}
	return err
}
