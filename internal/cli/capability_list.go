package cli

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"neuralis/internal/capability"
	"neuralis/internal/capability/registry"
	"neuralis/internal/diag"
)

func (a *app) capabilityListCommand() *cobra.Command {
	var registryDir string
	var format diag.Format
	command := &cobra.Command{
		Use:     "list --registry REG",
		Short:   "List a registry's capabilities",
		Example: "  neuralis capability list --registry registry",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			opened, err := registry.Open(a.dir.Path(registryDir))
			if err != nil {
				return err
			}
			records, err := opened.List()
			if err != nil {
				return err
			}
			views := registry.Listings(records)
			if format == diag.JSON {
				return diag.WriteJSON(a.stdout, struct {
					Capabilities []registry.Listing `json:"capabilities"`
				}{views})
			}
			if len(views) == 0 {
				fmt.Fprintf(a.stderr, "Nothing is published in %s.\n", diag.Printable(registryDir))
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
	addRegistryFlag(command, &registryDir)
	addResultFormatFlag(command, &format, diag.Text)
	return command
}

func (a *app) capabilityShowCommand() *cobra.Command {
	var registryDir string
	var format diag.Format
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
			records, err := a.readRecords(registryDir, args)
			if err != nil {
				return err
			}
			record := records[0]
			if format == diag.JSON {
				return diag.WriteJSON(a.stdout, registry.NewListing(record))
			}
			others, err := a.lookupIn(registryDir)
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
	addRegistryFlag(command, &registryDir)
	addResultFormatFlag(command, &format, diag.JSON)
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
