package cli

import (
	"context"

	"github.com/spf13/cobra"

	"neuralis/internal/build/ui"
	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/project"
	"neuralis/internal/vfs"
)

func (a *app) buildUICommand() *cobra.Command {
	var (
		options ui.Options
		trust   kernel.Trust
		format  diag.Format
		watch   bool
	)
	command := &cobra.Command{
		Use:   "ui [DIR]",
		Short: "Build a first-party package's browser module into dist/app/",
		Long: "Bundle app/host.tsx or app/host.ts, and write host.js, chunks/, host.css and shared-imports.json to dist/app/.\n" +
			"React, the platform's client library and what other packages publish are read from the host, never bundled.\n\n" +
			"A build that fails leaves dist/ as it was.",
		Example: "  neuralis build ui\n  neuralis build ui examples/checklist --watch",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			dir, err := a.onePackage("build ui", args)
			if err != nil {
				return err
			}
			return a.runOn(command.Context(), []string{dir}, watch, func(ctx context.Context, files *vfs.Files) error {
				pkg, err := project.Load(ctx, files, dir, project.Options{Trust: trust})
				if err != nil {
					return err
				}
				result, err := ui.Build(ctx, pkg, options)
				if err != nil {
					return err
				}
				return a.report(result.Report(), format)
			})
		},
	}
	addUIFlags(command, &options)
	addTrustFlag(command, &trust)
	addFormatFlag(command, &format)
	addWatchFlag(command, &watch, "build")
	return command
}

func addUIFlags(command *cobra.Command, options *ui.Options) {
	command.Flags().StringVar(&options.SharedGlobal, "shared-global", "",
		"the `NAME` on globalThis of the host's table of shared modules (default: the installed platform library's, else "+ui.DefaultSharedGlobal+")")
}
