package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"neuralis/internal/coverage"
	"neuralis/internal/testrun"
)

func (t *testCommand) addCoverageFlags(command *cobra.Command) {
	command.Flags().BoolVar(&t.options.Coverage, "coverage", false, "show the lines and branches that no test reaches, and write "+coverage.LCOVFile)
	command.Flags().Float64Var(&t.options.MinCoverage, "min-coverage", 0, "like --coverage, and fail if tests reach less than `PERCENT` of a package's lines")
	command.PreRunE = func(*cobra.Command, []string) error {
		t.options.Coverage = t.options.Coverage || command.Flags().Changed("min-coverage")
		if percent := t.options.MinCoverage; !(percent >= 0 && percent <= 100) {
			return usageErrorf("--min-coverage takes a number from 0 to 100, not %g", percent)
		} else if t.options.Coverage && t.flags.noBuild {
			return usageErrorf("--coverage cannot go with --no-build, since it builds a module of its own; leave one out")
		}
		return nil
	}
}

// writeCoverage writes each package's LCOV file, and prints its table unless the report holds that.
func (t *testCommand) writeCoverage(runs []*testrun.TestRun) error {
	out := t.stdout
	if t.format != "text" {
		out = t.stderr
	}
	printer := t.printer(out)
	all := coverage.Report{}
	for _, run := range runs {
		if run.Coverage == nil || len(run.Coverage.Files) == 0 && run.Skipped() {
			continue
		}
		if err := run.Coverage.WriteLCOV(run.Package.Dir, printer); err != nil {
			return err
		}
		all.Files = append(all.Files, run.Coverage.Files...)
	}
	if len(all.Files) == 0 || t.format == "json" {
		return nil
	}
	if len(runs) == 1 {
		fmt.Fprintln(out)
	}
	fmt.Fprint(out, all.Text(printer))
	if len(runs) > 1 {
		fmt.Fprintln(out)
	}
	return nil
}
