package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/project"
	"neuralis/internal/vfs"
)

type validateOptions struct {
	trust   kernel.Trust
	format  diag.Format
	askHost bool
	onStart func(command string)
}

func (a *app) validateCommand() *cobra.Command {
	var options validateOptions
	command := &cobra.Command{
		Use:   "validate [DIR...]",
		Short: "Say what the host's loader would say of a package",
		Long: "Say what the host's loader would say of a package, without running any of its code.\n\n" +
			"An error means that the host refuses the package. A warning means that it loads.\n" + workspaceHelp,
		Example: "  neuralis validate\n  neuralis validate --trust first-party packages/notes",
		RunE: func(command *cobra.Command, args []string) error {
			return a.validate(command.Context(), args, options)
		},
	}
	command.Flags().BoolVar(&options.askHost, "admission", false, "also run the installed host's own admission check, under Node")
	addTrustFlag(command, &options.trust)
	addFormatFlag(command, &options.format)
	return command
}

func (a *app) validate(ctx context.Context, args []string, options validateOptions) error {
	progress := newProgress(a.stderr)
	progress.clear() // there are no steps to show
	options.onStart = progress.announce
	files := vfs.New(nil)
	selected, err := selectPackages(files, args)
	if err != nil {
		return err
	}
	if !selected.several {
		report, err := validatePackage(ctx, files, selected.dirs[0], options)
		if err != nil {
			return err
		}
		return a.report(report, options.format)
	}
	var all combinedReport
	err = eachPackage(ctx, selected, func(ctx context.Context, dir string) (diag.Report, error) {
		return validatePackage(ctx, files, dir, options)
	}, all.add)
	if err != nil {
		return err
	}
	return a.report(all.report("the host loads"), options.format)
}

func validatePackage(ctx context.Context, files *vfs.Files, dir string, options validateOptions) (diag.Report, error) {
	pkg, err := project.Load(ctx, files, dir, project.Options{Trust: options.trust})
	if err != nil {
		return diag.Report{}, err
	}
	if options.askHost {
		refusals, err := project.CheckAdmission(ctx, pkg.Package, project.AdmissionTimeout, options.onStart)
		if err != nil {
			return diag.Report{}, err
		}
		pkg.Findings.Add(refusals...)
	}
	fields := map[string]any{"id": pkg.ID, "trust": pkg.Trust}
	return diag.Report{Findings: pkg.Verdict(), Summary: verdict(pkg), Fields: fields}, nil
}

// verdict says what the host does with a package, and what it finds there.
func verdict(pkg *project.Package) string {
	if pkg.Findings.HasErrors() {
		return fmt.Sprintf("%s is refused as %s", diag.Printable(pkg.ID), pkg.Trust)
	}
	var contents []string
	for _, part := range []struct {
		count int
		noun  string
	}{
		{len(pkg.Tools), "tool"}, {len(pkg.Skills), "skill"}, {len(pkg.Instructions), "instruction"}, {len(pkg.Rules), "rule"},
		{len(pkg.Agents), "agent"}, {len(pkg.Docs), "doc"}, {len(pkg.Workflows), "workflow"}, {len(pkg.Surfaces), "surface"},
	} {
		if part.count > 0 {
			contents = append(contents, diag.Count(part.count, part.noun))
		}
	}
	summary := fmt.Sprintf("%s loads as %s", pkg.ID, pkg.Trust)
	if contents != nil {
		summary += " (" + strings.Join(contents, ", ") + ")"
	}
	switch pkg.Partial() {
	case kernel.BuildMissing:
		summary += "\nIt is partial until it is built: its code does not run yet."
	case project.LocalModule:
		summary += "\nIts code does not run on a host, which cannot load the local builder's module; ship it with `neuralis deploy` or `neuralis pack`."
	}
	return summary
}
