package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"neuralis/internal/archive"
	"neuralis/internal/diag"
	"neuralis/internal/ship"
)

type verifyOptions struct {
	keyFiles []string
	extract  string
	format   diag.Format
}

func (a *app) verifyCommand() *cobra.Command {
	var options verifyOptions
	command := &cobra.Command{
		Use:   "verify FILE.tgz --key NAME.pub",
		Short: "Verify a signed archive, and show what the package asks for",
		Long: "Verify that an archive is exactly what a trusted key signed, and show what the package or capability pack asks for.\n\n" +
			fmt.Sprintf("--extract writes nothing until all is verified, nothing outside DIR, and over no file.\nAn archive may hold %d files and %s.",
				archive.MaxFiles, diag.Size(archive.MaxSize)),
		Example: "  neuralis verify notes.tgz --key release.pub --extract _packages/notes",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			switch {
			case len(options.keyFiles) == 0:
				return usageErrorf("name the key that you trust with --key NAME.pub")
			case command.Flags().Changed("extract") && options.extract == "":
				return usageErrorf("--extract needs a folder")
			}
			return a.verify(command.Context(), args[0], options)
		},
	}
	flags := command.Flags()
	flags.StringArrayVar(&options.keyFiles, "key", nil, "trust the public keys in `FILE`; repeatable")
	flags.StringVar(&options.extract, "extract", "", "write the package's files to `DIR`")
	addResultFormatFlag(command, &options.format, diag.Text)
	return command
}

func (a *app) verify(ctx context.Context, path string, options verifyOptions) error {
	trusted, err := archive.ReadPublicKeys(options.keyFiles...)
	if err != nil {
		return err
	}
	verified, err := archive.VerifyFile(path, ship.ArchiveKind, trusted)
	if isOtherKind(err) {
		return a.verifyCapabilities(ctx, path, trusted, options)
	}
	if refusal, refused := errors.AsType[*archive.Refusal](err); refused && options.format == diag.JSON {
		return cmp.Or(diag.WriteJSON(a.stdout, map[string]any{"ok": false, "problems": refusal.Problems}), errReported)
	} else if refused {
		return packageFault{err}
	} else if err != nil {
		return err
	}
	review, err := ship.Inspect(ctx, verified)
	if err != nil {
		return err
	}
	if options.extract != "" {
		if err := verified.Extract(ctx, options.extract); err != nil {
			return fmt.Errorf("the archive is sound, but nothing was extracted: %w", err)
		}
	}

	names, contents := describeFiles(verified.Files)
	if options.format == diag.JSON {
		return diag.WriteJSON(a.stdout, map[string]any{"ok": true, "problems": []archive.Problem{}, "signer": verified.Signer, "files": names, "package": review})
	}
	style := styleFor(a.stdout)
	rows := append([]ship.Row{{Label: "signer", Lines: []string{verified.Signer}}}, review.Rows()...)
	if options.extract != "" {
		rows = append(rows, ship.Row{Label: "extracted to", Lines: []string{options.extract}})
	}
	title := diag.Printable(strings.TrimSpace(review.ID + " " + review.Version))
	_, err = io.WriteString(a.stdout, style.Verdict(true)+" verified "+style.Bold(title)+": "+contents+"\n"+reviewTable(rows, style))
	return err
}

func reviewTable(rows []ship.Row, style diag.Style) string {
	var table strings.Builder
	for _, row := range rows {
		if len(row.Lines) == 0 {
			row.Lines = []string{"none"}
		}
		for _, line := range row.Lines {
			fmt.Fprintf(&table, "  %s %s\n", style.Faint(fmt.Sprintf("%-12s", row.Label)), diag.Printable(line))
			row.Label = ""
		}
	}
	return table.String()
}
