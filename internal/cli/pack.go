package cli

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"neuralis/internal/archive"
	"neuralis/internal/compiler"
	"neuralis/internal/diag"
	"neuralis/internal/hostkit"
	"neuralis/internal/kernel"
	"neuralis/internal/ship"
)

type packOptions struct {
	ship.Options
	keyFile         string
	trust           kernel.Trust
	format          diag.Format
	strict, noBuild bool
}

func (a *app) packCommand() *cobra.Command {
	var options packOptions
	command := &cobra.Command{
		Use:   "pack [DIR] --key NAME.key",
		Short: "Check, build and sign a package as one archive",
		Long: "Check a package, and sign the files that deploy would write as one .tgz. The same source and key give the same bytes.\n\n" +
			"It takes the files that npm would, with the code as source that needs no install. Where " + hostkit.Name + "\n" +
			"is installed, the host's builder adds the module. It never takes keys, .env files, node_modules, .git or .neuralis.",
		Example: "  neuralis pack --key ~/keys/release.key -o notes.tgz\n  neuralis pack --dry-run",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return blameRefusal(a.pack(command.Context(), args, options))
		},
	}
	flags := command.Flags()
	flags.StringVar(&options.keyFile, "key", "", "sign with the private key in `FILE`")
	flags.StringVarP(&options.Output, "output", "o", "", "write the archive to `FILE` (default: ID-VERSION.tgz)")
	flags.BoolVar(&options.strict, "strict", false, "fail on warnings too")
	flags.BoolVar(&options.noBuild, "no-build", false, "take the source and dist/ as they are; the module must be one for a host")
	flags.BoolVar(&options.DryRun, "dry-run", false, "check and list the files, but write no archive, and do not start the host's builder; needs no key")
	addTrustFlag(command, &options.trust)
	addFormatFlag(command, &options.format)
	return command
}

func (a *app) pack(ctx context.Context, args []string, options packOptions) error {
	if err := refuseWorkspace("pack", args); err != nil {
		return err
	}
	key, err := options.readKey()
	if err != nil {
		return err
	}
	pkg, err := loadPackage(ctx, args, options.trust)
	if err != nil {
		return err
	}
	options.Output = cmp.Or(options.Output, ship.ArchiveName(pkg.Package))
	if err := checkArchivePath(options.Output); err != nil {
		return err
	}
	if !options.noBuild {
		if options.Compiler, err = compiler.New(compiler.Embedded); err != nil {
			return err
		}
	}
	progress := newProgress(a.stderr)
	options.TakesOtherModule = true // a first-party package has no other way to a module without the kernel
	options.OnStep, options.OnStart = progress.show, progress.announce
	shipped, findings, err := ship.Prepare(ctx, pkg, options.Options)
	progress.clear()
	if err != nil {
		return err
	}
	id := diag.Printable(pkg.ID)
	report := diag.Report{Findings: findings, Strict: options.strict, Summary: fmt.Sprintf("did not pack %s as %s", id, pkg.Trust)}
	if !report.OK() {
		return a.report(report, options.format)
	}

	names, contents := describeFiles(shipped.Files)
	report.Fields = shippedFields(shipped)
	if options.DryRun {
		report.Summary = fmt.Sprintf("would pack %s as %s: %s\n%s%s", id, pkg.Trust, contents, diag.PrintableLines(strings.Join(names, "\n")), aboutModule(pkg, shipped))
		return a.report(report, options.format)
	}
	sum, err := ship.WriteArchive(options.Output, pkg.Package, shipped.Files, key)
	if err != nil {
		return err
	}
	signer := archive.Fingerprint(key.Public().(ed25519.PublicKey))
	report.Fields["archive"], report.Fields["sha256"], report.Fields["signer"] = options.Output, sum, signer
	report.Summary = fmt.Sprintf("packed %s as %s into %s: %s\nsha256 %s\nsigner %s", id, pkg.Trust, diag.Printable(options.Output), contents, sum, signer)
	report.Summary += aboutModule(pkg, shipped)
	return a.report(report, options.format)
}

func (o packOptions) readKey() (ed25519.PrivateKey, error) {
	switch {
	case o.keyFile != "":
		return archive.ReadPrivateKey(o.keyFile)
	case o.DryRun:
		return nil, nil
	default:
		return nil, usageErrorf("name the signing key with --key NAME.key; `neuralis keygen -o NAME` makes one")
	}
}
