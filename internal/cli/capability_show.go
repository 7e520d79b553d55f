package cli

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"neuralis/internal/capability"
	"neuralis/internal/capability/registry"
	"neuralis/internal/diag"
	"neuralis/internal/vfs"
)

func (a *app) capabilityListCommand() *cobra.Command {
	var f capabilityFlags
	command := &cobra.Command{
		Use:     "list --registry REG",
		Short:   "List a registry's capabilities",
		Example: "  neuralis capability list --registry registry",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			opened, err := registry.Open(a.dir.Path(f.registry))
			if err != nil {
				return err
			}
			records, err := opened.List()
			if err != nil {
				return err
			}
			views := registry.Listings(records)
			if f.format == diag.JSON {
				return diag.WriteJSON(a.stdout, struct {
					Capabilities []registry.Listing `json:"capabilities"`
				}{views})
			}
			if len(views) == 0 {
				fmt.Fprintf(a.stderr, "Nothing is published in %s.\n", diag.Printable(f.registry))
				return nil
			}
			table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
			fmt.Fprintln(table, "SLUG\tVERSION\tSCOPE\tNAME")
			for _, view := range views {
				fmt.Fprintf(table, "%s\t%d\t%s\t%s\n", view.Slug, view.Version, diag.Printable(string(view.Scope)), diag.Printable(view.Name))
			}
			return table.Flush()
		},
	}
	addRegistryFlag(command, &f.registry)
	addResultFormatFlag(command, &f.format)
	return command
}

func (a *app) capabilityShowCommand() *cobra.Command {
	var f capabilityFlags
	var number int
	command := &cobra.Command{
		Use:     "show SLUG[@VERSION] --registry REG",
		Short:   "Print a published capability",
		Example: "  neuralis capability show order-status --registry registry\n  neuralis capability show order-status@1 --registry registry --format text",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if command.Flags().Changed("version") {
				args = []string{fmt.Sprintf("%s@%d", args[0], number)}
			}
			records, err := a.readRecords(f.registry, args)
			if err != nil {
				return err
			}
			record := records[0]
			if f.format == diag.JSON {
				return diag.WriteJSON(a.stdout, registry.NewListing(record))
			}
			others, err := a.lookupIn(f.registry)
			if err != nil {
				return err
			}
			text := registry.PackReview(record, others, styleFor(a.stdout))
			if from := record.Provenance; from != nil {
				text += "\n" + diag.Printable(fmt.Sprintf("Imported from %s, signed by %s.", from.Archive, from.Signer)) + "\n"
			}
			_, err = io.WriteString(a.stdout, text)
			return err
		},
	}
	addRegistryFlag(command, &f.registry)
	addChoiceFlag(command, &f.format, "format", "print the result in `FORMAT`: text or json", "json", "text")
	command.Flags().IntVar(&number, "version", 0, "show version `N` (default: the latest)")
	return command
}

// readRecords reads the capabilities that arguments of the form SLUG or SLUG@VERSION name, once each.
func (a *app) readRecords(registryDir string, args []string) ([]registry.Record, error) {
	opened, err := registry.Open(a.dir.Path(registryDir))
	if err != nil {
		return nil, err
	}
	var records []registry.Record
	named := map[string]int{}
	for _, arg := range args {
		slug, digits, pinned := strings.Cut(strings.TrimPrefix(arg, capability.RefPrefix), "@")
		number, err := strconv.Atoi(digits)
		if pinned && (err != nil || number < 1) {
			return nil, usageErrorf("%s names no version; they count from 1", diag.Quote(arg))
		}
		record, err := opened.Get(slug, number)
		if err != nil {
			return nil, blameRefusal(err)
		}
		if earlier, again := named[slug]; !again {
			named[slug], records = record.Version, append(records, record)
		} else if earlier != record.Version {
			return nil, usageErrorf("%s is named in two versions; choose one", diag.Quote(slug))
		}
	}
	return records, nil
}

func (a *app) capabilityDiffCommand() *cobra.Command {
	var f capabilityFlags
	command := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Show what one version of a capability changes in another",
		Long: "Show what one version of a capability changes in another. A change that lets it do more, such as\n" +
			"a gate removed or an address added, is marked with !. Each side is a workspace, or SLUG[@VERSION] in --registry.",
		Example: "  neuralis capability diff orders@1 orders@2 --registry registry\n  neuralis capability diff orders@2 . --registry registry --strict",
		Args:    cobra.ExactArgs(2),
		RunE: func(_ *cobra.Command, args []string) error {
			old, err := a.readDiffSide(args[0], f.registry)
			if err != nil {
				return err
			}
			updated, err := a.readDiffSide(args[1], f.registry)
			if err != nil {
				return err
			}
			changes := registry.Diff(old, updated)
			ok := !f.strict || registry.Marked(changes) == 0
			if f.format == diag.JSON {
				err = diag.WriteJSON(a.stdout, struct {
					Changes []registry.Change `json:"changes"`
					OK      bool              `json:"ok"`
				}{changes, ok})
			} else {
				_, err = io.WriteString(a.stdout, registry.DescribeChanges(args[0], args[1], changes, styleFor(a.stdout)))
			}
			if err == nil && !ok {
				return errReported
			}
			return err
		},
	}
	command.Flags().StringVar(&f.registry, "registry", "", "the registry's folder, `REG`")
	command.Flags().BoolVar(&f.strict, "strict", false, "fail if a change is marked")
	addResultFormatFlag(command, &f.format)
	return command
}

// readDiffSide takes a workspace with errors too, unless a file of it cannot be read.
func (a *app) readDiffSide(arg, registryDir string) (capability.Manifest, error) {
	slug, _, _ := strings.Cut(strings.TrimPrefix(arg, capability.RefPrefix), "@")
	if capability.ValidSlug(slug) && !vfs.Present(filepath.Join(a.dir.Path(arg), capability.ManifestFile)) {
		if registryDir == "" {
			return capability.Manifest{}, usageErrorf("%s is not a workspace; for a published version, name the registry's folder with --registry", diag.Quote(arg))
		}
		records, err := a.readRecords(registryDir, []string{arg})
		if err != nil {
			return capability.Manifest{}, err
		}
		return records[0].Manifest, nil
	}
	workspace, err := a.loadWorkspace([]string{arg}, capability.Shared, nil)
	if err != nil {
		return capability.Manifest{}, err
	}
	if !workspace.Whole {
		return capability.Manifest{}, cmp.Or(a.reportAside(diag.Report{Findings: workspace.Findings}), errReported)
	}
	return workspace.Manifest, nil
}
