package cli

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"neuralis/internal/diag"
	"neuralis/internal/kernel"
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

// typesOutcome is what `types` did in one package.
type typesOutcome struct {
	report  diag.Report
	changes scaffold.Changes
}

func (a *app) types(ctx context.Context, args []string) error {
	files := vfs.New(nil)
	selected, err := selectPackages(files, args)
	if err != nil {
		return err
	}
	if selected.several {
		return a.typesOfSeveral(ctx, files, selected)
	}
	outcome, err := writeTypes(ctx, files, selected.dirs[0])
	switch {
	case err != nil:
		return err
	case len(outcome.report.Findings) > 0:
		return a.reportAside(outcome.report)
	}
	return a.printChanges(selected.dirs[0], outcome.report.Summary, outcome.changes)
}

func (a *app) typesOfSeveral(ctx context.Context, files *vfs.Files, selected selection) error {
	var all combinedReport
	err := eachPackage(ctx, selected, func(ctx context.Context, dir string) (typesOutcome, error) {
		return writeTypes(ctx, files, dir)
	}, func(dir string, outcome typesOutcome) {
		all.add(dir, outcome.report)
		for _, path := range outcome.changes.Created {
			all.lines = append(all.lines, "  created "+diag.Printable(shownPath(filepath.Join(dir, path))))
		}
		for _, path := range outcome.changes.Edited {
			all.lines = append(all.lines, "  edited  "+diag.Printable(shownPath(filepath.Join(dir, path))))
		}
		for _, note := range outcome.changes.Notes {
			all.lines = append(all.lines, "  note    "+diag.Printable(note))
		}
	})
	if err != nil {
		return err
	}
	return a.report(all.report("wrote the types of"), diag.Text)
}

func writeTypes(ctx context.Context, files *vfs.Files, dir string) (typesOutcome, error) {
	pkg, err := project.Load(ctx, files, dir, project.Options{Trust: kernel.Declared})
	if err != nil {
		return typesOutcome{}, err
	}
	if faults := project.TypeFaults(pkg.Package); len(faults) > 0 {
		return typesOutcome{report: diag.Report{Findings: faults, Summary: "no types were written"}}, nil
	}
	changes, err := scaffold.WriteEditorFiles(pkg.Package)
	summary := fmt.Sprintf("wrote %s, for %s, and %s", project.TypesFolder, diag.Count(len(pkg.Tools), "tool"), scaffold.SchemasFolder)
	return typesOutcome{diag.Report{Summary: summary}, changes}, err
}
