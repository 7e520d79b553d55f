package ui

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"sync"

	"neuralis/internal/build/bundle"
	"neuralis/internal/bundler"
	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/licences"
	"neuralis/internal/project"
)

// An Analysis is a build short of writing. It is not changed once made.
type Analysis struct {
	Files       map[string][]byte // by path within the package; nil if there is no complete bundle
	Sources     []string          // the absolute paths of the files that went into it
	Record      Record
	Uninstalled []bundle.Uninstalled // each has a finding too

	pkg      *kernel.Package
	options  Options
	findings diag.List // without the loader's, and before overrides
	metafile bundler.Metafile
}

// An analysisCache holds a loaded package's analysis, so that a command that builds and checks bundles once.
type analysisCache struct {
	mutex sync.Mutex
	last  *Analysis
}

// analysisOf returns the package's analysis. With nil options, one that was made with any options will do.
func analysisOf(ctx context.Context, pkg *project.Package, options *Options) (_ *Analysis, err error) {
	cache := project.Shared[analysisCache](pkg)
	cache.mutex.Lock()
	defer cache.mutex.Unlock()
	if cache.last == nil || options != nil && cache.last.options != *options {
		cache.last, err = analyse(ctx, pkg.Package, *cmp.Or(options, &Options{}))
	}
	return cache.last, err
}

// Buildable reports whether a package has a browser module that the host would load, and its source.
func Buildable(pkg *kernel.Package) bool {
	return pkg.AppModule != nil && pkg.Trust == kernel.FirstParty && Source(pkg) != ""
}

// Analyse bundles the module, once for each loaded package, and writes nothing. It returns nil unless that is Buildable.
func Analyse(ctx context.Context, pkg *project.Package) (*Analysis, error) {
	if !Buildable(pkg.Package) {
		return nil, nil
	}
	return analysisOf(ctx, pkg, nil)
}

// Findings returns what Build would report, without the loader's findings, and whether dist/ is stale.
func (a *Analysis) Findings() diag.List {
	// An error says more than that dist/ is stale, and a missing dependency leaves nothing to compare.
	if a.findings.HasErrors() || len(a.Uninstalled) > 0 {
		return slices.Clone(a.findings)
	}
	return slices.Concat(a.findings, checkFreshness(a.pkg, a.Files))
}

// Imports lists the imports that the module is bundled from.
func (a *Analysis) Imports() []bundler.Import {
	return bundler.NewReporter(a.pkg.Files, a.pkg.Dir).Imports(a.metafile)
}

func analyse(ctx context.Context, pkg *kernel.Package, options Options) (*Analysis, error) {
	a := &Analysis{pkg: pkg, options: options, findings: checkDeclaration(pkg)}
	source := Source(pkg)
	if source == "" || pkg.AppModule == nil {
		return a, nil
	}
	built, err := bundleModule(ctx, pkg, source, options, false)
	if err != nil {
		return nil, err
	}
	a.findings.Add(built.findings...)
	if a.Uninstalled = built.uninstalled; built.meta == nil {
		return a, nil
	}
	a.metafile = built.meta.Metafile
	a.Record = Record{Version: apiVersion(pkg), Imports: built.meta.sharedImports()}
	if a.Record.ReadsReact() {
		var decidedAt diag.Place
		a.Record.ReactMajor, decidedAt = reactMajor(pkg)
		a.findings.Add(checkReactMajor(a.Record.ReactMajor, decidedAt)...)
	}
	a.findings.Add(checkBundle(pkg, built, append(loaderFindings(pkg), a.findings...))...)
	if len(built.external) > 0 {
		return a, nil
	}
	var record bytes.Buffer
	if err := diag.WriteJSON(&record, a.Record); err != nil {
		return nil, err
	}
	a.Files, a.Sources = built.files, built.meta.files()
	a.Files[RecordPath] = record.Bytes()
	if texts := licences.OfBundle(built.meta.dir, a.Sources); len(texts) > 0 {
		a.Files[LicencesPath] = texts.Format("The browser module beside this file")
	}
	return a, nil
}

// checkBundle judges the output. Of a value that has an error already, it says nothing more.
func checkBundle(pkg *kernel.Package, built bundled, known diag.List) diag.List {
	module := pkg.AppModule.Value
	var findings diag.List
	// A dependency that was left out may bring the stylesheet, or the exports.
	partial, hasCSS := len(built.external) > 0, built.files[CSSPath] != nil
	if css := module.Get("css"); (css == nil || !hasErrorAt(known, css.Place)) && (hasCSS || !partial) {
		findings.Add(checkStylesheet(pkg.AppModule, hasCSS)...)
	}
	entry := module.KeyPlace
	if declared := module.Get("entry"); declared != nil {
		entry = declared.Place
	}
	if !partial || !exportsAll().Match(built.files[EntryPath]) {
		findings.Add(checkExports(built.meta.Outputs[EntryPath].Exports, entry)...)
	}
	// The preview, on React's development build, would not show this.
	if slices.Contains(built.meta.sharedImports(), "react/jsx-dev-runtime") {
		findings.Add(bundler.RuleBuildSuspiciousCode.At(entry, `the module reads "react/jsx-dev-runtime", whose jsxDEV is undefined in a production build of React`).
			WithHint(`set "jsx" to "react-jsx" in tsconfig.json, or update the dependency that imports it`))
	}
	for name, content := range built.files {
		findings.Add(checkSize(name, int64(len(content)), entry)...)
	}
	return findings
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
