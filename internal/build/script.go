package build

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"neuralis/internal/build/layer"
	"neuralis/internal/bundler"
	"neuralis/internal/compiler"
	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
)

// Script compiles a lone script with its interface file, as extism-js does. There is no module if the findings have an error.
func (b Builder) Script(ctx context.Context, source, declarations *diag.Source) (compiler.Result, diag.List, error) {
	setup, err := layer.ForLoneScript(ctx, programText(source))
	if err != nil {
		return compiler.Result{}, nil, err
	}
	result, err := b.Compiler.Compile(ctx, compiler.Program{Source: programText(source), Interface: programText(declarations), Setup: setup})
	if fault, ok := errors.AsType[*compiler.ProgramError](err); ok {
		return result, diag.List{scriptFailure(fault, source, declarations)}, nil
	}
	if err == nil {
		result.Module, err = b.withScriptLicences(ctx, result.Module, setup, programText(source))
	}
	var findings diag.List
	if result.ReadClock {
		findings.Add(readingInScript("the clock", result.ClockFrames, source))
	}
	if result.ReadRandom {
		findings.Add(readingInScript("a random number", result.RandomFrames, source))
	}
	return result, findings, err
}

// programText drops a BOM, so that the compiler's columns agree with the source's.
func programText(source *diag.Source) []byte {
	return []byte(strings.TrimPrefix(source.Text, diag.BOM))
}

func scriptFailure(fault *compiler.ProgramError, source, declarations *diag.Source) diag.Finding {
	rule, hint := ruleBuildLoadFailed, "top-level code runs while the module is built; move what needs the host into a function"
	switch fault.Fault {
	case compiler.BadSyntax:
		rule, hint = bundler.RuleBuildSyntax, "the input is plain JavaScript in CommonJS form; turn TypeScript or ES modules into that with esbuild --bundle --format=cjs"
	case compiler.BadInterface:
		rule, source = ruleCompileBadInterface, declarations
	case compiler.MissingExport:
		rule, source = ruleCompileMissingExport, declarations
	}
	if strings.Contains(fault.Message, "require is not defined") {
		hint = "a module is one script; bundle its dependencies into it with esbuild --bundle --format=cjs"
	} else if strings.HasSuffix(fault.Message, " is not defined") {
		hint = "check the spelling; a module is neither Node nor a browser, so bundle a polyfill for any global that it lacks"
	}
	return rule.At(placeIn(source, fault.Line, fault.Column), "%s", fault.Message).WithHint("%s", cmp.Or(fault.Hint, hint))
}

func readingInScript(what string, frames []compiler.Frame, source *diag.Source) diag.Finding {
	place := diag.InFile(source.Path)
	if len(frames) > 0 {
		place = placeIn(source, frames[0].Line, frames[0].Column)
	}
	return readingAtLoad(place, "the code", what)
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

var (
	ruleCompileBadInterface = diag.Define(diag.Rule{
		ID: "compile/bad-interface", Basis: diag.Advice, Validate: diag.Error, Check: diag.Error, Command: example.CompileCommand,
		Summary:     "The interface file cannot be read",
		Explanation: "It declares the module \"main\" with the exported functions, and may declare host functions. Only numbers cross to the host: I32, I64, F32, F64 and PTR.",
		Failing:     example.InterfaceFile("export function greet(): Uint64;"),
		Passing:     example.InterfaceFile("export function greet(): I32;"),
	})
	ruleCompileMissingExport = diag.Define(diag.Rule{
		ID: "compile/missing-export", Basis: diag.Advice, Validate: diag.Error, Check: diag.Error, Command: example.CompileCommand,
		Summary:     "The interface file declares a function that the program lacks",
		Explanation: "Each function of the module \"main\" must be in module.exports once the program has loaded.",
		Failing:     example.InterfaceFile("export function hello(): I32;"),
		Passing:     example.InterfaceFile("export function greet(): I32;"),
	})
)
