package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"neuralis/internal/build"
	"neuralis/internal/compiler"
	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/project"
	"neuralis/internal/safewrite"
	"neuralis/internal/self"
	"neuralis/internal/vfs"
)

type compileOptions struct {
	source, interfaceFile, output string
	format                        diag.Format
}

func (a *app) compileCommand() *cobra.Command {
	var options compileOptions
	command := &cobra.Command{
		Use:   "compile IN.js",
		Short: "Compile a script to an Extism module, as extism-js does",
		Long: "Compile a CommonJS script and its interface file to an Extism module.\n\n" +
			"It takes the arguments of extism-js, and runs under that name too. For a package, use `neuralis build`.",
		Example: "  neuralis compile index.js -i index.d.ts -o plugin.wasm",
		Version: fmt.Sprintf("%s (%s)", self.Version(), compiler.EngineVersion),
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			options.source = args[0]
			return a.compile(command.Context(), options)
		},
	}
	command.SetVersionTemplate("neuralis compile {{.Version}}\n")
	flags := command.Flags()
	flags.StringVarP(&options.interfaceFile, "interface-file", "i", "index.d.ts", "the `FILE` that declares the exports and host functions")
	flags.StringVarP(&options.output, "output", "o", "index.wasm", "the `FILE` to write")
	flags.Bool("skip-opt", false, "accepted for extism-js's sake; there is no optimising step to skip")
	flags.BoolP("version", "V", false, "print the version, and the engine's")
	addFormatFlag(command, &options.format)
	return command
}

func (a *app) compile(ctx context.Context, options compileOptions) error {
	var report diag.Report
	output := a.dir.Path(options.output)
	source, err := readCompileInput(a.dir.Path(options.source), output, &report.Findings)
	if err != nil {
		return err
	}
	declarations, err := readCompileInput(a.dir.Path(options.interfaceFile), output, &report.Findings)
	if err != nil {
		return err
	}
	if !report.OK() {
		return a.reportCompile(report, options.format)
	}

	result, findings, err := build.Builder{Compiler: compiler.NewEmbedded()}.Script(ctx, source, declarations)
	for _, log := range result.Logs {
		fmt.Fprintf(a.stderr, "%s: %s\n", log.Level, diag.PrintableLines(log.Text))
	}
	if err != nil {
		return err
	}
	if report.Findings = a.overridesOf(options.source).Merge(report.Findings, findings); !report.OK() {
		return a.reportCompile(report, options.format)
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(output), 0o755), safewrite.Write(output, result.Module, 0o644)); err != nil {
		return fmt.Errorf("cannot write the module: %w", err)
	}
	report.Summary = fmt.Sprintf("%s, %s", options.output, diag.Size(int64(len(result.Module))))
	return a.reportCompile(report, options.format)
}

// reportCompile sends a failure's text to standard error, where a caller of extism-js looks.
func (a *app) reportCompile(report diag.Report, format diag.Format) error {
	if format == diag.Text && !report.OK() {
		return a.reportAside(report)
	}
	return a.report(report, format)
}

func readCompileInput(path, output string, findings *diag.List) (*diag.Source, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, usageError{err}
	}
	input, _ := os.Stat(path)
	if target, err := os.Stat(output); err == nil && os.SameFile(input, target) {
		return nil, usageErrorf("the module would overwrite %s; give -o another name", diag.QuotePath(path))
	}
	return document.Decode(path, string(data), findings), nil
}

// overridesOf finds the overrides for a file that is not loaded as part of a package.
func (a *app) overridesOf(file string) *project.Overrides {
	return project.OverridesFor(vfs.Disk, filepath.Dir(vfs.RealPath(a.dir.Path(file))), "").WithoutFixes()
}
