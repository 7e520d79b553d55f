// Package ui builds a first-party package's browser module, which runs on the host's own React.
package ui

import (
	"bytes"
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"neuralis/internal/bundler"
	"neuralis/internal/diag"
	"neuralis/internal/files/atomicfile"
	"neuralis/internal/kernel"
)

// Options are the guesses that a user may replace.
type Options struct {
	// SharedGlobal names the host's table on globalThis. If it is "", the installed platform library decides, else DefaultSharedGlobal.
	SharedGlobal string
}

// Build bundles a package's module into dist/app. A build with error findings leaves dist/ as it was.
// An error is the environment's fault.
func Build(ctx context.Context, pkg *kernel.Package, options Options) (Result, error) {
	started := time.Now()
	result := Result{Findings: checkDeclaration(pkg), pkg: pkg}
	source := Source(pkg)
	if source == "" || pkg.AppModule == nil {
		return result, nil
	}
	built, err := bundle(pkg, source, options)
	if err != nil {
		return result, err
	}
	result.Findings.Add(built.findings...)
	result.Inputs = built.inputs
	if built.meta == nil {
		return result, nil
	}
	result.Record = Record{Version: HostAPIVersion, Imports: built.meta.sharedImports()}
	if result.Record.ReadsReact() {
		var decidedAt diag.Place
		result.Record.ReactMajor, decidedAt = reactMajor(pkg)
		result.Findings.Add(CheckReactMajor(result.Record.ReactMajor, decidedAt)...)
	}
	result.Findings.Add(checkBundle(pkg, built, result.Findings)...)
	if result.Findings.HasErrors() {
		return result, nil
	}

	var record bytes.Buffer
	if err := diag.WriteJSON(&record, result.Record); err != nil {
		return result, err
	}
	built.files[RecordPath] = record.Bytes()
	if err := publish(ctx, pkg.Dir, built.files); err != nil {
		return result, err
	}
	for _, name := range slices.Sorted(maps.Keys(built.files)) {
		result.Files = append(result.Files, File{name, int64(len(built.files[name]))})
	}
	result.Elapsed = time.Since(started)
	return result, nil
}

// checkBundle judges the output. Of a value that has an error already, it says nothing more.
func checkBundle(pkg *kernel.Package, built bundled, known diag.List) diag.List {
	module := pkg.AppModule.Value
	var findings diag.List
	if css := module.Get("css"); css == nil || !hasErrorAt(known, css.Place) {
		findings.Add(checkStylesheet(pkg.AppModule, built.files[CSSPath] != nil)...)
	}
	entry := module.KeyPlace
	if declared := module.Get("entry"); declared != nil {
		entry = declared.Place
	}
	findings.Add(CheckExports(built.meta.Outputs[EntryPath].Exports, entry)...)
	// The preview, on React's development build, would not show this.
	if slices.Contains(built.meta.sharedImports(), "react/jsx-dev-runtime") {
		findings.Add(bundler.RuleBuildSuspiciousCode.At(entry, `the module reads "react/jsx-dev-runtime", whose jsxDEV is undefined in a production build of React`).
			WithHint(`set "jsx" to "react-jsx" in tsconfig.json, or update the dependency that imports it`))
	}
	for name, content := range built.files {
		findings.Add(CheckSize(name, int64(len(content)), entry)...)
	}
	return findings
}

// publish replaces the module's files and no others. The record comes last, since the host reads its absence as not built.
func publish(ctx context.Context, dir string, files map[string][]byte) error {
	set := atomicfile.Set{
		Dir: filepath.Join(dir, Dir), Lock: filepath.Join(dir, ".neuralis", "build-ui.lock"), Files: map[string][]byte{},
		Entries: []string{path.Base(ChunksPath) + "/", path.Base(CSSPath), path.Base(EntryPath), path.Base(RecordPath)},
	}
	for name, content := range files {
		set.Files[strings.TrimPrefix(name, Dir+"/")] = content
	}
	return set.Publish(ctx)
}
