package cli

import (
	"context"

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
	files, progress := vfs.New(nil), &progress{out: a.stderr} // there are no steps to show
	selected, err := a.allPackages(files, args)
	if err != nil {
		return err
	}
	report, err := selected.Report(ctx, "the host loads", func(ctx context.Context, dir string) (report diag.Report, err error) {
		pkg, err := project.Load(ctx, files, dir, project.Options{Trust: options.trust})
		if err != nil {
			return report, err
		}
		if options.askHost {
			var refusals diag.List
			refusals, err = project.CheckAdmission(ctx, pkg.Package, project.AdmissionTimeout, progress.announce)
			pkg.Findings.Add(refusals...)
		}
		if report = pkg.Report(); selected.Several {
			report.Details = nil
		}
		return report, err
	})
	if err != nil {
		return err
	}
	return a.report(report, options.format)
}
