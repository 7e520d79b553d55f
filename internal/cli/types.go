package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"neuralis/internal/build/types"
	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/scaffold"
)

func (a *app) typesCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "types [DIR]",
		Short: "Write the types and schemas that editors read",
		Long: "Write the declarations of the guest API, of its globals and of each tool's arguments to " + types.Folder + ",\n" +
			"and the JSON Schemas to " + scaffold.SchemasFolder + ". Code without a tsconfig.json gets one.\n" +
			"From then on, every command that builds keeps the declarations up to date.\n\n" +
			`A handler's arguments have the type ToolArgs["NAME"].`,
		Example: "  neuralis types && tsc",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			pkg, err := loadPackage(command.Context(), args, kernel.Declared)
			if err != nil {
				return err
			}
			if faults := types.Faults(pkg.Package); len(faults) > 0 {
				return a.reportAside(diag.Report{Findings: faults, Summary: "no types were written"})
			}
			changes, err := scaffold.WriteEditorFiles(pkg.Package)
			if err != nil {
				return err
			}
			summary := fmt.Sprintf("wrote %s, for %s, and %s", types.Folder, diag.Count(len(pkg.Tools), "tool"), scaffold.SchemasFolder)
			return a.printChanges(pkg.Dir, summary, changes)
		},
	}
}
