// Package live takes a package from its folder to a running sandbox, and keeps the last good build running while its files change.
package live

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"neuralis/internal/build"
	"neuralis/internal/build/bundle"
	"neuralis/internal/compiler"
	"neuralis/internal/diag"
	"neuralis/internal/project"
	"neuralis/internal/sandbox"
	"neuralis/internal/sandbox/scenario"
	"neuralis/internal/secret"
	"neuralis/internal/vfs"
)

// A Runner holds the choices that `run`, `test` and `dev` share.
type Runner struct {
	Settings sandbox.Settings // without a scenario
	Scenario string           // the name of one in testing.json, or ""
	With     []string         // the folders of the packages that ctx.callRoute may reach
	// LongLived is for a module that outlives its source: its source map is made at once.
	LongLived bool
	// NoBuild takes an existing module as it is; see build.Existing.
	NoBuild  bool
	Observer Observer
	// Compiler lets several runs share one engine. If it is nil, each build makes its own.
	Compiler compiler.Compiler
}

// An Observer shows a user what a Runner does on the way.
type Observer interface {
	// Step names a step of a build as it starts, or is "" when the build has ended.
	Step(name string)
	// Report shows findings. It returns an error if they fail, which the Runner passes on.
	Report(diag.Report) error
}

// An OptionError means that a choice does not fit the package, such as a scenario that it lacks.
type OptionError struct{ error }

// OptionErrorf formats an OptionError.
func OptionErrorf(format string, args ...any) error {
	return OptionError{fmt.Errorf(format, args...)}
}

// A Target is a package at the tier that it will run at, with the settings to run it.
type Target struct {
	*project.Package
	Settings sandbox.Settings
}

// Without returns a runner whose With lacks the package in dir, for a command that runs each of several packages.
func (r Runner) Without(dir string) Runner {
	r.With = slices.DeleteFunc(slices.Clone(r.With), func(sibling string) bool { return vfs.RealPath(sibling) == vfs.RealPath(dir) })
	return r
}

// Load loads the package in dir, and applies the scenario. The caller decides what to do about the package's findings.
func (r Runner) Load(ctx context.Context, files *vfs.Files, dir string) (*Target, error) {
	pkg, err := project.Load(ctx, files, dir, project.Options{Trust: r.Settings.Trust, Bundle: bundle.Options{SourceMap: r.LongLived}})
	if err != nil || r.Scenario == "" {
		return &Target{pkg, r.Settings}, err
	}
	var findings diag.List
	file := scenario.Read(pkg.Package, &findings)
	if findings.Tally() != "" {
		report := diag.Report{Findings: pkg.Overrides.Merge(findings), Summary: "read " + scenario.FileName}
		if !report.OK() {
			report.Summary = scenario.FileName + " cannot be used"
		}
		if err := r.Observer.Report(report); err != nil {
			return nil, err
		}
	}
	settings, err := r.SettingsFrom(file)
	if err != nil {
		return nil, err
	}
	pkg, err = pkg.AtTrust(ctx, cmp.Or(r.Settings.Trust, settings.Scenario.Trust, pkg.Trust))
	return &Target{pkg, settings}, err
}

// SettingsFrom adds the chosen scenario to the settings. The file may be nil.
func (r Runner) SettingsFrom(file *scenario.File) (sandbox.Settings, error) {
	settings := r.Settings
	switch {
	case r.Scenario == "":
		return settings, nil
	case file == nil:
		return settings, OptionErrorf("--scenario needs a %s at the package's root, and there is none", scenario.FileName)
	}
	if settings.Scenario = file.Scenario(r.Scenario); settings.Scenario == nil {
		return settings, OptionErrorf("no scenario is named %s; %s", diag.Quote(r.Scenario), file.ScenarioHint(r.Scenario))
	}
	return settings, nil
}

// Start builds the target if need be, reports on that, and opens a host for it.
func (r Runner) Start(ctx context.Context, target *Target) (*sandbox.Host, error) {
	built, err := r.buildAndReport(ctx, target.Package)
	if err != nil {
		return nil, err
	}
	return r.Open(ctx, target, built)
}

// Build builds a package unless its module is fresh, or NoBuild is set. What is wrong with the package is in the result, and is not reported.
func (r Runner) Build(ctx context.Context, pkg *project.Package) (build.Result, error) {
	if r.NoBuild {
		return build.Existing(pkg)
	}
	result, err := r.Builder().Ensure(ctx, pkg)
	r.FinishBuild(pkg, result)
	return result, err
}

// Builder returns a builder that tells the observer of its steps.
func (r Runner) Builder() build.Builder {
	return build.Builder{Compiler: cmp.Or(r.Compiler, compiler.NewEmbedded()), OnStep: r.Observer.Step}
}

// FinishBuild ends the progress line, and passes on what the code printed while it loaded.
func (r Runner) FinishBuild(pkg *project.Package, result build.Result) {
	r.Observer.Step("")
	if r.Settings.Log != nil {
		secrets := cmp.Or(r.Settings.Secrets, new(secret.Masker))
		for _, line := range result.Logs {
			r.Settings.Log(sandbox.Line{Package: pkg.ID, Level: line.Level, Text: secrets.Mask(line.Text)})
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

// ForSandbox pairs a package with what its build made.
func ForSandbox(pkg *project.Package, built build.Result) sandbox.Built {
	return sandbox.Built{Package: pkg.Package, Module: built.Module, Routes: built.Routes, MapStack: built.MapStack}
}
