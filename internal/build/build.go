// Package build turns a package's handlers into the four artifacts of dist/.
package build

import (
	"context"
	"errors"
	"time"

	"neuralis/internal/build/abi"
	"neuralis/internal/build/dist"
	"neuralis/internal/compiler"
	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/kernel/routes"
	"neuralis/internal/load"
)

// A Builder builds packages. Only Compiler is required. It is safe for concurrent use.
type Builder struct {
	Compiler compiler.Compiler
	// OnStep is told of each step as it starts, in words such as "bundling".
	OnStep func(step string)
	// OnStale is told why Ensure is about to replace dist/, or to write it for the first time.
	OnStale func(dist.Verdict)
}

// Build builds the package. What is wrong with it is in the result's findings, and leaves dist/ as it was.
// An error is the environment's.
func (b Builder) Build(ctx context.Context, pkg *load.Package) (Result, error) {
	b.Compiler.Warm(ctx)
	return b.withSources(ctx, pkg, func(result *Result, sources dist.Sources) error {
		return b.compileAndPublish(ctx, pkg, result, sources)
	})
}

// Ensure is Build, unless dist/ is fresh. Either way the result's module and routes belong together.
func (b Builder) Ensure(ctx context.Context, pkg *load.Package) (Result, error) {
	return b.withSources(ctx, pkg, func(result *Result, sources dist.Sources) error {
		verdict := sources.Judge(pkg.Dir)
		// Only a compile finds a frozen value, so a fresh module may predate the override that forbids one.
		if verdict.State == dist.Fresh && !pkg.Overrides.MakesError(ruleBuildFrozenValue) {
			result.Module = verdict.Module
			return nil
		}
		if b.OnStale != nil {
			b.OnStale(verdict)
		}
		return b.compileAndPublish(ctx, pkg, result, sources)
	})
}

// withSources goes on with next if nothing is wrong with the package short of running its code.
func (b Builder) withSources(ctx context.Context, pkg *load.Package, next func(*Result, dist.Sources) error) (result Result, err error) {
	defer func(start time.Time) { result.Elapsed = time.Since(start) }(time.Now())
	pkg.RefreshTypes()
	b.step("bundling")
	sources, findings, err := Analyse(ctx, pkg)
	result = Result{Findings: pkg.Overrides.Apply(append(findings, pkg.Findings...)), Routes: sources.Routes, pkg: pkg, program: sources.Program}
	if err != nil || result.Findings.HasErrors() {
		return result, err
	}
	handlers, _ := pkg.Handlers()
	for _, file := range handlers.Tools {
		result.Tools = append(result.Tools, routes.Name(file))
	}
	err = next(&result, sources)
	return result, err
}

func (b Builder) compileAndPublish(ctx context.Context, pkg *load.Package, result *Result, sources dist.Sources) (err error) {
	b.step("compiling")
	if sources.Script, err = sources.Program.Script(ctx); err != nil {
		return err
	}
	compiled, err := b.Compiler.Compile(ctx, compiler.Program{Source: sources.Script, Interface: []byte(abi.Interface)})
	result.Logs = compiled.Logs
	if fault, ok := errors.AsType[*compiler.ProgramError](err); ok {
		fault.Frames = b.locate(ctx, sources.Program, fault)
		result.Findings.Add(loadFailure(pkg, sources.Program, fault))
		return nil
	} else if err != nil {
		return err
	}
	// An override can make an error of a warning.
	if result.Findings = pkg.Overrides.Apply(append(result.Findings, frozenValues(pkg, sources.Program, compiled)...)); result.Findings.HasErrors() {
		return nil
	}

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

func manifestPlace(pkg *load.Package) diag.Place {
	if runtime := pkg.Definition.Get("runtime"); runtime != nil {
		return runtime.KeyPlace
	}
	if pkg.Definition != nil {
		return pkg.Definition.Opening()
	}
	return diag.InFile(pkg.Abs(kernel.NPMManifest))
}
