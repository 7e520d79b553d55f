package cli

import (
	"context"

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
			pkg, err := loadPackageOrSource(command.Context(), args, trust)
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

// loadPackageOrSource is loadPackage, which falls back on the working directory if that holds markdown for the host.
func loadPackageOrSource(ctx context.Context, args []string, trust kernel.Trust) (*project.Package, error) {
	pkg, err := loadPackage(ctx, args, trust)
	if err != nil && len(args) == 0 {
		if here, unread := project.Load(ctx, vfs.New(nil), ".", project.Options{Trust: trust}); unread == nil && here.IsSource() {
			return here, nil
		}
	}
	return pkg, err
}
