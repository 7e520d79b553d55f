package ui

import (
	"context"

	"neuralis/internal/bundler"
	"neuralis/internal/project"
)

// Imports lists the imports that the browser module is bundled from.
func Imports(ctx context.Context, pkg *project.Package) ([]bundler.Import, error) {
	if !Buildable(pkg.Package) {
		return nil, nil
	}
	a, err := analysisOf(ctx, pkg, nil)
	if err != nil {
		return nil, err
	}
	return bundler.Imports(pkg.Files, pkg.Dir, a.metafile), nil
}
