package cli

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"neuralis/internal/capability"
	"neuralis/internal/diag"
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
			var lines []string
			for _, file := range files {
				lines = append(lines, diag.Printable(filepath.ToSlash(filepath.Join(dir, file.Path))))
			}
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
