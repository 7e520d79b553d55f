// Package bundle bundles a package's handlers with the dispatcher into dist/index.js,
// an ordinary extism-js program, and leads from that program's lines back to the source.
package bundle

import (
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"neuralis/internal/bundler"
	"neuralis/internal/compiler"
	"neuralis/internal/diag"
	"neuralis/internal/kernel/routes"
)

// A Program is the outcome of bundling. It is safe for concurrent use.
type Program struct {
	Source   []byte // nil if Findings has errors
	Findings diag.List
	// Files are the absolute paths of what was bundled, as far as bundling got.
	Files []string
	// Hashes has the hash of each of the author's files among them, by its path within the package.
	Hashes map[string]string
	// Uninstalled is an npm package that is imported and not installed, if there is one.
	Uninstalled string

	dir     string
	entry   entry
	origins func() origins
}

// Bundle bundles the package in dir. A source map is made only when it is first needed, from the files as they
// then are; withSourceMap makes it now, for a caller that outlives an edit.
func Bundle(dir string, handlers routes.Handlers, withSourceMap bool) *Program {
	p := &Program{dir: dir, entry: generateEntry(handlers)}
	run := p.run(withSourceMap)
	p.Files, p.Hashes = slices.Sorted(maps.Keys(run.files.all)), run.files.hashes
	if p.Findings = slices.Concat(run.files.findings, p.findings(run.BuildResult)); !p.Findings.HasErrors() {
		p.Source = run.source()
	}
	p.Uninstalled = p.uninstalled(run.Errors)
	if withSourceMap {
		p.origins = sync.OnceValue(func() origins { return p.readOrigins(run) })
	} else {
		p.origins = sync.OnceValue(func() origins { return p.readOrigins(p.run(true)) })
	}
	return p
}

// A run is one run of esbuild.
type run struct {
	api.BuildResult
	files *fileLog
}

func (p *Program) run(withSourceMap bool) run {
	files := newFileLog(p.dir)
	options := bundler.GuestOptions(p.dir)
	options.EntryPoints = []string{entryName}
	options.Outfile = compiler.SourceName // never written; it puts the source map's paths within the package
	options.Format, options.Charset = api.FormatCommonJS, api.CharsetUTF8
	options.Banner, options.Footer = map[string]string{"js": scopeStart}, map[string]string{"js": scopeEnd}
	options.LogOverride = map[string]api.LogLevel{computedImport: api.LogLevelWarning, computedRequire: api.LogLevelWarning}
	options.Define = map[string]string{
		"process.env.NODE_ENV": `"production"`,
		// A CommonJS file has its own. In an ES module they would be the program's, and replace its exports.
		"module": "undefined", "exports": "undefined",
	}
	// The comment that esbuild gathers at the end names each file by its real path.
	options.LegalComments = api.LegalCommentsInline
	options.Plugins = []api.Plugin{p.entry.plugin(p.dir), files.plugin(), refuseAddresses()}
	if withSourceMap {
		options.Sourcemap, options.SourcesContent, options.Metafile = api.SourceMapExternal, api.SourcesContentExclude, true
	}
	return run{api.Build(options), files}
}

func (r run) output(name string) []byte {
	for _, file := range r.OutputFiles {
		if filepath.Base(file.Path) == name {
			return file.Contents
		}
	}
	return nil
}

func (r run) source() []byte {
	return withStrictMode(withPortableNames(r.output(compiler.SourceName), r.files.root, r.files.all))
}
