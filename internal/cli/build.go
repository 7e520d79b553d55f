package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"neuralis/internal/build"
	"neuralis/internal/build/ui"
	"neuralis/internal/compiler"
	"neuralis/internal/diag"
	"neuralis/internal/hostkit"
	"neuralis/internal/kernel"
	"neuralis/internal/project"
	"neuralis/internal/vfs"
)

type buildOptions struct {
	builder  build.Maker
	compiler string
	trust    kernel.Trust
	format   diag.Format
	watch    bool
	analyze  bool
}

func (a *app) buildCommand() *cobra.Command {
	var options buildOptions
	command := &cobra.Command{
		Use:   "build [DIR...]",
		Short: "Build a package's handlers into dist/package.wasm",
		Long: "Validate a package, bundle src/tools/*.ts, src/routes/*.ts and src/lifecycle.ts, and write\n" +
			"index.js, plugin-interface.d.ts, package.wasm and routes.json to dist/.\n\n" +
			"Where @neuralis/package-system is installed, the host's own builder makes them, and a host can load them.\n" +
			"Otherwise the module is a local one, and it takes --builder local to put that where a host would load it.\n" +
			"A build that fails leaves dist/ as it was. " + workspaceHelp,
		Example: "  neuralis build\n  neuralis build examples/notes --format json",
		RunE: func(command *cobra.Command, args []string) error {
			backEnd, err := compiler.New(options.compiler)
			if err != nil {
				return usageError{err}
			}
			backEnd.Warm(command.Context()) // the engine loads while the packages do
			selected, err := a.listedPackages(args)
			if err != nil {
				return err
			}
			return a.runOn(command.Context(), selected.Dirs, options.watch, func(ctx context.Context, files *vfs.Files) error {
				return a.build(ctx, backEnd, files, selected, options)
			})
		},
	}
	addChoiceFlag(command, &options.builder, "builder", "the builder's `NAME`: host, local, or auto for host where "+hostkit.Name+" is found",
		"auto", string(build.HostBuilder), string(build.LocalBuilder))
	command.Flags().BoolVar(&options.analyze, "analyze", false, "also say what the module is made of, and what brought each part in")
	addCompilerFlag(command, &options.compiler)
	addTrustFlag(command, &options.trust)
	addFormatFlag(command, &options.format)
	addWatchFlag(command, &options.watch, "build")
	command.AddCommand(a.buildUICommand())
	return command
}

func (a *app) build(ctx context.Context, backEnd compiler.Compiler, files *vfs.Files, selected *project.Selection, options buildOptions) error {
	progress := newProgress(a.stderr)
	report, err := selected.Report(ctx, "built", func(ctx context.Context, dir string) (report diag.Report, err error) {
		start, prefix := time.Now(), selected.Prefix(dir)
		pkg, err := project.Load(ctx, files, dir, project.Options{Trust: options.trust})
		if err != nil {
			return report, err
		}
		builder := build.Builder{Compiler: backEnd, OnStep: func(step string) { progress.show(prefix + step) }, OnStart: progress.announce}
		if builder.Kernel, err = build.KernelFor(options.builder, pkg); err != nil {
			return report, err
		}
		result, err := builder.Build(ctx, pkg)
		for _, line := range result.Logs {
			progress.print(styleFor(a.stderr).Faint(prefix+line.Level+":"), diag.PrintableLines(line.Text))
		}
		if err != nil {
			return report, err
		}
		result.Elapsed = time.Since(start)
		if options.analyze {
			err = result.MeasureSizes(ctx)
		}
		return result.Report(selected.Several), err
	})
	progress.clear()
	if err != nil {
		return err
	}
	return a.report(report, options.format)
}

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
