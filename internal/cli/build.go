package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"neuralis/internal/build"
	"neuralis/internal/compiler"
	"neuralis/internal/diag"
	"neuralis/internal/files/vfs"
	"neuralis/internal/kernel"
	"neuralis/internal/load"
)

type buildOptions struct {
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
			"A build that fails leaves dist/ as it was.",
		Example: "  neuralis build\n  neuralis build examples/notes --format json",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			backEnd, err := compiler.New(options.compiler)
			if err != nil {
				return usageError{err}
			}
			return a.onceOrWatch(command.Context(), args, options.watch, func(ctx context.Context, files *vfs.Files, dir string) error {
				return a.buildOnce(ctx, backEnd, files, dir, options)
			})
		},
	}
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
	progress := newProgress(a.stderr)
	result, err := build.Builder{Compiler: backEnd, OnStep: progress.show}.Build(ctx, pkg)
	progress.clear()
	for _, line := range result.Logs {
		fmt.Fprintln(a.stderr, styleFor(a.stderr).Faint(line.Level+":"), diag.PrintableLines(line.Text))
	}
	if err != nil {
		return err
	}
	result.Elapsed = time.Since(start)
	return a.report(result.Report(), options.format)
}
