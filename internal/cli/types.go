package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"neuralis/internal/diag"
	"neuralis/internal/project"
	"neuralis/internal/scaffold"
	"neuralis/internal/vfs"
)

func (a *app) typesCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "types [DIR...]",
		Short: "Write the types and schemas that editors read",
		Long: "Write the declarations of the guest API, of its globals and of each tool's arguments to " + project.TypesFolder + ",\n" +
			"and the JSON Schemas to " + scaffold.SchemasFolder + ". Code without a tsconfig.json gets one.\n" +
			"From then on, every command that builds keeps the declarations up to date.\n\n" +
			`A handler's arguments have the type ToolArgs["NAME"].` + "\n" + workspaceHelp,
		Example: "  neuralis types && tsc",
		RunE: func(command *cobra.Command, args []string) error {
			return a.types(command.Context(), args)
		},
	}
}

func (a *app) types(ctx context.Context, args []string) error {
	selected, err := a.listedPackages(args)
	if err != nil {
		return err
	}
	files := vfs.New(nil)
	report, err := selected.Report(ctx, "wrote the types of", func(ctx context.Context, dir string) (diag.Report, error) {
		pkg, err := project.Load(ctx, files, dir, project.Options{})
		if err != nil {
			return diag.Report{}, err
		}
		if faults := project.TypeFaults(pkg.Package); len(faults) > 0 {
			return diag.Report{Findings: faults, Summary: "no types were written"}, nil
		}
		changes, err := scaffold.WriteEditorFiles(pkg.Package)
		summary := fmt.Sprintf("wrote %s, for %s, and %s", project.TypesFolder, diag.Count(len(pkg.Tools), "tool"), scaffold.SchemasFolder)
		return diag.Report{Summary: summary, Details: a.listChanges(dir, changes)}, err
	})
	switch {
	case err != nil:
		return err
	case !selected.Several && len(report.Findings) > 0:
		return a.reportAside(report)
	}
	return a.report(report, diag.Text)
}
