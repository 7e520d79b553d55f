package ui

import (
	"bytes"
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

// An analysis is a build short of writing. It is not changed once made.
type analysis struct {
	options     Options
	findings    diag.List // without the loader's, and before overrides
	uninstalled []bundle.Uninstalled
	record      Record
	sources     []string
	metafile    bundler.Metafile
	files       map[string][]byte // by path within the package; nil if the source cannot be bundled
}

// An analysisCache holds a loaded package's analysis, so that a command that builds and checks bundles once.
type analysisCache struct {
	mutex sync.Mutex
	last  *analysis
}

// analysisOf returns the package's analysis. With nil options, one that was made with any options will do.
func analysisOf(ctx context.Context, pkg *project.Package, options *Options) (_ *analysis, err error) {
	cache := project.Shared[analysisCache](pkg)
	cache.mutex.Lock()
	defer cache.mutex.Unlock()
	switch {
	case options != nil && (cache.last == nil || cache.last.options != *options):
		cache.last, err = analyse(ctx, pkg.Package, *options)
	case cache.last == nil:
		cache.last, err = analyse(ctx, pkg.Package, Options{})
	}
	return cache.last, err
}

// Buildable reports whether a package has a browser module that the host would load, and its source.
func Buildable(pkg *kernel.Package) bool {
	return pkg.AppModule != nil && pkg.Trust == kernel.FirstParty && Source(pkg) != ""
}

// CheckSource returns what Build would report, without the loader's findings, and writes nothing.
// Each uninstalled dependency has a finding too.
func CheckSource(ctx context.Context, pkg *project.Package) (diag.List, []bundle.Uninstalled, error) {
	a, err := analysisIfBuildable(ctx, pkg)
	if a == nil {
		return nil, nil, err
	}
	findings := slices.Clone(a.findings)
	// An error says more than that dist/ is stale, and a missing dependency leaves nothing to compare.
	if !findings.HasErrors() && len(a.uninstalled) == 0 {
		findings.Add(checkFreshness(pkg.Package, a.files)...)
	}
	return findings, a.uninstalled, nil
}

// Imports lists the imports that the browser module is bundled from.
func Imports(ctx context.Context, pkg *project.Package) ([]bundler.Import, error) {
	a, err := analysisIfBuildable(ctx, pkg)
	if a == nil {
		return nil, err
	}
	return bundler.NewReporter(pkg.Files, pkg.Dir).Imports(a.metafile), nil
}

// analysisIfBuildable returns nil for a package that has no module to build.
func analysisIfBuildable(ctx context.Context, pkg *project.Package) (*analysis, error) {
	if !Buildable(pkg.Package) {
		return nil, nil
	}
	return analysisOf(ctx, pkg, nil)
}

func analyse(ctx context.Context, pkg *kernel.Package, options Options) (*analysis, error) {
	a := &analysis{options: options, findings: checkDeclaration(pkg)}
	source := Source(pkg)
	if source == "" || pkg.AppModule == nil {
		return a, nil
	}
	built, err := bundleModule(ctx, pkg, source, options, false)
	if err != nil {
		return nil, err
	}
	a.findings.Add(built.findings...)
	if a.uninstalled = built.uninstalled; built.meta == nil {
		return a, nil
	}
	a.metafile = built.meta.Metafile
	a.record = Record{Version: apiVersion(pkg), Imports: built.meta.sharedImports()}
	if a.record.ReadsReact() {
		var decidedAt diag.Place
		a.record.ReactMajor, decidedAt = reactMajor(pkg)
		a.findings.Add(checkReactMajor(a.record.ReactMajor, decidedAt)...)
	}
	a.findings.Add(checkBundle(pkg, built, append(loaderFindings(pkg), a.findings...))...)
	if len(built.external) > 0 {
		return a, nil
	}
	var record bytes.Buffer
	if err := diag.WriteJSON(&record, a.record); err != nil {
		return nil, err
	}
	a.files, a.sources = built.files, built.meta.files()
	a.files[RecordPath] = record.Bytes()
	if texts := licences.OfBundle(built.meta.dir, a.sources); len(texts) > 0 {
		a.files[LicencesPath] = texts.Format("The browser module beside this file")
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

// An Output is a browser module as the build would write it. Callers must not change it.
type Output struct {
	Files   map[string][]byte // by path within the package
	Sources []string          // the absolute paths of the files that went into it
	Imports []string          // shared ids
}

// OutputOf bundles the module, once for each loaded package. It returns nil if there is no complete bundle.
func OutputOf(ctx context.Context, pkg *project.Package) (*Output, error) {
	a, err := analysisIfBuildable(ctx, pkg)
	if a == nil || a.files == nil {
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
