package cli

import (
	"cmp"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"neuralis/internal/capability"
	"neuralis/internal/capability/registry"
	"neuralis/internal/diag"
	"neuralis/internal/vfs"
)

func (a *app) capabilityDiffCommand() *cobra.Command {
	var registryDir string
	var format diag.Format
	var strict bool
	command := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Show what one version of a capability changes in another",
		Long: "Show what one version of a capability changes in another. A change that lets it do more, such as\n" +
			"a gate removed or an address added, is marked with !. Each side is a workspace, or SLUG[@VERSION] in --registry.",
		Example: "  neuralis capability diff orders@1 orders@2 --registry registry\n  neuralis capability diff orders@2 . --registry registry --strict",
		Args:    cobra.ExactArgs(2),
		RunE: func(_ *cobra.Command, args []string) error {
			old, err := a.readDiffSide(args[0], registryDir)
			if err != nil {
				return err
			}
			updated, err := a.readDiffSide(args[1], registryDir)
			if err != nil {
				return err
			}
			changes := registry.Diff(old, updated)
			ok := !strict || registry.Marked(changes) == 0
			if format == diag.JSON {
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
	command.Flags().StringVar(&registryDir, "registry", "", "the registry's folder, `REG`")
	command.Flags().BoolVar(&strict, "strict", false, "fail if a change is marked")
	addResultFormatFlag(command, &format, diag.Text)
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
