package cli

import (
	"context"

	"github.com/spf13/cobra"

	"neuralis/internal/compiler"
	"neuralis/internal/diag"
	"neuralis/internal/hostkit"
	"neuralis/internal/kernel"
	"neuralis/internal/ship"
	"neuralis/internal/vfs"
)

func (a *app) deployCommand() *cobra.Command {
	var options ship.DeployOptions
	var format diag.Format
	var watching bool
	command := &cobra.Command{
		Use:   "deploy [DIR...] --to FOLDER",
		Short: "Check a package and write it, ready for a host",
		Long: "Check a package and write it as FOLDER/NAME, in one step. Its code and dependencies go as source that needs no install.\n\n" +
			"Where " + hostkit.Name + " is installed, the host's builder adds the module. Otherwise, build it on the host.\n" + workspaceHelp,
		Example: "  neuralis deploy --to ~/.neuralis/projects/acme/_packages\n  neuralis deploy notes --to ../_packages --watch",
		RunE: func(command *cobra.Command, args []string) error {
			if options.To == "" {
				return usageErrorf("name the folder with --to, such as a project's %s", kernel.DropFolder)
			}
			selected, err := a.listedPackages(args)
			if err != nil {
				return err
			}
			if options.Compiler, err = compiler.New(compiler.Embedded); err != nil {
				return err
			}
			return a.runOn(command.Context(), selected.Dirs, watching, func(ctx context.Context, files *vfs.Files) error {
				return a.ship(&options.Options, format, func() (diag.Report, error) { return ship.Deploy(ctx, files, *selected, options) })
			})
		},
	}
	flags := command.Flags()
	flags.StringVar(&options.To, "to", "", "write the package's folder into `FOLDER`")
	flags.BoolVar(&options.DryRun, "dry-run", false, "check and list the files, but write nothing to FOLDER, and do not start the host's builder")
	flags.BoolVar(&options.Force, "force", false, "replace a folder that deploy did not write")
	addWatchFlag(command, &watching, "deploy")
	addShipFlags(command, &options.Options, &format)
	return command
}

// addShipFlags adds the flags that `deploy` and `pack` share.
func addShipFlags(command *cobra.Command, options *ship.Options, format *diag.Format) {
	command.Flags().BoolVar(&options.Strict, "strict", false, "fail on warnings too")
	addTrustFlag(command, &options.Trust)
	addFormatFlag(command, format)
}

// ship shows the progress of work that uses the options, and then prints its report.
func (a *app) ship(options *ship.Options, format diag.Format, work func() (diag.Report, error)) error {
	progress := newProgress(a.stderr)
	options.OnStep, options.OnStart = progress.show, progress.announce
	report, err := work()
	progress.clear()
	if err != nil {
		return blameRefusal(err)
	}
	return a.report(report, format)
}
