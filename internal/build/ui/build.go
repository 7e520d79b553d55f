// Package ui builds a first-party package's browser module, which runs on the host's own React.
package ui

import (
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/project"
	"neuralis/internal/safewrite"
)

// Options are the guesses that a user may replace.
type Options struct {
	// SharedGlobal names the host's table on globalThis. If it is "", the installed platform library decides, else DefaultSharedGlobal.
	SharedGlobal string
}

// Build bundles a package's module into dist/app. A build with error findings leaves dist/ as it was.
// An error is the environment's fault.
func Build(ctx context.Context, pkg *project.Package, options Options) (Result, error) {
	result, err := Make(ctx, pkg, options)
	if err != nil || result.Findings.HasErrors() {
		return result, err
	}
	return result, publish(ctx, pkg.Dir, result.contents)
}

// Make is Build, but it writes nothing to dist/.
func Make(ctx context.Context, pkg *project.Package, options Options) (Result, error) {
	started := time.Now()
	pkg.RefreshTypes()
	result := Result{pkg: pkg.Package}
	a, err := analysisOf(ctx, pkg, &options)
	if err != nil {
		return result, err
	}
	findings := append(loaderFindings(pkg.Package), a.findings...)
	result.Findings, result.Record = kernel.WithoutTrustNote(pkg.Overrides.Merge(findings)), a.record
	if a.files == nil && !result.Findings.HasErrors() {
		result.Findings = diag.Merge(findings) // no override can pass a build that has no output
	}
	if result.Findings.HasErrors() {
		return result, nil
	}
	result.contents = a.files
	for _, name := range slices.Sorted(maps.Keys(a.files)) {
		result.Files = append(result.Files, File{name, int64(len(a.files[name]))})
	}
	result.Elapsed = time.Since(started)
	return result, nil
}

// publish replaces the module's files and no others. The record comes last, since the host reads its absence as not built.
func publish(ctx context.Context, dir string, files map[string][]byte) error {
	set := safewrite.Set{
		Root: dir, Dir: filepath.Join(dir, Dir), Lock: filepath.Join(dir, ".neuralis", "build-ui.lock"), Files: map[string][]byte{},
		Entries: []string{path.Base(ChunksPath) + "/", path.Base(CSSPath), path.Base(LicencesPath), path.Base(EntryPath), path.Base(RecordPath)},
	}
	for name, content := range files {
		set.Files[strings.TrimPrefix(name, Dir+"/")] = content
	}
	return set.Publish(ctx)
}
