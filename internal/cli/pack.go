package cli

import (
	"context"

	"github.com/spf13/cobra"

	"neuralis/internal/archive"
	"neuralis/internal/compiler"
	"neuralis/internal/diag"
	"neuralis/internal/hostkit"
	"neuralis/internal/ship"
	"neuralis/internal/vfs"
)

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
		options.Compiler, err = compiler.New(compiler.Embedded)
	}
	if err != nil {
		return err
	}
	return a.ship(&options.Options, options.format, func() (diag.Report, error) { return ship.Pack(ctx, vfs.New(nil), selected, options.PackOptions) })
}
