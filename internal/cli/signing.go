package cli

import (
	"context"
	"crypto/ed25519"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"neuralis/internal/archive"
	"neuralis/internal/diag"
	"neuralis/internal/ship"
)

func (a *app) keygenCommand() *cobra.Command {
	var name string
	command := &cobra.Command{
		Use:   "keygen -o NAME",
		Short: "Make a pair of keys for signing archives",
		Long: "Make an ed25519 pair of keys in PEM: NAME.key signs and stays with you, NAME.pub goes to whoever verifies.\n\n" +
			"An existing key is never overwritten.",
		Example: "  neuralis keygen -o release",
		RunE: func(_ *cobra.Command, args []string) error {
			name = strings.TrimSuffix(strings.TrimSuffix(name, ".key"), ".pub")
			if len(args) > 0 || name == "" || os.IsPathSeparator(name[len(name)-1]) {
				return usageErrorf("name the pair with -o NAME, which writes NAME.key and NAME.pub")
			}
			public, err := archive.CreateKeyPair(a.dir.Path(name+".key"), a.dir.Path(name+".pub"))
			if err != nil {
				return err
			}
			_, err = fmt.Fprintf(a.stdout, "%s wrote %[2]s.key (keep it secret) and %[2]s.pub (hand it out)\n  fingerprint %s\n",
				styleFor(a.stdout).Verdict(true), diag.Printable(name), archive.Fingerprint(public))
			if err != nil {
				return err
			}
			listed, err := ship.KeepKeyOutOfGit(a.dir.Path(name + ".key"))
			if err != nil {
				return fmt.Errorf("git may commit the private key; list it in a .gitignore yourself: %w", err)
			}
			if listed {
				_, err = fmt.Fprintln(a.stdout, "  listed the private key in the .gitignore beside it")
			}
			return err
		},
	}
	command.Flags().StringVarP(&name, "output", "o", "", "write `NAME`.key and NAME.pub")
	return command
}

type verifyOptions struct {
	keyFiles []string
	extract  string
	format   diag.Format
}

func (a *app) verifyCommand() *cobra.Command {
	var options verifyOptions
	command := &cobra.Command{
		Use:   "verify FILE.tgz... --key NAME.pub",
		Short: "Verify a signed archive, and show what the package asks for",
		Long: "Verify that an archive is exactly what a trusted key signed, and show what the package or capability pack asks for.\n" +
			"A folder stands for the .tgz files in it.\n\n" +
			fmt.Sprintf("--extract writes nothing until all is verified, nothing outside DIR, and to no folder with other files.\nAn archive may hold %d files and %s.",
				archive.MaxFiles, diag.Size(archive.MaxSize)),
		Example: "  neuralis verify notes.tgz --key release.pub --extract _packages/notes",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			switch {
			case len(options.keyFiles) == 0:
				return usageErrorf("name the key that you trust with --key NAME.pub")
			case command.Flags().Changed("extract") && options.extract == "":
				return usageErrorf("--extract needs a folder")
			}
			return a.verify(command.Context(), args, options)
		},
	}
	flags := command.Flags()
	flags.StringArrayVar(&options.keyFiles, "key", nil, "trust the public keys in `FILE`; repeatable")
	flags.StringVar(&options.extract, "extract", "", "write the package's files to `DIR`, or those of several each to DIR/ID")
	addResultFormatFlag(command, &options.format)
	return command
}

func (a *app) verify(ctx context.Context, args []string, options verifyOptions) error {
	trusted, err := a.readPublicKeys(options.keyFiles)
	if err != nil {
		return err
	}
	result, err := ship.Verify(ctx, a.dir, args, trusted, options.extract)
	switch {
	case err != nil:
		return err
	case options.format != diag.JSON:
		if _, err := io.WriteString(a.stdout, result.Text(styleFor(a.stdout))); err != nil || result.OK {
			return err
		}
		return packageFault{result.Refusal}
	}
	if err := diag.WriteJSON(a.stdout, result.JSON()); err != nil || result.OK {
		return err
	}
	return errReported
}

func (a *app) readPublicKeys(typed []string) ([]ed25519.PublicKey, error) {
	var paths []string
	for _, path := range typed {
		paths = append(paths, a.dir.Path(path))
	}
	return archive.ReadPublicKeys(paths...)
}
