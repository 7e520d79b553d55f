package cli

import (
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"neuralis/internal/capability"
	"neuralis/internal/diag"
	"neuralis/internal/scaffold"
)

func (a *app) schemaCommand() *cobra.Command {
	names := slices.Concat(scaffold.SchemaNames, capability.SchemaNames())
	return &cobra.Command{
		Use:   "schema [manifest|tool|workflow|testing|capability[-SECTION]]",
		Short: "Print the JSON Schema of a package's or a capability's files",
		Long: "Print the JSON Schema of package.json, a tool, a workflow or testing.json; or of a capability's\n" +
			"capability.json or one of its sections, such as capability-logic. With no name, print an object of them all.",
		Example:   "  neuralis schema tool > tool.schema.json",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: names,
		RunE: func(_ *cobra.Command, args []string) error {
			schemas := scaffold.Schemas()
			maps.Copy(schemas, capability.Schemas())
			if len(args) == 0 {
				return diag.WriteJSON(a.stdout, schemas)
			}
			schema, known := schemas[args[0]]
			if !known {
				return usageErrorf("no schema is named %s; %suse %s", diag.Quote(args[0]), diag.DidYouMean(args[0], names), diag.OneOf(names))
			}
			_, err := a.stdout.Write(schema)
			return err
		},
	}
}
