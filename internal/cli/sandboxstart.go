package cli

import (
	"context"
	"fmt"

	"neuralis/internal/build"
	"neuralis/internal/build/dist"
	"neuralis/internal/compiler"
	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/sandbox"
)

// ensureBuilt builds a package if its dist/ is missing or stale, and says so on standard error.
// What is wrong with the package is left in the result, unprinted.
func (a *app) ensureBuilt(ctx context.Context, builder build.Builder, pkg *kernel.Package) (build.Result, error) {
	style, progress := styleFor(a.stderr), newProgress(a.stderr)
	builder.OnStep = progress.show
	builder.OnStale = func(verdict dist.Verdict) {
		if verdict.State == dist.Foreign {
			progress.clear()
			a.warn("replacing %s/%s of %s, which another builder made: the local sandbox cannot run it", dist.Folder, dist.ModuleFile, diag.Printable(pkg.ID))
		}
	}
	result, err := builder.Ensure(ctx, pkg)
	progress.clear()
	for _, line := range result.Logs {
		fmt.Fprint(a.stderr, sandbox.Line{Package: pkg.ID, Level: line.Level, Text: line.Text}.Format(style))
	}
	return result, err
}

// ensureReported is ensureBuilt, with the findings of a build or of a failure on standard error.
func (a *app) ensureReported(ctx context.Context, builder build.Builder, pkg *kernel.Package) (build.Result, error) {
	result, err := a.ensureBuilt(ctx, builder, pkg)
	if err == nil && (result.Built || result.Module == nil) {
		err = a.reportAside(diag.Report{Findings: result.Findings, Summary: result.Summary()})
	}
	return result, err
}

// withSiblings gives a built package and then those of --with, which it builds if need be. Each keeps its manifest's trust.
func (a *app) withSiblings(ctx context.Context, builder build.Builder, f *sandboxFlags, pkg *kernel.Package, result build.Result) ([]sandbox.Built, error) {
	packages := []sandbox.Built{builtOf(pkg, result)}
	for _, dir := range f.with {
		sibling, err := loadPackage([]string{dir}, kernel.Declared)
		if err != nil {
			return nil, fmt.Errorf("--with: %w", err)
		}
		if result, err = a.ensureReported(ctx, builder, sibling); err != nil {
			return nil, err
		}
		packages = append(packages, builtOf(sibling, result))
	}
	return packages, nil
}

func builtOf(pkg *kernel.Package, result build.Result) sandbox.Built {
	return sandbox.Built{Package: pkg, Module: result.Module, Routes: result.Routes, MapStack: result.MapStack}
}

// openSandbox starts a host for a package that has been built.
func (a *app) openSandbox(ctx context.Context, builder build.Builder, f *sandboxFlags, pkg *kernel.Package, result build.Result, settings sandbox.Settings) (*sandbox.Host, error) {
	packages, err := a.withSiblings(ctx, builder, f, pkg, result)
	if err != nil {
		return nil, err
	}
	return sandbox.Open(ctx, packages, settings)
}

func embeddedBuilder() (build.Builder, error) {
	backEnd, err := compiler.New(compiler.Embedded)
	return build.Builder{Compiler: backEnd}, err
}
