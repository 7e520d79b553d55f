// Package ui builds a first-party package's browser module, which runs on the host's own React.
package ui

import (
	"context"
	"fmt"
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
	pkg.RefreshTypes(ctx)
	result := Result{pkg: pkg.Package}
	a, err := analysisOf(ctx, pkg, &options)
	if err != nil {
		return result, err
	}
	findings := append(loaderFindings(pkg.Package), a.findings...)
	result.Findings, result.Record = kernel.WithoutTrustNote(pkg.Overrides.Merge(findings)), a.Record
	if a.Files == nil && !result.Findings.HasErrors() {
		result.Findings = diag.Merge(findings) // no override can pass a build that has no output
	}
	if result.Findings.HasErrors() {
		return result, nil
	}
	result.contents = a.Files
	for _, name := range slices.Sorted(maps.Keys(a.Files)) {
		result.Files = append(result.Files, File{name, int64(len(a.Files[name]))})
	}
	result.Elapsed = time.Since(started)
	return result, nil
}

// publish replaces the module's files and no others. The record comes last, since the host reads its absence as not built.
func publish(ctx context.Context, dir string, files map[string][]byte) error {
	set := safewrite.Set{
		Root: dir, Dir: filepath.Join(dir, Dir), Lock: filepath.Join(dir, ".neuralis", "build-ui.lock"), Files: map[string][]byte{},
		Entries: []string{path.Base(chunksPath) + "/", path.Base(CSSPath), path.Base(LicencesPath), path.Base(EntryPath), path.Base(RecordPath)},
	}
	for name, content := range files {
		set.Files[strings.TrimPrefix(name, Dir+"/")] = content
	}
	return set.Publish(ctx)
}

// A Result is the outcome of a build. It has files unless its findings have errors.
type Result struct {
	Findings diag.List
	Files    []File // by path
	Record   Record
	Elapsed  time.Duration

	pkg      *kernel.Package
	contents map[string][]byte // of Files
}

// A File is one that the build wrote.
type File struct {
	Path  string `json:"path"` // within the package
	Bytes int64  `json:"bytes"`
}

// Summary words the outcome in one line.
func (r Result) Summary() string {
	subject := fmt.Sprintf("the UI of %s as %s", diag.Printable(r.pkg.ID), r.pkg.Trust)
	if r.Findings.HasErrors() {
		return subject + " was not built"
	}
	var bytes int64
	for _, file := range r.Files {
		bytes += file.Bytes
	}
	return fmt.Sprintf("built %s: %s, %s in %s", subject, diag.Count(len(r.Files), "file"), diag.Size(bytes), r.Elapsed.Round(time.Millisecond))
}

// Report is the outcome as `neuralis build ui` prints it.
func (r Result) Report() diag.Report {
	report := diag.Report{Findings: r.Findings, Summary: r.Summary()}
	if r.Findings.HasErrors() {
		return report
	}
	report.Result = struct {
		ID            string       `json:"id"`
		Trust         kernel.Trust `json:"trust"`
		Files         []File       `json:"files"`
		SharedImports []string     `json:"sharedImports"`
		Milliseconds  int64        `json:"milliseconds"`
	}{r.pkg.ID, r.pkg.Trust, r.Files, r.Record.Imports, r.Elapsed.Milliseconds()}
	return report
}
