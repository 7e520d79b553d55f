package build

import (
	"context"

	"neuralis/internal/build/bundle"
	"neuralis/internal/project"
)

// TestFile compiles one of bundle.TestFiles into a module of its own, and writes nothing.
// The result has a module unless its findings have errors.
func (b Builder) TestFile(ctx context.Context, pkg *project.Package, file string) (Result, *bundle.Program, error) {
	b.Compiler.Warm(ctx)
	program, err := bundle.NewTest(ctx, pkg.Files, pkg.Dir, file)
	if err != nil {
		return Result{}, nil, err
	}
	result := Result{Findings: pkg.Overrides.Merge(program.Findings), pkg: pkg, program: program}
	if !result.Findings.HasErrors() && program.Source != nil {
		_, result.Module, err = b.compile(ctx, pkg, &result, Sources{Program: program})
	}
	return result, program, err
}
