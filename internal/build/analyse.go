package build

import (
	"context"

	"neuralis/internal/diag"
	"neuralis/internal/project"
)

// Analyse finds all that stands in the way of a build, short of running the code. `check` and every build call it,
// so they agree. The findings leave out the loader's. The sources have no program if there is no handler.
func Analyse(ctx context.Context, pkg *project.Package) (Sources, diag.List, error) {
	if !pkg.HasHandlers() {
		_, findings := pkg.Handlers()
		return Sources{}, append(findings, noSource(pkg)), nil
	}
	// One after the other: side by side, each would parse esbuild's helpers, and the engine is loading meanwhile.
	program, err := pkg.Bundle(ctx)
	if err != nil {
		return Sources{}, nil, err
	}
	table, findings := pkg.Routes()
	handlers, _ := pkg.Handlers()
	reportRuntime(pkg, &findings)
	// Both steps parse the route files, and so report the same syntax errors; merging keeps one of each.
	return Sources{Program: program, Handlers: handlers, Routes: table, Kit: pkg.Kit}, append(findings, program.Findings...), nil
}

// State says how the package's dist/ stands to its source.
func State(ctx context.Context, pkg *project.Package) (Freshness, error) {
	sources, _, err := Analyse(ctx, pkg)
	if sources.Program == nil {
		return Missing, err
	}
	return sources.Judge(pkg.Dir).State, nil
}
