package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"

	"neuralis/internal/compare"
	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
	"neuralis/internal/lint"
	"neuralis/internal/project"
	"neuralis/internal/secret"
	"neuralis/internal/vfs"
)

type checkOptions struct {
	lint.Options
	format              diag.Format
	iconFile, against   string
	strict, fix, dryRun bool
}

type checkResult struct {
	Compared []compare.Pairing `json:"compared,omitzero"`
	Fixed    []string          `json:"fixed,omitzero"`
	WouldFix []string          `json:"wouldFix,omitzero"`
}

func (a *app) checkCommand() *cobra.Command {
	var options checkOptions
	command := &cobra.Command{
		Use:   "check [DIR...]",
		Short: "Find and repair faults in packages; the command for CI",
		Long: "Report what the host would refuse, and what would load but then fail its users. No package code runs.\n\n" +
			"A DIR that holds several packages stands for them all. " + project.OverridesFile + " can switch a lint off, or change its severity.",
		Example: "  neuralis check --fix\n  neuralis check --strict --types --format github _packages\n  neuralis check --against v1.2.0",
		RunE: func(command *cobra.Command, args []string) error {
			if command.Flags().Changed("against") && options.against == "" {
				return usageErrorf("--against needs a folder, an archive or a git revision")
			}
			return a.check(command.Context(), args, options)
		},
	}
	flags := command.Flags()
	flags.BoolVar(&options.strict, "strict", false, "fail on warnings too")
	flags.BoolVar(&options.Types, "types", false, "also report TypeScript's errors, in handlers, tests and UI code")
	flags.BoolVar(&options.fix, "fix", false, "repair what has one right answer")
	flags.BoolVar(&options.dryRun, "dry-run", false, "with --fix, show the diff and write nothing")
	flags.StringVar(&options.against, "against", "", "say what breaks since `OLD`: a folder, an archive or a git revision")
	addLintFlags(command, &options)
	addFormatFlag(command, &options.format)
	return command
}

// addLintFlags adds the flags that `check` and `lsp` share.
func addLintFlags(command *cobra.Command, options *checkOptions) {
	command.Flags().StringVar(&options.iconFile, "icons", "", "read the host's icon names from `FILE`: a JSON list, or one name to a line")
	command.Flags().StringVar(&options.Config, "config", "", "read overrides from `FILE` (default: each package's nearest "+project.OverridesFile+")")
	addTrustFlag(command, &options.Trust)
}

func (a *app) check(ctx context.Context, args []string, options checkOptions) error {
	if options.dryRun && !options.fix {
		return usageErrorf("--dry-run goes with --fix")
	}
	files := vfs.New(nil)
	selected, err := a.allPackages(files, args)
	if err != nil {
		return err
	}
	if err := options.readFiles(a.dir); err != nil {
		return err
	}
	var earlier *compare.Earlier
	if options.against != "" {
		if earlier, err = compare.Open(ctx, options.against, a.dir, selected.Roots); err != nil {
			return fmt.Errorf("--against: %w", err)
		}
	}
	var result *lint.Result
	var changes []lint.Change
	if options.fix {
		if result, changes, err = lint.Fix(ctx, files, selected.Dirs, options.Options); err != nil {
			return err
		}
	}
	// A dry run leaves the files as they are, so it reports on them as they are.
	if !options.fix || options.dryRun && len(changes) > 0 {
		if result, err = lint.Check(ctx, files, selected.Dirs, options.Options); err != nil {
			return err
		}
	}
	report := diag.Report{Findings: result.Findings, Strict: options.strict, Summary: result.Summary()}
	var more checkResult
	if earlier != nil {
		if more.Compared, err = earlier.AddTo(&report, result.Packages, options.Config); err != nil {
			return fmt.Errorf("--against: %w", err)
		}
	}
	if options.fix {
		if more.Fixed, err = a.settle(changes, options, &report); err != nil {
			return err
		}
	}
	if options.dryRun {
		more.WouldFix, more.Fixed = more.Fixed, nil
	}
	report.Result = more
	return a.report(report, options.format)
}

func (o *checkOptions) readFiles(dir vfs.WorkDir) (err error) {
	if o.Config != "" {
		if _, err := os.Stat(dir.Path(o.Config)); err != nil {
			return fmt.Errorf("--config: %w", err)
		}
		o.Config = dir.Abs(o.Config)
	}
	if o.iconFile == "" {
		return nil
	}
	var faults diag.List
	source := document.Read(vfs.Disk, dir.Path(o.iconFile), &faults)
	if source == nil {
		return fmt.Errorf("--icons %s: %s; %s", o.iconFile, faults[0].Message, faults[0].Hint)
	}
	if o.Icons, err = kernel.ParseIconList(source.Text); err != nil {
		return fmt.Errorf("--icons %s: %w", o.iconFile, err)
	}
	return nil
}

// settle writes the changes, or shows them, adds them to the report, and returns the files' names.
func (a *app) settle(changes []lint.Change, options checkOptions, report *diag.Report) ([]string, error) {
	out, verb, names := a.streamForPeople(options.format), "fixed ", []string{}
	if options.dryRun {
		verb = "--fix would change "
	}
	for _, change := range changes {
		name := a.printer(out).Relative(change.Path)
		if options.dryRun {
			printDiff(out, udiff.Unified("a/"+diag.Printable(name), "b/"+diag.Printable(name), change.Before, change.After))
		} else if err := change.Write(); err != nil {
			return nil, fmt.Errorf("%w; --fix stopped there, after %d of %s", err, len(names), diag.Count(len(changes), "file"))
		}
		names, report.Details = append(names, name), append(report.Details, verb+diag.Printable(name))
	}
	return names, nil
}

// printDiff masks tokens. It keeps the other bytes for a pipe, so that `git apply` takes them, and makes them safe for a terminal.
func printDiff(out io.Writer, diff string) {
	diff = secret.MaskTokens(diff)
	if terminalWidth(out) == 0 {
		fmt.Fprintln(out, diff)
		return
	}
	style := styleFor(out)
	for line := range strings.SplitSeq(diag.PrintableLines(diff), "\n") {
		fmt.Fprintln(out, style.DiffLine(line))
	}
}
