package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"neuralis/internal/build"
	"neuralis/internal/compiler"
	"neuralis/internal/diag"
	"neuralis/internal/hostkit"
	"neuralis/internal/kernel"
	"neuralis/internal/project"
	"neuralis/internal/vfs"
)

// autoBuilder is the host's where the kernel is found, and else the local one.
const autoBuilder = "auto"

var builderNames = []string{autoBuilder, string(build.HostBuilder), string(build.LocalBuilder)}

type buildOptions struct {
	builder  string
	compiler string
	trust    kernel.Trust
	format   diag.Format
	watch    bool
	several  bool // a package without code is then no fault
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
			if !slices.Contains(builderNames, options.builder) {
				return usageErrorf("unknown builder %s: use %s", diag.Quote(options.builder), diag.OneOf(builderNames))
			}
			backEnd, err := compiler.New(options.compiler)
			if err != nil {
				return usageError{err}
			}
			selected, err := selectPackages(vfs.New(nil), args)
			if err != nil {
				return err
			}
			options.several = selected.several
			return a.runOn(command.Context(), selected, nil, options.watch, func(ctx context.Context, files *vfs.Files, dir string) error {
				backEnd.Warm(ctx) // the engine loads while the packages do
				if selected.several {
					return a.buildSeveral(ctx, backEnd, files, selected, options)
				}
				return a.buildOnce(ctx, backEnd, files, dir, options)
			})
		},
	}
	command.Flags().StringVar(&options.builder, "builder", autoBuilder, "the builder's `NAME`: host, local, or auto for host where "+hostkit.Name+" is found")
	completeFlag(command, "builder", builderNames)
	addCompilerFlag(command, &options.compiler)
	addTrustFlag(command, &options.trust)
	addFormatFlag(command, &options.format)
	addWatchFlag(command, &options.watch)
	command.AddCommand(a.buildUICommand())
	return command
}

// buildOnce loads the package, builds it and prints the outcome.
func addCompilerFlag(command *cobra.Command, name *string) {
	command.Flags().StringVar(name, "compiler", compiler.Embedded, "the compiler's `NAME`: embedded, or extism-js from the PATH, which a host uses")
	completeFlag(command, "compiler", []string{compiler.Embedded, compiler.ExtismJS})
}

func (a *app) buildOnce(ctx context.Context, backEnd compiler.Compiler, files *vfs.Files, dir string, options buildOptions) error {
	progress := newProgress(a.stderr)
	outcome, err := buildPackage(ctx, build.Builder{Compiler: backEnd, OnStep: progress.show, OnStart: progress.announce}, files, dir, options)
	progress.clear()
	if a.printAsides("", outcome); err != nil {
		return err
	}
	return a.report(outcome.report, options.format)
}

func (a *app) buildSeveral(ctx context.Context, backEnd compiler.Compiler, files *vfs.Files, selected selection, options buildOptions) error {
	var all combinedReport
	var outcomes []buildOutcome
	var notices []string
	progress := newProgress(a.stderr)
	progress.show("building " + diag.Count(len(selected.dirs), "package"))
	err := eachPackage(ctx, selected, func(ctx context.Context, dir string) (buildOutcome, error) {
		return buildPackage(ctx, build.Builder{Compiler: backEnd, OnStart: progress.announce}, files, dir, options)
	}, func(dir string, outcome buildOutcome) {
		if _, notice, ok := strings.Cut(outcome.report.Summary, "\n"); ok && !slices.Contains(notices, notice) {
			notices = append(notices, notice)
		}
		outcome.report.Summary = outcome.untimed
		all.add(dir, outcome.report)
		outcomes = append(outcomes, outcome)
		progress.show(fmt.Sprintf("building, %d of %d done", len(outcomes), len(selected.dirs)))
	})
	progress.clear()
	for i, outcome := range outcomes {
		a.printAsides(diag.Printable(shownPath(selected.dirs[i]))+": ", outcome)
	}
	if err != nil {
		return err
	}
	all.lines = append(all.lines, notices...)
	return a.report(all.report("built"), options.format)
}

// A buildOutcome is what there is to print of a build. It does not keep the module in memory.
type buildOutcome struct {
	report  diag.Report
	untimed string // the summary, the same at every run
	logs    []compiler.Log
}

func buildPackage(ctx context.Context, builder build.Builder, files *vfs.Files, dir string, options buildOptions) (buildOutcome, error) {
	start := time.Now()
	pkg, err := project.Load(ctx, files, dir, project.Options{Trust: options.trust})
	if err != nil {
		return buildOutcome{}, err
	}
	if builder.Kernel, err = kernelFor(options.builder, pkg); err != nil {
		return buildOutcome{}, err
	}
	if builder.Kernel == nil && options.builder == autoBuilder && pkg.HasHandlers() {
		if err := build.CheckLocalFits(pkg); err != nil {
			return buildOutcome{}, err
		}
	}
	result, err := builder.Build(ctx, pkg)
	if err != nil {
		return buildOutcome{logs: result.Logs}, err
	}
	if options.several && result.NeedsNoBuild() {
		report := result.ReportWithoutBuild()
		return buildOutcome{report: report, untimed: report.Summary}, nil
	}
	result.Elapsed = time.Since(start)
	return buildOutcome{report: result.Report(), untimed: result.UntimedSummary(), logs: result.Logs}, nil
}

// printAsides prints what goes to standard error, with a prefix before each message.
func (a *app) printAsides(prefix string, outcome buildOutcome) {
	for _, line := range outcome.logs {
		fmt.Fprintln(a.stderr, styleFor(a.stderr).Faint(prefix+line.Level+":"), diag.PrintableLines(line.Text))
	}
}

// kernelFor gives the kernel whose builder the name stands for, or nil for the local builder.
func kernelFor(builder string, pkg *project.Package) (*hostkit.Kit, error) {
	if builder == string(build.LocalBuilder) {
		return nil, nil
	}
	if pkg.Kit == nil && builder == string(build.HostBuilder) {
		return nil, fmt.Errorf("the host's builder is part of %[1]s, which is not installed; run `npm install --save-dev %[1]s`, or name its folder with --kernel", hostkit.Name)
	}
	return pkg.Kit, nil
}
