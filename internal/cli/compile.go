package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"neuralis/internal/atomicfile"
	"neuralis/internal/compiler"
	"neuralis/internal/diag"
	"neuralis/internal/document"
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
		Version: fmt.Sprintf("%s (%s)", version(), compiler.EngineVersion),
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
	backEnd, err := compiler.New(compiler.Embedded)
	if err != nil {
		return err
	}
	var report diag.Report
	source, err := readCompileInput(options.source, options.output, &report.Findings)
	if err != nil {
		return err
	}
	declarations, err := readCompileInput(options.interfaceFile, options.output, &report.Findings)
	if err != nil {
		return err
	}
	if !report.OK() {
		return a.reportCompile(report, options.format)
	}

	result, err := backEnd.Compile(ctx, compiler.Program{Source: programText(source), Interface: programText(declarations)})
	for _, log := range result.Logs {
		fmt.Fprintf(a.stderr, "%s: %s\n", log.Level, diag.PrintableLines(log.Text))
	}
	if fault, ok := errors.AsType[*compiler.ProgramError](err); ok {
		report.Findings.Add(compileFinding(fault, source, declarations))
		return a.reportCompile(report, options.format)
	} else if err != nil {
		return err
	}
	if result.ReadClock {
		report.Findings.Add(frozenFinding("the clock", result.ClockFrames, source))
	}
	if result.ReadRandom {
		report.Findings.Add(frozenFinding("a random number", result.RandomFrames, source))
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(options.output), 0o755), atomicfile.Write(options.output, result.Module, 0o644)); err != nil {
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
		return nil, usageErrorf("the module would overwrite %s; give -o another name", diag.Quote(path))
	}
	return document.Decode(path, string(data), findings), nil
}

// programText drops a BOM, so that the compiler's columns agree with the source's.
func programText(source *diag.Source) []byte {
	return []byte(strings.TrimPrefix(source.Text, diag.BOM))
}

func compileFinding(fault *compiler.ProgramError, source, declarations *diag.Source) diag.Finding {
	rule, hint := diag.BuildLoadFailed, "top-level code runs while the module is built; move what needs the host into a function"
	switch fault.Fault {
	case compiler.BadSyntax:
		rule, hint = diag.BuildSyntax, "the input is plain JavaScript in CommonJS form; turn TypeScript or ES modules into that with esbuild --bundle --format=cjs"
	case compiler.BadInterface:
		rule, source = diag.CompileBadInterface, declarations
	case compiler.MissingExport:
		rule, source = diag.CompileMissingExport, declarations
	}
	if strings.Contains(fault.Message, "require is not defined") {
		hint = "a module is one script; bundle its dependencies into it with esbuild --bundle --format=cjs"
	} else if strings.HasSuffix(fault.Message, " is not defined") {
		hint = "check the spelling; a module is neither Node nor a browser, so bundle a polyfill for any global that it lacks"
	}
	return rule.At(placeIn(source, fault.Line, fault.Column), "%s", fault.Message).WithHint("%s", cmp.Or(fault.Hint, hint))
}

func frozenFinding(what string, frames []compiler.Frame, source *diag.Source) diag.Finding {
	place := diag.InFile(source.Path)
	if len(frames) > 0 {
		place = placeIn(source, frames[0].Line, frames[0].Column)
	}
	return diag.BuildFrozenValue.At(place, "top-level code reads %s, and what it keeps is frozen into the module", what).
		WithHint("read it inside an exported function")
}

// placeIn converts one of the compiler's places, whose column counts bytes.
func placeIn(source *diag.Source, line, column int) diag.Place {
	if line == 0 {
		return diag.InFile(source.Path)
	}
	start, end := source.Line(line)
	at := min(start+max(column-1, 0), end)
	return source.Span(at, at)
}
