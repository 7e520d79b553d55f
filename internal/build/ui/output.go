package ui

import (
	"context"

	"neuralis/internal/load"
)

// An Output is a browser module as the build would write it. Callers must not change it.
type Output struct {
	Files   map[string][]byte // by path within the package
	Sources []string          // the absolute paths of the files that went into it
	Imports []string          // shared ids
}

// OutputOf bundles the module, once for each loaded package. It returns nil if there is no complete bundle.
func OutputOf(ctx context.Context, pkg *load.Package) (*Output, error) {
	if !Buildable(pkg.Package) {
		return nil, nil
	}
	a, err := analysisOf(ctx, pkg, nil)
	if err != nil || a.files == nil {
		return nil, err
	}
	return &Output{Files: a.files, Sources: a.sources, Imports: a.record.Imports}, nil
}
