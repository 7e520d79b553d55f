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

type validateOptions struct {
	trust   kernel.Trust
	format  diag.Format
	askHost bool
}

func (a *app) validateCommand() *cobra.Command {
	var options validateOptions
	command := &cobra.Command{
		Use:   "validate [DIR...]",
		Short: "Say whether the host would load a package",
		Long: "Say what the host's loader would say of a package, without running any of its code.\n\n" +
			"An error means that the host refuses the package. A warning means that it loads.\n" + workspaceHelp,
		Example: "  neuralis validate\n  neuralis validate --trust first-party packages/notes",
		RunE: func(command *cobra.Command, args []string) error {
			return a.validate(command.Context(), args, options)
		},
	}
	command.Flags().BoolVar(&options.askHost, "admission", false, "also run the installed host's own admission check, under Node")
	addTrustFlag(command, &options.trust)
	addFormatFlag(command, &options.format)
	return command
}

func (a *app) validate(ctx context.Context, args []string, options validateOptions) error {
	files, progress := vfs.New(nil), &progress{out: a.stderr} // there are no steps to show
	selected, err := a.allPackages(files, args)
	if err != nil {
		return err
	}
	report, err := selected.Report(ctx, "the host loads", func(ctx context.Context, dir string) (diag.Report, error) {
		pkg, err := project.Load(ctx, files, dir, project.Options{Trust: options.trust})
		if err != nil {
			return diag.Report{}, err
		}
		if options.askHost {
			var refusals diag.List
			refusals, err = project.CheckAdmission(ctx, pkg.Package, project.AdmissionTimeout, progress.announce)
			pkg.Findings.Add(refusals...)
		}
		return pkg.Report(), err
	})
	if err != nil {
		return err
	}
	return a.report(report, options.format)
}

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
			return a.reportAside(diag.Report{Findings: pkg.Overrides.ForHost().Merge(findings)})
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
