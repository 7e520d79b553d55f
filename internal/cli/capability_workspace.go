package cli

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"neuralis/internal/capability"
	"neuralis/internal/capability/registry"
	"neuralis/internal/diag"
	"neuralis/internal/safewrite"
)

func (a *app) capabilityInitCommand() *cobra.Command {
	var metadata capability.Metadata
	command := &cobra.Command{
		Use:     "init [DIR] --slug SLUG",
		Short:   "Start a capability's workspace",
		Example: "  neuralis capability init order-status --slug order-status",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			dir := "."
			if len(args) > 0 {
				dir = args[0]
			}
			if !command.Flags().Changed("slug") {
				return usageErrorf("--slug is needed: the name by which drafts refer to the capability, which can never change")
			}
			if !capability.ValidSlug(metadata.Slug) {
				return usageErrorf("%s is not a valid slug; use %s", diag.Quote(metadata.Slug), capability.SlugForm)
			}
			metadata.Command = a.invocation
			files, err := capability.Init(a.dir.Path(dir), metadata)
			if err != nil {
				return err
			}
			lines, _ := listFiles(dir, files)
			lines = append(lines, a.invocation.Rewrite("Declare its tools in tools.json and write prompt.md; then run `neuralis capability validate`."))
			return a.report(diag.Report{Summary: "created the capability " + metadata.Slug, Details: lines}, diag.Text)
		},
	}
	flags := command.Flags()
	flags.StringVar(&metadata.Slug, "slug", "", "the `SLUG` by which drafts refer to it")
	flags.StringVar(&metadata.Name, "name", "", "the `NAME` that people see (default: from the slug)")
	flags.StringVar(&metadata.Description, "description", "", "a `TEXT` that says what it does")
	flags.StringVar(&metadata.Category, "category", "", "its industry or pack, by `NAME` (default: general)")
	return command
}

type checkoutResult struct {
	Slug    string   `json:"slug"`
	Version int      `json:"version"`
	Dir     string   `json:"dir"`
	Files   []string `json:"files"`
}

func (a *app) capabilityCheckoutCommand() *cobra.Command {
	var f capabilityFlags
	command := &cobra.Command{
		Use:   "checkout SLUG[@VERSION] [DIR] --registry REG",
		Short: "Make a workspace from a published version",
		Long: "Make a workspace from a published version, in DIR or else in a folder named after the slug.\n" +
			"It assembles to the same manifest, and no file is overwritten.",
		Example: "  neuralis capability checkout orders@1 orders-1 --registry registry",
		Args:    cobra.RangeArgs(1, 2),
		RunE: func(_ *cobra.Command, args []string) error {
			records, err := a.readRecords(f.registry, args[:1])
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
			lines, paths := listFiles(dir, files)
			if record.Provenance != nil {
				lines = append(lines, "It was imported, so this registry takes no change of it from a workspace.")
			} else if record.Scope == capability.Shared {
				lines = append(lines, fmt.Sprintf("Validate and publish it with --scope %s.", record.Scope))
			}
			result := checkoutResult{record.Slug, record.Version, dir, paths}
			return a.report(diag.Report{Summary: "checked out " + registry.NameVersions(records), Details: lines, Result: result}, f.format)
		},
	}
	addRegistryFlag(command, &f.registry)
	addResultFormatFlag(command, &f.format)
	return command
}

// listFiles returns the files' paths from the working directory, to print, and from their own folder.
func listFiles(dir string, files []safewrite.File) (lines, paths []string) {
	for _, file := range files {
		lines, paths = append(lines, diag.Printable(filepath.ToSlash(filepath.Join(dir, file.Path)))), append(paths, file.Path)
	}
	return lines, paths
}

func (a *app) capabilityValidateCommand() *cobra.Command {
	var f capabilityFlags
	command := &cobra.Command{
		Use:     "validate [DIR]",
		Short:   "Check a workspace against the manifest contract",
		Example: "  neuralis capability validate\n  neuralis capability validate payments --scope shared --format json",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			workspace, err := a.loadLinkedWorkspace(args, f.scope, f.registry)
			if err != nil {
				return err
			}
			workspace.Findings.Add(a.checkPython(command.Context(), workspace.Manifest)...)
			if err := command.Context().Err(); err != nil {
				return err
			}
			return a.report(diag.Report{Findings: workspace.Findings, Strict: f.strict, Summary: fmt.Sprintf("%s in the %s scope", workspace.Name(), f.scope)}, f.format)
		},
	}
	addScopeFlag(command, &f.scope)
	addFormatFlag(command, &f.format)
	command.Flags().BoolVar(&f.strict, "strict", false, "fail on warnings too")
	command.Flags().StringVar(&f.registry, "registry", "", "look up the required capabilities in the registry `REG`")
	return command
}
