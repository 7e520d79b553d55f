package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"neuralis/internal/build"
	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/project"
	"neuralis/internal/vfs"
)

func (a *app) inspectCommand() *cobra.Command {
	var trust kernel.Trust
	command := &cobra.Command{
		Use:   "inspect [DIR]",
		Short: "Print a package as the host would see it, as JSON",
		Long: "Print a package as the host would see it, as JSON: its tools, routes, markdown, workflows and surfaces.\n\n" +
			"Findings go to standard error. The folder may be any repository with skills, agents or rules in it.",
		Example: "  neuralis inspect | jq '.skills[].id'",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			pkg, err := a.loadToInspect(command.Context(), args, trust)
			if err != nil {
				return err
			}
			inspection, findings := pkg.Inspect(build.InDropFolder(pkg.Dir) || build.IsShipped(pkg.Files, pkg.Dir))
			if err := diag.WriteJSON(a.stdout, inspection); err != nil {
				return err
			}
			return a.reportAside(diag.Report{Findings: pkg.Overrides.Merge(findings)})
		},
	}
	addTrustFlag(command, &trust)
	return command
}

// loadToInspect loads one package. It also takes a folder that the host would read whole, as a source of markdown.
func (a *app) loadToInspect(ctx context.Context, args []string, trust kernel.Trust) (*project.Package, error) {
	files, options := vfs.New(nil), project.Options{Trust: trust}
	selected, err := project.Find(files, a.dir, args)
	if err != nil {
		if len(args) == 0 {
			if here, unread := project.Load(ctx, files, a.dir.Abs("."), options); unread == nil && here.IsSource() {
				return here, nil
			}
		}
		return nil, err
	}
	root := selected.Roots[0]
	pkg, err := project.Load(ctx, files, root, options)
	if err != nil || !selected.Several {
		return pkg, err
	}
	standsAlone := func(dir string) bool { return kernel.HasManifest(files, dir) || build.InDropFolder(dir) }
	others := slices.DeleteFunc(slices.Clone(selected.Dirs), func(dir string) bool { return dir == root })
	if !slices.Contains(selected.Dirs, root) && (len(pkg.Groups) == 0 || slices.ContainsFunc(others, standsAlone)) {
		return nil, needsOne("inspect", selected)
	}
	a.warn("the folder is read as a whole; name one of its packages to inspect that:%s", selected.List(others))
	return pkg, nil
}
