// Package build turns a package's handlers into the four artifacts of dist/.
package build

import (
	"context"
	"errors"
	"slices"
	"time"

	"neuralis/internal/build/abi"
	"neuralis/internal/build/bundle"
	"neuralis/internal/build/dist"
	"neuralis/internal/compiler"
	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/kernel/routes"
)

// A Builder builds packages. Only Compiler is required. It is safe for concurrent use.
type Builder struct {
	Compiler compiler.Compiler
	// OnStep is told of each step as it starts, in words such as "bundling".
	OnStep func(step string)
	// OnStale is told why Ensure is about to replace dist/, or to write it for the first time.
	OnStale func(dist.Verdict)
	// KeepSourceMap lets Result.MapStack work after the source has changed, at some cost in time.
	KeepSourceMap bool
}

// Build builds the package. What is wrong with it is in the result's findings, and leaves dist/ as it was.
// An error is the environment's.
func (b Builder) Build(ctx context.Context, pkg *kernel.Package) (Result, error) {
	b.Compiler.Warm(ctx)
	return b.withSources(pkg, func(result *Result, sources dist.Sources) error {
		return b.compileAndPublish(ctx, pkg, result, sources)
	})
}

// Ensure is Build, unless dist/ is fresh. Either way the result's module and routes belong together.
func (b Builder) Ensure(ctx context.Context, pkg *kernel.Package) (Result, error) {
	return b.withSources(pkg, func(result *Result, sources dist.Sources) error {
		verdict := sources.Judge(pkg.Dir)
		if result.Module = verdict.Module; verdict.State == dist.Fresh {
			return nil
		}
		if b.OnStale != nil {
			b.OnStale(verdict)
		}
		return b.compileAndPublish(ctx, pkg, result, sources)
	})
}

// withSources bundles the package and reads its routes, and goes on with next if nothing is wrong so far.
func (b Builder) withSources(pkg *kernel.Package, next func(*Result, dist.Sources) error) (result Result, err error) {
	defer func(start time.Time) { result.Elapsed = time.Since(start) }(time.Now())
	b.step("bundling")
	result = Result{Findings: slices.Clone(pkg.Findings), pkg: pkg}
	handlers := routes.ListHandlers(pkg.Dir, &result.Findings)
	result.Inputs = settingsFiles(pkg)
	if handlers.Empty() {
		result.Findings.Add(noSource(pkg))
		return result, nil
	}
	reportRuntime(pkg, &result.Findings)
	for _, file := range handlers.Tools {
		result.Tools = append(result.Tools, routes.Name(file))
	}

	// One after the other: side by side, each would parse esbuild's helpers, and the engine is loading meanwhile.
	bundled := bundle.Bundle(pkg.Dir, handlers, b.KeepSourceMap)
	result.Routes = routes.Read(pkg.Dir, handlers.Routes, &result.Findings)
	result.program, result.Inputs = bundled, append(result.Inputs, bundled.Files...)
	// Both steps parse the route files, and so report the same syntax errors; Shown keeps one of each.
	if result.Findings = append(result.Findings, bundled.Findings...).Shown(); result.Findings.HasErrors() {
		return result, nil
	}
	err = next(&result, dist.Sources{Program: bundled, Routes: result.Routes})
	return result, err
}

func (b Builder) compileAndPublish(ctx context.Context, pkg *kernel.Package, result *Result, sources dist.Sources) error {
	b.step("compiling")
	compiled, err := b.Compiler.Compile(ctx, compiler.Program{Source: sources.Program.Source, Interface: []byte(abi.Interface)})
	result.Logs = compiled.Logs
	if fault, ok := errors.AsType[*compiler.ProgramError](err); ok {
		fault.Frames = b.locate(ctx, sources.Program, fault)
		result.Findings.Add(loadFailure(pkg, sources.Program, fault))
		return nil
	} else if err != nil {
		return err
	}
	result.Findings.Add(frozenValues(pkg, sources.Program, compiled)...)

	b.step("writing " + dist.Folder + "/")
	module := sources.Stamp(b.Compiler).Apply(compiled.Module)
	if err := sources.Publish(ctx, pkg.Dir, module); err != nil {
		return err
	}
	result.Module, result.Built = module, true
	return nil
}

func (b Builder) step(name string) {
	if b.OnStep != nil {
		b.OnStep(name)
	}
}

// settingsFiles steer the bundler without being bundled.
func settingsFiles(pkg *kernel.Package) []string {
	return []string{pkg.Abs(kernel.NPMManifest), pkg.Abs("tsconfig.json")}
}

func manifestPlace(pkg *kernel.Package) diag.Place {
	if runtime := pkg.Definition.Get("runtime"); runtime != nil {
		return runtime.KeyPlace
	}
	if pkg.Definition != nil {
		return pkg.Definition.Opening()
	}
	return diag.InFile(pkg.Abs(kernel.NPMManifest))
}
