package cli

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"neuralis/internal/build"
	"neuralis/internal/build/dist"
	"neuralis/internal/compiler"
	"neuralis/internal/diag"
	"neuralis/internal/files/vfs"
	"neuralis/internal/kernel"
	"neuralis/internal/kernel/installed"
	"neuralis/internal/load"
)

// autoBuilder is the host's where the kernel is found, and else the local one.
const autoBuilder = "auto"

var builderNames = []string{autoBuilder, string(dist.Host), string(dist.Local)}

type buildOptions struct {
	builder  string
	compiler string
	trust    kernel.Trust
	format   diag.Format
	watch    bool
}

func (a *app) buildCommand() *cobra.Command {
	var options buildOptions
	command := &cobra.Command{
		Use:   "build [DIR]",
		Short: "Build a package's handlers into dist/package.wasm",
		Long: "Validate a package, bundle src/tools/*.ts, src/routes/*.ts and src/lifecycle.ts, and write\n" +
			"index.js, plugin-interface.d.ts, package.wasm and routes.json to dist/.\n\n" +
			"Where @neuralis/package-system is installed, the host's own builder makes them, and a host can load them.\n" +
			"A build that fails leaves dist/ as it was.",
		Example: "  neuralis build\n  neuralis build examples/notes --format json",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if !slices.Contains(builderNames, options.builder) {
				return usageErrorf("unknown builder %s: use %s", diag.Quote(options.builder), diag.OneOf(builderNames))
			}
			backEnd, err := compiler.New(options.compiler)
			if err != nil {
				return usageError{err}
			}
			return a.onceOrWatch(command.Context(), args, options.watch, func(ctx context.Context, files *vfs.Files, dir string) error {
				return a.buildOnce(ctx, backEnd, files, dir, options)
			})
		},
	}
	command.Flags().StringVar(&options.builder, "builder", autoBuilder, "the builder's `NAME`: host, local, or auto for host where "+installed.Name+" is found")
	completeFlag(command, "builder", builderNames)
	command.Flags().StringVar(&options.compiler, "compiler", compiler.Embedded, "the compiler's `NAME`: embedded, or extism-js from the PATH")
	completeFlag(command, "compiler", []string{compiler.Embedded, compiler.ExtismJS})
	addTrustFlag(command, &options.trust)
	addFormatFlag(command, &options.format)
	addWatchFlag(command, &options.watch)
	command.AddCommand(a.buildUICommand())
	return command
}

// buildOnce loads the package, builds it and prints the outcome.
func (a *app) buildOnce(ctx context.Context, backEnd compiler.Compiler, files *vfs.Files, dir string, options buildOptions) error {
	start := time.Now()
	backEnd.Warm(ctx) // the engine loads while the package does
	pkg, err := load.Dir(ctx, files, dir, load.Options{Trust: options.trust})
	if err != nil {
		return err
	}
	hostKernel, err := kernelFor(options.builder, pkg)
	if err != nil {
		return err
	}
	before := dist.MakerIn(dir)
	progress := newProgress(a.stderr)
	result, err := build.Builder{Compiler: backEnd, Kernel: hostKernel, OnStep: progress.show}.Build(ctx, pkg)
	progress.clear()
	for _, line := range result.Logs {
		fmt.Fprintln(a.stderr, styleFor(a.stderr).Faint(line.Level+":"), diag.PrintableLines(line.Text))
	}
	if err != nil {
		return err
	}
	if result.Built && hostKernel == nil && (before == dist.Host || before == dist.Other) {
		fmt.Fprintln(a.stderr, styleFor(a.stderr).Severity(diag.Warning, "warning:"), "the local builder has replaced a module that another builder made")
	}
	result.Elapsed = time.Since(start)
	return a.report(result.Report(), options.format)
}

// kernelFor gives the kernel whose builder the name stands for, or nil for the local builder.
func kernelFor(builder string, pkg *load.Package) (*installed.Kernel, error) {
	if builder == string(dist.Local) {
		return nil, nil
	}
	found, err := installed.Find(pkg.Files, pkg.Dir)
	if err == nil && found == nil && builder == string(dist.Host) {
		return nil, fmt.Errorf("the host's builder is part of %[1]s, which is not installed; run `npm install --save-dev %[1]s`, or name its folder with --kernel", installed.Name)
	}
	return found, err
}
