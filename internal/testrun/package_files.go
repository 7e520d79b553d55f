package testrun

import (
	"context"

	"neuralis/internal/build"
	"neuralis/internal/diag"
	"neuralis/internal/live"
	"neuralis/internal/sandbox"
)

func (t *tester) runFiles(ctx context.Context, names []string) error {
	builder, err := t.Builder() // one for all the files, since it keeps the engine
	for _, name := range names {
		if err == nil {
			err = t.runFile(ctx, builder, name)
		}
	}
	return err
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
		t.addResult(brokenFile(name, file.Place, append(built.Findings, program.Findings...)))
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
	for _, test := range tests {
		if t.selects(test.Name) || t.options.Pattern == name {
			result, err := t.suite.DeclaredTest(ctx, file, test)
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
