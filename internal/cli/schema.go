package cli

import (
	"github.com/spf13/cobra"

	"neuralis/internal/diag"
	"neuralis/internal/scaffold"
)

func (a *app) schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "schema [manifest|tool|workflow|testing]",
		Short:     "Print the JSON Schema of a package's files",
		Long:      "Print the JSON Schema of package.json, a tool, a workflow or testing.json. With no name, print an object of all four.",
		Example:   "  neuralis schema tool > tool.schema.json",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: scaffold.SchemaNames,
		RunE: func(_ *cobra.Command, args []string) error {
			schemas := scaffold.Schemas()
			if len(args) == 0 {
				return diag.WriteJSON(a.stdout, schemas)
			}
			schema, known := schemas[args[0]]
			if !known {
				return usageErrorf("no schema is named %s; %suse %s", diag.Quote(args[0]), diag.DidYouMean(args[0], scaffold.SchemaNames), diag.OneOf(scaffold.SchemaNames))
			}
			_, err := a.stdout.Write(schema)
			return err
		},
	}
}
