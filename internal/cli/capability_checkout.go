package cli

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"neuralis/internal/capability"
	"neuralis/internal/capability/registry"
	"neuralis/internal/diag"
)

type checkoutResult struct {
	Slug    string   `json:"slug"`
	Version int      `json:"version"`
	Dir     string   `json:"dir"`
	Files   []string `json:"files"`
}

func (a *app) capabilityCheckoutCommand() *cobra.Command {
	var registryDir string
	var format diag.Format
	command := &cobra.Command{
		Use:   "checkout SLUG[@VERSION] [DIR] --registry REG",
		Short: "Make a workspace from a published version",
		Long: "Make a workspace from a published version, in DIR or else in a folder named after the slug.\n" +
			"It assembles to the same manifest, and no file is overwritten.",
		Example: "  neuralis capability checkout orders@1 orders-1 --registry registry",
		Args:    cobra.RangeArgs(1, 2),
		RunE: func(_ *cobra.Command, args []string) error {
			records, err := a.readRecords(registryDir, args[:1])
			if err != nil {
				return err
			}
			record, dir := records[0], records[0].Slug
			if len(args) > 1 {
				dir = args[1]
			}
			files, err := capability.Checkout(a.dir.Path(dir), record.Manifest)
			if err != nil {
				return err
			}
			lines, paths := []string{}, []string{}
			for _, file := range files {
				lines, paths = append(lines, diag.Printable(filepath.ToSlash(filepath.Join(dir, file.Path)))), append(paths, file.Path)
			}
			if record.Provenance != nil {
				lines = append(lines, "It was imported, so this registry takes no change of it from a workspace.")
			} else if record.Scope == capability.Shared {
				lines = append(lines, fmt.Sprintf("Validate and publish it with --scope %s.", record.Scope))
			}
			result := checkoutResult{record.Slug, record.Version, dir, paths}
			return a.report(diag.Report{Summary: "checked out " + registry.NameVersions(records), Details: lines, Result: result}, format)
		},
	}
	addRegistryFlag(command, &registryDir)
	addResultFormatFlag(command, &format, diag.Text)
	return command
}
