package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"

	"neuralis/internal/compare"
	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
	"neuralis/internal/lint"
	"neuralis/internal/project"
	"neuralis/internal/vfs"
)

type checkOptions struct {
	lint.Options
	format              diag.Format
	iconFile, against   string
	strict, fix, dryRun bool
}

func (a *app) checkCommand() *cobra.Command {
	var options checkOptions
	command := &cobra.Command{
		Use:   "check [DIR...]",
		Short: "Validate, lint and repair packages: the gate for CI",
		Long: "Say what validate says, and what would load but then fail its users. No package code runs.\n\n" +
			"A DIR that holds several packages stands for them all. " + project.OverridesFile + " can switch a lint off, or change its severity.",
		Example: "  neuralis check --fix\n  neuralis check --strict --format github _packages\n  neuralis check --against v1.2.0",
		RunE: func(command *cobra.Command, args []string) error {
			if command.Flags().Changed("against") && options.against == "" {
				return usageErrorf("--against needs a folder, an archive or a git revision")
			}
			return a.check(command.Context(), args, options)
		},
	}
	flags := command.Flags()
	flags.BoolVar(&options.strict, "strict", false, "fail on warnings too")
	flags.BoolVar(&options.fix, "fix", false, "repair what has one right answer")
	flags.BoolVar(&options.dryRun, "dry-run", false, "with --fix, show the diff and write nothing")
	flags.StringVar(&options.against, "against", "", "say what breaks since `OLD`: a folder, an archive or a git revision")
	flags.StringVar(&options.iconFile, "icons", "", "read the host's icon names from `FILE`: a JSON list, or one name to a line")
	flags.StringVar(&options.Config, "config", "", "read overrides from `FILE` (default: each package's nearest "+project.OverridesFile+")")
	addTrustFlag(command, &options.Trust)
	addFormatFlag(command, &options.format)
	return command
}

func (a *app) check(ctx context.Context, args []string, options checkOptions) error {
	if options.dryRun && !options.fix {
		return usageErrorf("--dry-run goes with --fix")
	}
	files := vfs.New(nil)
	roots, dirs, err := packagesToCheck(files, args)
	if err != nil {
		return err
	}
	if err := options.readFiles(); err != nil {
		return err
	}
	var earlier *compare.Earlier
	if options.against != "" {
		if earlier, err = compare.Open(ctx, options.against, roots); err != nil {
			return fmt.Errorf("--against: %w", err)
		}
	}
	var result *lint.Result
	var changes []lint.Change
	if options.fix {
		if result, changes, err = lint.Fix(ctx, files, dirs, options.Options); err != nil {
			return err
		}
	}
	// A dry run leaves the files as they are, so it reports on them as they are.
	if !options.fix || options.dryRun && len(changes) > 0 {
		if result, err = lint.Check(ctx, files, dirs, options.Options); err != nil {
			return err
		}
	}
	report := diag.Report{Findings: result.Findings, Strict: options.strict, Summary: checkedSummary(result.Packages), Fields: map[string]any{}}
	if earlier != nil {
		if err := addComparison(&report, earlier, result.Packages, options); err != nil {
			return err
		}
	}
	if options.fix {
		if err := a.settle(changes, options, &report); err != nil {
			return err
		}
	}
	return a.report(report, options.format)
}

func addComparison(report *diag.Report, earlier *compare.Earlier, packages []*project.Package, options checkOptions) error {
	findings, pairings := earlier.Compare(packages, options.Config)
	if len(findings) == 0 && !slices.ContainsFunc(pairings, func(p compare.Pairing) bool { return !p.New }) {
		return fmt.Errorf("--against: no package in %s has the id or the folder of one here", diag.Quote(options.against))
	}
	report.Findings.Add(findings...)
	report.Fields["compared"] = pairings
	for _, p := range pairings {
		outcome := "is new since"
		if !p.New {
			outcome = "was compared with " + cmp.Or(p.OldVersion, "its files") + " in"
		}
		report.Summary += "\n" + diag.Printable(fmt.Sprint(strings.TrimSpace(p.ID+" "+p.Version), " ", outcome, " ", options.against))
	}
	return nil
}

func (o *checkOptions) readFiles() (err error) {
	if o.Config != "" {
		if _, err := os.Stat(o.Config); err != nil {
			return fmt.Errorf("--config: %w", err)
		}
		if o.Config, err = filepath.Abs(o.Config); err != nil {
			return err
		}
	}
	if o.iconFile == "" {
		return nil
	}
	var faults diag.List
	source := document.Read(vfs.Disk, o.iconFile, &faults)
	if source == nil {
		return fmt.Errorf("--icons %s: %s; %s", o.iconFile, faults[0].Message, faults[0].Hint)
	}
	if o.Icons, err = kernel.ParseIconList(source.Text); err != nil {
		return fmt.Errorf("--icons %s: %w", o.iconFile, err)
	}
	return nil
}

// packagesToCheck gives the folders that the arguments name, and each package once, however many of them lead to it.
func packagesToCheck(files *vfs.Files, args []string) (roots, dirs []string, err error) {
	if _, found := kernel.Find(files, "."); len(args) == 0 && !found {
		if here, _ := filepath.Abs("."); !slices.Equal(lint.Discover(files, here), []string{here}) {
			args = []string{"."}
		}
	}
	seen := map[string]bool{}
	for i := range max(len(args), 1) {
		dir, err := packageDir(files, args[i:])
		if err != nil {
			return nil, nil, err
		}
		roots = append(roots, dir)
		for _, dir := range lint.Discover(files, dir) {
			if resolved, _ := filepath.EvalSymlinks(dir); !seen[resolved] {
				seen[resolved] = true
				dirs = append(dirs, dir)
			}
		}
	}
	return roots, dirs, nil
}

// settle writes the changes, or shows them, and adds them to the report.
func (a *app) settle(changes []lint.Change, options checkOptions, report *diag.Report) error {
	out := a.stdout
	if options.format != diag.Text {
		out = a.stderr
	}
	field, verb := "fixed", "fixed "
	if options.dryRun {
		field, verb = "wouldFix", "--fix would change "
	}
	names := []string{}
	for _, change := range changes {
		name := printerFor(out).Relative(change.Path)
		if options.dryRun {
			printDiff(out, udiff.Unified("a/"+diag.Printable(name), "b/"+diag.Printable(name), change.Before, change.After))
		} else if err := change.Write(); err != nil {
			return fmt.Errorf("%w; --fix stopped there, after %d of %s", err, len(names), diag.Count(len(changes), "file"))
		}
		names = append(names, name)
		report.Summary += "\n" + verb + diag.Printable(name)
	}
	report.Fields[field] = names
	return nil
}

// printDiff keeps the bytes for a pipe, so that `git apply` takes them, and makes them safe for a terminal.
func printDiff(out io.Writer, diff string) {
	if terminalWidth(out) == 0 {
		fmt.Fprintln(out, diff)
		return
	}
	style := styleFor(out)
	for line := range strings.SplitSeq(diag.PrintableLines(diff), "\n") {
		fmt.Fprintln(out, style.DiffLine(line))
	}
}

func checkedSummary(packages []*project.Package) string {
	if len(packages) == 1 {
		return fmt.Sprintf("%s as %s", diag.Printable(packages[0].ID), packages[0].Trust)
	}
	var tiers []string
	for tier := kernel.Untrusted; tier <= kernel.FirstParty; tier++ {
		switch count := len(slices.DeleteFunc(slices.Clone(packages), func(pkg *project.Package) bool { return pkg.Trust != tier })); {
		case count == len(packages):
			return fmt.Sprintf("%s as %s", diag.Count(count, "package"), tier)
		case count > 0:
			tiers = append(tiers, fmt.Sprint(count, " ", tier))
		}
	}
	return diag.Count(len(packages), "package") + " (" + strings.Join(tiers, ", ") + ")"
}
