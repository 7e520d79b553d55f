package live

import (
	"context"
	"fmt"

	"neuralis/internal/build"
	"neuralis/internal/build/bundle"
	"neuralis/internal/compiler"
	"neuralis/internal/diag"
	"neuralis/internal/project"
	"neuralis/internal/sandbox"
)

// Build builds a package unless its module is fresh, or NoBuild is set. What is wrong with the package is in the result, and is not reported.
func (r Runner) Build(ctx context.Context, pkg *project.Package) (build.Result, error) {
	if r.NoBuild {
		return build.Existing(pkg)
	}
	builder, err := r.Builder()
	if err != nil {
		return build.Result{}, err
	}
	result, err := builder.Ensure(ctx, pkg)
	r.FinishBuild(pkg, result)
	return result, err
}

func (r Runner) Builder() (_ build.Builder, err error) {
	if r.Compiler == nil {
		r.Compiler, err = compiler.New(compiler.Embedded)
	}
	return build.Builder{Compiler: r.Compiler, OnStep: r.Observer.Step}, err
}

// FinishBuild ends the progress line, and passes on what the code printed while it loaded.
func (r Runner) FinishBuild(pkg *project.Package, result build.Result) {
	r.Observer.Step("")
	if r.Settings.Log != nil {
		for _, line := range result.Logs {
			r.Settings.Log(sandbox.Line{Package: pkg.ID, Level: line.Level, Text: line.Text})
		}
	}
}

// buildAndReport is Build, with a report after a new build or a failure.
func (r Runner) buildAndReport(ctx context.Context, pkg *project.Package) (build.Result, error) {
	result, err := r.Build(ctx, pkg)
	if err == nil && (result.Built || result.Module == nil) {
		err = r.Observer.Report(diag.Report{Findings: result.Findings, Summary: result.Summary()})
	}
	return result, err
}

// Open starts a host for a target that has been built.
func (r Runner) Open(ctx context.Context, target *Target, built build.Result) (*sandbox.Host, error) {
	packages, err := r.WithSiblings(ctx, target.Package, built)
	if err != nil {
		return nil, err
	}
	return sandbox.Open(ctx, packages, target.Settings)
}

// WithSiblings returns a built package and then those of With, which it builds if need be. Each keeps its manifest's tier.
func (r Runner) WithSiblings(ctx context.Context, pkg *project.Package, built build.Result) ([]sandbox.Built, error) {
	packages := []sandbox.Built{ForSandbox(pkg, built)}
	for _, dir := range r.With {
		sibling, err := project.Load(ctx, pkg.Files, dir, project.Options{Bundle: bundle.Options{SourceMap: r.LongLived}})
		if err != nil {
			return nil, fmt.Errorf("--with: %w", err)
		}
		if built, err = r.buildAndReport(ctx, sibling); err != nil {
			return nil, err
		}
		packages = append(packages, ForSandbox(sibling, built))
	}
	return packages, nil
}

func ForSandbox(pkg *project.Package, built build.Result) sandbox.Built {
	return sandbox.Built{Package: pkg.Package, Module: built.Module, Routes: built.Routes, MapStack: built.MapStack}
}
