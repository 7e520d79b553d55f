package ui

import (
	"context"

	"neuralis/internal/kernel"
	"neuralis/internal/project"
)

// An Output is a browser module as the build would write it. Callers must not change it.
type Output struct {
	Files   map[string][]byte // by path within the package
	Sources []string          // the absolute paths of the files that went into it
	Imports []string          // shared ids
}

// OutputOf bundles the module, once for each loaded package. It returns nil if there is no complete bundle.
func OutputOf(ctx context.Context, pkg *project.Package) (*Output, error) {
	if !Buildable(pkg.Package) {
		return nil, nil
	}
	a, err := analysisOf(ctx, pkg, nil)
	if err != nil || a.files == nil {
		return nil, err
	}
	return &Output{Files: a.files, Sources: a.sources, Imports: a.record.Imports}, nil
}

// Readable bundles the module for a preview: unminified, with a source map beside each file.
// It returns the files by path within the package, or none if the source cannot be bundled.
func Readable(ctx context.Context, pkg *kernel.Package, options Options) (map[string][]byte, error) {
	source := Source(pkg)
	if source == "" {
		return nil, nil
	}
	built, err := bundleModule(ctx, pkg, source, options, true)
	return built.files, err
}
