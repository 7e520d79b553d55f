package cli

import (
	"context"

	"github.com/spf13/cobra"

	"neuralis/internal/archive"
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
			options.Compiler = compiler.NewEmbedded()
			return a.runOn(command.Context(), selected.Dirs, watching, func(ctx context.Context, files *vfs.Files) error {
				return a.ship(&options.Options, format, func() (diag.Report, error) { return ship.Deploy(ctx, files, *selected, options) })
			})
		},
	}
	flags := command.Flags()
	flags.StringVar(&options.To, "to", "", "write the package's folder into `FOLDER`")
	flags.BoolVar(&options.DryRun, "dry-run", false, "check and list the files, but write nothing to FOLDER, and do not start the host's builder")
	flags.BoolVar(&options.Force, "force", false, "replace a folder that deploy did not write, or that has edits or data in it")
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

type packOptions struct {
	ship.PackOptions
	keyFile string
	format  diag.Format
	noBuild bool
}

func (a *app) packCommand() *cobra.Command {
	var options packOptions
	command := &cobra.Command{
		Use:   "pack [DIR...] --key NAME.key",
		Short: "Check, build and sign a package as one archive",
		Long: "Check a package, and sign the files that deploy would write as one .tgz. The same source and key give the same bytes.\n\n" +
			"It takes the files that npm would, with the code as source that needs no install. Where " + hostkit.Name + "\n" +
			"is installed, the host's builder adds the module. It never takes keys, .env files, node_modules, .git or .neuralis.\n" + workspaceHelp,
		Example: "  neuralis pack --key ~/keys/release.key -o notes.tgz\n  neuralis pack . --key ~/keys/release.key --out-dir ../release\n  neuralis pack --dry-run",
		RunE: func(command *cobra.Command, args []string) error {
			return a.pack(command.Context(), args, options)
		},
	}
	flags := command.Flags()
	flags.StringVar(&options.keyFile, "key", "", "sign with the private key in `FILE`")
	flags.StringVarP(&options.Output, "output", "o", "", "write the archive to `FILE` (default: ID-VERSION.tgz)")
	flags.StringVar(&options.OutDir, "out-dir", "", "write each archive into `DIR`, as ID-VERSION.tgz")
	flags.BoolVar(&options.noBuild, "no-build", false, "take the source and dist/ as they are; the module must be one for a host")
	flags.BoolVar(&options.DryRun, "dry-run", false, "check and list the files, but write no archive, and do not start the host's builder; needs no key")
	addShipFlags(command, &options.Options, &options.format)
	return command
}

func (a *app) pack(ctx context.Context, args []string, options packOptions) error {
	selected, err := a.listedPackages(args)
	switch {
	case err != nil:
	case options.Output != "" && (options.OutDir != "" || selected.Several):
		err = usageErrorf("-o names the archive of one package, and does not go with several or with --out-dir; use --out-dir alone")
	case options.keyFile != "":
		options.Key, err = archive.ReadPrivateKey(a.dir.Path(options.keyFile))
	case !options.DryRun:
		err = usageErrorf("name the signing key with --key NAME.key; `neuralis keygen -o NAME` makes one")
	}
	if err == nil && !options.noBuild {
		options.Compiler = compiler.NewEmbedded()
	}
	if err != nil {
		return err
	}
	return a.ship(&options.Options, options.format, func() (diag.Report, error) { return ship.Pack(ctx, vfs.New(nil), selected, options.PackOptions) })
}
