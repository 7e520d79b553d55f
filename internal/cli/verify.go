package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"neuralis/internal/archive"
	"neuralis/internal/diag"
	"neuralis/internal/pack"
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
		Long: "Verify that an archive is exactly what a trusted key signed, and show what the package asks for.\n\n" +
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
			return a.verify(args[0], options)
		},
	}
	flags := command.Flags()
	flags.StringArrayVar(&options.keyFiles, "key", nil, "trust the public keys in `FILE`; may be repeated")
	flags.StringVar(&options.extract, "extract", "", "write the package's files to `DIR`")
	addResultFormatFlag(command, &options.format, diag.Text)
	return command
}

func (a *app) verify(path string, options verifyOptions) error {
	trusted, err := archive.ReadPublicKeys(options.keyFiles...)
	if err != nil {
		return err
	}
	verified, err := archive.VerifyFile(path, pack.Kind, trusted)
	if refusal, refused := errors.AsType[*archive.Refusal](err); refused && options.format == diag.JSON {
		return cmp.Or(diag.WriteJSON(a.stdout, map[string]any{"ok": false, "problems": refusal.Problems}), errReported)
	} else if refused {
		return packageFault{err}
	} else if err != nil {
		return err
	}
	review, err := pack.Inspect(verified)
	if err != nil {
		return err
	}
	if options.extract != "" {
		if err := verified.Extract(options.extract); err != nil {
			return fmt.Errorf("the archive is sound, but nothing was extracted: %w", err)
		}
	}

	names, contents := describeFiles(verified.Files)
	if options.format == diag.JSON {
		return diag.WriteJSON(a.stdout, map[string]any{"ok": true, "problems": []archive.Problem{}, "signer": verified.Signer, "files": names, "package": review})
	}
	style := styleFor(a.stdout)
	table := reviewTable{style: style}
	table.row("signer", verified.Signer)
	table.review(review)
	if options.extract != "" {
		table.row("extracted to", options.extract)
	}
	title := diag.Printable(strings.TrimSpace(review.ID + " " + review.Version))
	_, err = io.WriteString(a.stdout, style.Verdict(true)+" verified "+style.Bold(title)+": "+contents+"\n"+table.text)
	return err
}

type reviewTable struct {
	style diag.Style
	text  string
}

func (t *reviewTable) review(review *pack.Review) {
	t.row("trust", review.Trust.String())
	t.row("runtime", cmp.Or(review.Runtime, "none"))
	t.row("tools", grouped(review.Tools)...)
	var routes []string
	for _, route := range review.Routes {
		routes = append(routes, fmt.Sprintf("%s %s (%s)", strings.Join(route.Methods, ","), route.Pattern, cmp.Or(route.Feature, "open to anyone")))
	}
	if review.RoutesUnreadable {
		routes = append(routes, "perhaps others: the built routes are in a form that neuralis cannot read")
	}
	t.row("routes", routes...)
	t.row("features", grouped(map[string][]string{"provides": review.ProvidedFeatures, "uses": review.UsedFeatures})...)
	t.row("role grants", grouped(review.RoleGrants)...)
	t.row("credentials", review.Credentials...)
	t.row("content", grouped(review.Content)...)
	t.row("programs", review.Programs...)
	if review.Errors > 0 {
		t.row("warning", fmt.Sprintf("the host would refuse it at this tier, for %s; run `neuralis validate` on its files", diag.Count(review.Errors, "error")))
	}
}

func (t *reviewTable) row(label string, lines ...string) {
	if len(lines) == 0 {
		lines = []string{"none"}
	}
	for _, line := range lines {
		t.text += fmt.Sprintf("  %s %s\n", t.style.Faint(fmt.Sprintf("%-12s", label)), diag.Printable(line))
		label = ""
	}
}

// grouped gives a line for each group that has names.
func grouped(groups map[string][]string) []string {
	var lines []string
	for _, group := range slices.Sorted(maps.Keys(groups)) {
		if names := groups[group]; len(names) > 0 {
			lines = append(lines, group+": "+strings.Join(names, ", "))
		}
	}
	return lines
}
