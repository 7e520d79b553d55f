package lint

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"neuralis/internal/diag"
	"neuralis/internal/project"
	"neuralis/internal/typecheck"
)

// checkWithTypes runs TypeScript beside the lints.
func checkWithTypes(ctx context.Context, pkg *project.Package) (checked *Checked, err error) {
	var typeErrors diag.List
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) { typeErrors, err = typecheck.Check(ctx, pkg); return err })
	group.Go(func() (err error) { checked, err = checkLoaded(ctx, pkg); return err })
	if err := group.Wait(); err != nil {
		return nil, err
	}
	// The bundler reports a syntax error or a bad import too, with a better hint.
	type start struct {
		path   string
		offset int
	}
	reported := map[start]bool{}
	for _, other := range pkg.Overrides.ForCheck().Merge(checked.findings) {
		if other.Severity == diag.Error {
			reported[start{other.Place.Path(), other.Place.Start}] = true
		}
	}
	checked.findings.Add(slices.DeleteFunc(typeErrors, func(f diag.Finding) bool {
		return f.Place.Start > 0 && reported[start{f.Place.Path(), f.Place.Start}]
	})...)
	return checked, nil
}
