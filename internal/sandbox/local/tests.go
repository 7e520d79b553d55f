package local

import (
	"cmp"
	"context"

	"neuralis/internal/build"
	"neuralis/internal/diag"
	"neuralis/internal/files/vfs"
	"neuralis/internal/kernel"
	"neuralis/internal/load"
	"neuralis/internal/sandbox"
	"neuralis/internal/sandbox/scenario"
	"neuralis/internal/sandbox/suite"
)

// TestOptions are the choices of one run of a package's tests.
type TestOptions struct {
	Pattern string // selects tests by name; "" selects all
	Update  bool   // record the results in testing.json
	// OnBuilt is called when the package is ready to run, with the findings so far.
	OnBuilt func(*TestRun, build.Result)
	// OnResult is called for each test once its result is final.
	OnResult func(*suite.Result)
}

// A TestRun is the outcome of running a package's tests. It has no results if its findings have errors.
type TestRun struct {
	Package  *load.Package
	Findings diag.List
	Results  []*suite.Result
}

// Test runs the tests of the package in dir. The run is nil only if the package cannot be loaded.
func (r Runner) Test(ctx context.Context, files *vfs.Files, dir string, options TestOptions) (*TestRun, error) {
	pkg, err := load.Dir(ctx, files, dir, load.Options{Trust: r.Settings.Trust})
	if err != nil {
		return nil, err
	}
	run := &TestRun{Package: pkg}
	file := suite.Read(pkg.Package, &run.Findings)
	if run.Findings = pkg.Overrides.Apply(run.Findings); run.Findings.HasErrors() {
		run.Findings.Add(pkg.Verdict()...)
		return run, nil
	}
	settings, err := r.settingsFrom(file)
	if err != nil {
		return run, err
	}
	tests := suite.Select(file.Tests, options.Pattern)
	if len(tests) == 0 {
		return run, optionErrorf("--run %s matches none of the %s in %s", diag.Quote(options.Pattern), diag.Count(len(file.Tests), "test"), scenario.FileName)
	}
	programs, err := r.loadPrograms(ctx, run, highestTrust(pkg, tests, settings), options)
	if programs == nil {
		return run, err
	}
	defer programs.Close()
	for _, test := range tests {
		result, err := suite.Run(ctx, programs, settings, test)
		if err != nil {
			return run, err
		}
		if run.Results = append(run.Results, result); !options.Update {
			options.OnResult(result)
		}
	}
	if options.Update {
		if err := suite.Update(pkg.Package, file, run.Results); err != nil {
			return run, err
		}
		for _, result := range run.Results {
			options.OnResult(result)
		}
	}
	return run, nil
}

// highestTrust is the tier to validate at: a package may load at the tier of one scenario and not of another.
func highestTrust(pkg *load.Package, tests []*scenario.Test, settings sandbox.Settings) (highest kernel.Trust) {
	for _, test := range tests {
		highest = max(highest, cmp.Or(settings.Trust, suite.ScenarioOf(test, settings.Scenario).Trust, pkg.Trust))
	}
	return highest
}

// loadPrograms returns nil, and no error, if the package does not build.
func (r Runner) loadPrograms(ctx context.Context, run *TestRun, trust kernel.Trust, options TestOptions) (*sandbox.Programs, error) {
	pkg, err := run.Package.AtTrust(ctx, trust)
	if err != nil {
		return nil, err
	}
	built, err := r.Build(ctx, pkg)
	if run.Findings.Add(built.Findings...); err != nil || built.Module == nil {
		return nil, err
	}
	options.OnBuilt(run, built)
	// The package as first loaded, because a test whose scenario names no tier runs at that one's.
	packages, err := r.withSiblings(ctx, run.Package, built)
	if err != nil {
		return nil, err
	}
	return sandbox.Load(ctx, packages)
}
