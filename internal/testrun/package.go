package testrun

import (
	"cmp"
	"context"
	"slices"

	"neuralis/internal/build"
	"neuralis/internal/build/bundle"
	"neuralis/internal/coverage"
	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/live"
	"neuralis/internal/project"
	"neuralis/internal/sandbox"
	"neuralis/internal/sandbox/scenario"
	"neuralis/internal/vfs"
)

// TestOptions are the choices of one run of a package's tests.
type TestOptions struct {
	Pattern string // selects tests by name; "" selects all
	Update  bool   // record the results in testing.json
	// Coverage measures what the tests reach. Below MinCoverage, a percentage of lines, the run fails.
	Coverage    bool
	MinCoverage float64
	Fuzz        FuzzOptions
	// AllowNone is for one package among several: having no tests, or none that is selected, is no fault.
	AllowNone bool
	// OnBuilt is called when the package is ready to run, with the findings so far.
	OnBuilt func(*TestRun, build.Result)
	// OnResult is called for each test once its result is final.
	OnResult func(*Result)
}

// A TestRun is the outcome of running a package's tests. It has no results if its findings had errors from the start.
type TestRun struct {
	Package  *project.Package
	Findings diag.List
	// Late are those of Findings that came after OnBuilt: unused mocks, and the warnings of test files.
	Late    diag.List
	Results []*Result
	// Declared counts the tests seen, selected or not.
	Declared int
	// Uncalled is nil unless all the tests ran.
	Uncalled *Uncalled
	// Coverage is nil unless it was asked for, and the package could be tested.
	Coverage *coverage.Report
	// Aborted means that a package of --with kept the tests from running. Its findings went to the runner's Observer.
	Aborted bool

	amongSeveral bool
}

// failed reports whether a test failed, a finding is an error, the run was aborted, or coverage is too low.
func (t *TestRun) failed() bool {
	return countFailed(t.Results) > 0 || t.Findings.HasErrors() || t.Aborted || t.Coverage.IsTooLow()
}

func (t *TestRun) keep(result *Result) {
	if t.amongSeveral {
		result.Package = t.Package.ID
	}
	t.Results = append(t.Results, result)
}

func (t *TestRun) addLate(findings diag.List) {
	t.Late.Add(findings...)
	t.Findings.Add(findings...)
}

// A tester is one call of Test.
type tester struct {
	live.Runner
	*TestRun
	options TestOptions
	suite   *Suite
	selects func(name string) bool

	collector     *coverage.Collector // nil unless coverage is measured
	hasBrokenFile bool
}

// Test runs the tests of the package in dir: those of testing.json, and then those in TypeScript.
// The run is nil only if the package cannot be loaded.
func Test(ctx context.Context, r live.Runner, files *vfs.Files, dir string, options TestOptions) (*TestRun, error) {
	pkg, err := project.Load(ctx, files, dir, project.Options{Trust: r.Settings.Trust, Bundle: bundle.Options{SourceMap: options.Coverage}})
	if err != nil {
		return nil, err
	}
	t := &tester{Runner: r, TestRun: &TestRun{Package: pkg, amongSeveral: options.AllowNone}, options: options, selects: selector(options.Pattern)}
	if options.Coverage {
		return t.TestRun, t.runMeasured(ctx)
	}
	return t.TestRun, t.runAll(ctx)
}

func (t *tester) runAll(ctx context.Context) error {
	pkg := t.Package
	testFiles := bundle.TestFiles(pkg.Files, pkg.Dir)
	hasOthers := len(testFiles)+len(t.fuzzedTools()) > 0 // than those of testing.json
	file := readTests(pkg.Package, hasOthers || t.options.AllowNone, &t.Findings)
	if t.Findings = pkg.Overrides.Merge(t.Findings); t.Findings.HasErrors() {
		t.Findings.Add(pkg.Verdict()...)
		return nil
	}
	if t.options.AllowNone && !hasOthers && (file == nil || len(file.Tests) == 0) {
		return nil
	}
	settings, err := t.SettingsFrom(file)
	if err != nil {
		return err
	}
	t.suite = NewSuite(cmp.Or(file, &scenario.File{}), settings, t.options.Update)
	if len(t.fuzzedTools()) > 0 {
		t.suite.origins = map[string][]*origin{}
	}
	t.Declared = len(t.suite.File.Tests)
	tests := slices.DeleteFunc(slices.Clone(t.suite.File.Tests), func(test *scenario.Test) bool { return !t.selects(test.Name) })
	if len(tests) == 0 && !hasOthers {
		return t.noneSelected()
	}
	built, err := t.loadPrograms(ctx, t.highestTrust(tests, hasOthers))
	if t.suite.Programs == nil {
		return err
	}
	defer t.suite.Programs.Close()
	if err := t.runListed(ctx, tests); err != nil {
		return err
	}
	builder := t.builder() // one for all the files, since it keeps the engine
	for _, name := range testFiles {
		if err := t.runFile(ctx, builder, name); err != nil {
			return err
		}
	}
	if err := t.fuzz(ctx, testFiles); err != nil {
		return err
	}
	if len(t.Results) == 0 {
		return t.noneSelected()
	}
	if t.options.Pattern == "" && !t.hasBrokenFile {
		t.Uncalled = t.suite.Uncalled(pkg.Package, built.Routes)
		if countSkipped(t.Results) == 0 { // a mock may be there for a skipped test
			t.addLate(pkg.Overrides.Merge(t.suite.UnusedMocks()))
		}
	}
	return nil
}

func (t *tester) noneSelected() error {
	// With none declared, an override has turned off the finding that says so.
	if t.options.AllowNone || t.Declared == 0 {
		return nil
	}
	return live.OptionErrorf("--run %s matches none of the %s", diag.Quote(t.options.Pattern), diag.Count(t.Declared, "test"))
}

// highestTrust is the tier to validate at: a package may load at the tier of one scenario and not of another.
func (t *tester) highestTrust(tests []*scenario.Test, hasTestFiles bool) (highest kernel.Trust) {
	var named []*scenario.Scenario
	for _, test := range tests {
		named = append(named, test.OwnScenario())
	}
	if hasTestFiles { // which scenarios they name is known only once they are compiled
		named = append(append(named, nil), t.suite.File.Scenarios...)
	}
	for _, own := range named {
		highest = max(highest, cmp.Or(t.Settings.Trust, t.suite.ScenarioOf(own).Trust, t.Package.Trust))
	}
	return highest
}

// loadPrograms sets the suite's Programs, unless the package does not build.
func (t *tester) loadPrograms(ctx context.Context, trust kernel.Trust) (built build.Result, err error) {
	pkg, err := t.Package.AtTrust(ctx, trust)
	if err != nil {
		return built, err
	}
	built, err = t.build(ctx, pkg)
	if t.Findings.Add(built.Findings...); err != nil || built.Module == nil {
		return built, err
	}
	t.options.OnBuilt(t.TestRun, built)
	// The package as first loaded, because a test whose scenario names no tier runs at that one's.
	packages, err := t.WithSiblings(ctx, t.Package, built)
	if err == nil {
		t.suite.Programs, err = sandbox.Load(ctx, packages)
	}
	return built, err
}

// runListed runs tests of testing.json.
func (t *tester) runListed(ctx context.Context, tests []*scenario.Test) error {
	for _, test := range tests {
		result, err := t.suite.Test(ctx, test)
		if err != nil {
			return err
		}
		if t.keep(result); !t.options.Update {
			t.options.OnResult(result)
		}
	}
	if !t.options.Update {
		return nil
	}
	if err := update(t.Package.Package, t.suite.File, t.Results); err != nil {
		return err
	}
	for _, result := range t.Results {
		t.options.OnResult(result)
	}
	return nil
}

// runFile compiles a file of tests in TypeScript, and runs those that are selected.
// A file that cannot run is one failed result, whatever is selected.
func (t *tester) runFile(ctx context.Context, builder build.Builder, name string) error {
	built, program, err := builder.TestFile(ctx, t.Package, name)
	if t.FinishBuild(t.Package, built); err != nil {
		return err
	}
	file := TestFile{Name: name, Place: diag.InFile(t.Package.Abs(name)), Locate: program.Locator()}
	if built.Module == nil {
		t.hasBrokenFile = true
		broken := &Result{Name: name, Place: file.Place}
		broken.addFaults(diag.Merge(built.Findings, program.Findings))
		t.addResult(broken)
		return nil
	}
	t.addLate(built.Findings)
	if file.Module, err = sandbox.Load(ctx, []sandbox.Built{live.ForSandbox(t.Package, built)}); err != nil {
		return err
	}
	defer file.Module.Close()
	tests, broken, err := t.suite.List(ctx, file)
	if err != nil {
		return err
	} else if broken != nil {
		t.addResult(broken)
	}
	t.Declared += len(tests)
	for i, test := range tests {
		if t.selects(test.Name) || t.options.Pattern == name {
			result, err := t.suite.DeclaredTest(ctx, file, i, test)
			if err != nil {
				return err
			}
			t.addResult(result)
		}
	}
	return nil
}

func (t *tester) addResult(result *Result) {
	t.keep(result)
	t.options.OnResult(result)
}
