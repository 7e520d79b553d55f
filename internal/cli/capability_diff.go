package cli

import (
	"cmp"
	"fmt"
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
				err = diag.WriteJSON(a.stdout, map[string]any{"ok": ok, "changes": changes})
			} else {
				_, err = io.WriteString(a.stdout, describeChanges(args[0], args[1], changes, styleFor(a.stdout)))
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
	if capability.ValidSlug(slug) && !vfs.Present(filepath.Join(arg, capability.ManifestFile)) {
		if registryDir == "" {
			return capability.Manifest{}, usageErrorf("%s is not a workspace; for a published version, name the registry's folder with --registry", diag.Quote(arg))
		}
		records, err := readRecords(registryDir, []string{arg})
		if err != nil {
			return capability.Manifest{}, err
		}
		return records[0].Manifest, nil
	}
	workspace, err := loadWorkspace(vfs.New(nil), []string{arg}, capability.Shared, nil)
	if err != nil {
		return capability.Manifest{}, err
	}
	if !workspace.Whole {
		return capability.Manifest{}, cmp.Or(a.reportAside(diag.Report{Findings: workspace.Findings}), errReported)
	}
	return workspace.Manifest, nil
}

func describeChanges(old, updated string, changes []registry.Change, style diag.Style) string {
	tally := "no changes"
	if len(changes) > 0 {
		tally = fmt.Sprintf("%s, %d marked", diag.Count(len(changes), "change"), registry.Marked(changes))
	}
	return style.Bold(diag.Printable(fmt.Sprintf("From %s to %s: %s", old, updated, tally))) + "\n" + registry.DiffText(changes, style)
}

// changesSince compares a record with the version that the registry has before it. It gives none for a first version.
func changesSince(opened *registry.Registry, record registry.Record, style diag.Style) (changes []registry.Change, text string, err error) {
	previous, found, err := opened.Before(record.Slug, record.Version)
	if err != nil || !found {
		return []registry.Change{}, "", err
	}
	changes = registry.Diff(previous.Manifest, record.Manifest)
	name := func(record registry.Record) string { return fmt.Sprintf("%s@%d", record.Slug, record.Version) }
	return changes, describeChanges(name(previous), name(record), changes, style), nil
}
