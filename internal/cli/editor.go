package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"

	"github.com/spf13/cobra"

	"neuralis/internal/capability"
	"neuralis/internal/diag"
	"neuralis/internal/lsp"
	"neuralis/internal/project"
	"neuralis/internal/scaffold"
	"neuralis/internal/self"
	"neuralis/internal/vfs"
)

func (a *app) typesCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "types [DIR...]",
		Short: "Write the types and schemas that editors read",
		Long: "Write the declarations of ctx, of the sandbox's globals and of each tool's arguments to " + project.TypesFolder + ",\n" +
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
		changes, err := scaffold.WriteEditorFiles(ctx, pkg.Package)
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

func (a *app) lspCommand() *cobra.Command {
	var check checkOptions
	options := lsp.Options{Version: self.Version()}
	command := &cobra.Command{
		Use:   "lsp",
		Short: "Serve findings, fixes and completion to an editor",
		Long: "Speak the Language Server Protocol on standard input and output. An editor starts this command.\n\n" +
			"It gives the findings of check and of capability validate as you type. No package code runs, and no file of yours is written.",
		Example: "  neuralis lsp\n  neuralis lsp --trust trusted",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := check.readFiles(a.dir); err != nil {
				return err
			}
			options.Check = check.Options
			runtime.GC() // ends postponeCollection, which is for short commands
			err := lsp.Serve(command.Context(), a.stdin, a.stdout, options)
			if errors.Is(err, lsp.ErrNoShutdown) {
				return packageFault{err}
			}
			return err
		},
	}
	command.Flags().Bool("stdio", true, "use standard input and output, the only transport; some editors pass this")
	addLintFlags(command, &check)
	addScopeFlag(command, &options.Scope)
	return command
}
