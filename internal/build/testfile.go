package build

import (
	"context"
	"strings"

	"neuralis/internal/build/bundle"
	"neuralis/internal/build/dist"
	"neuralis/internal/load"
)

// TestFile compiles one of bundle.TestFiles into a module of its own, and writes nothing.
// The result has a module unless its findings have errors.
func (b Builder) TestFile(ctx context.Context, pkg *load.Package, file string) (Result, *bundle.Program, error) {
	b.Compiler.Warm(ctx)
	program, err := bundle.NewTest(ctx, pkg.Files, pkg.Dir, file)
	if err != nil {
		return Result{}, nil, err
	}
	result := Result{Findings: pkg.Overrides.Apply(program.Findings), pkg: pkg, program: program}
	if !result.Findings.HasErrors() && program.Source != nil {
		_, result.Module, err = b.compile(ctx, pkg, &result, dist.Sources{Program: program})
	}
	for i, finding := range result.Findings {
		switch {
		case strings.Contains(finding.Message, "neuralis:test has no "):
			result.Findings[i].Hint = "" // the message has its own
		case strings.HasPrefix(finding.Message, `No matching export in "neuralis:test`):
			result.Findings[i].Hint = "it has test, describe, beforeEach, afterEach, ctx, callTool, callRoute, sentRequests and sentRouteCalls; " +
				"take assertions from node:assert"
		case finding.Rule == ruleBuildFrozenValue || finding.Hint == hintTopLevel:
			result.Findings[i].Hint = "the top level of a test file runs once, when it is compiled; do the tests' work in beforeEach or in a test"
		}
	}
	return result, program, err
}
