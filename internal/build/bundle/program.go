// Package bundle bundles a package's handlers into one script for either compiler,
// and leads from that script's lines back to the source.
package bundle

import (
	"context"
	"path/filepath"
	"slices"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"neuralis/internal/build/abi"
	"neuralis/internal/build/layer"
	"neuralis/internal/bundler"
	"neuralis/internal/compiler"
	"neuralis/internal/diag"
	"neuralis/internal/kernel/routes"
	"neuralis/internal/licences"
	"neuralis/internal/vfs"
)

// The bundle is the body of one function. At the top of a script, a file's own `const fetch` or `const crypto`
// would replace the global of that name for every file.
const (
	loadFunction = "__load"
	scopeStart   = "(function " + loadFunction + "() {"
	scopeEnd     = "})();"
)

// A Program is the outcome of bundling. It is safe for concurrent use.
type Program struct {
	Source   []byte // without the runtime layer; nil if Findings has errors
	Findings diag.List
	// Hashes has the hash of each bundled file of the author's, by its path within the package.
	Hashes map[string]string
	// Uninstalled lists the imports of dependencies that are declared and not installed. Each is an error in Findings too.
	Uninstalled []Uninstalled

	isDeferred  bool
	files       *vfs.Files
	dir         string
	loaded      map[string]bool // as in bundler.Run
	entry       entry
	output      []byte // esbuild's
	layout             // of Source, or else of the code without the uninstalled dependencies; empty if that fails too
	authorsCode func() AuthorsCode
	origins     func() origins
	licences    func() licences.Texts

	// These are set by WithInsertions.
	plain  *Program
	shifts map[int][]shift // by line
}

// Options are the choices for one bundle.
type Options struct {
	// SourceMap makes the source map with the bundle. Otherwise it takes a second run of esbuild, if it is ever needed.
	SourceMap bool
}

// New bundles the handlers of the package in dir. The only error is the context's.
func New(ctx context.Context, files *vfs.Files, dir string, handlers routes.Handlers, options Options) (*Program, error) {
	return fromEntry(ctx, files, dir, generateEntry(handlers), options)
}

func fromEntry(ctx context.Context, files *vfs.Files, dir string, entry entry, options Options) (*Program, error) {
	p := &Program{files: files, dir: dir, entry: entry, Hashes: map[string]string{}}
	run, err := p.run(ctx, options.SourceMap)
	if err != nil {
		return nil, err
	}
	if p.report(run); len(p.Uninstalled) > 0 {
		// esbuild matches imports with exports only if every import resolves, so the other errors take a run without these.
		if run, err = p.run(ctx, options.SourceMap); err != nil {
			return nil, err
		}
		p.report(run)
	}
	p.loaded, p.licences = run.Loaded, sync.OnceValue(p.readLicences)
	for name, text := range run.Texts {
		p.Hashes[name] = abi.Hash([]byte(text))
	}
	if !run.Failed() {
		p.output = outputOf(run, compiler.SourceName)
		p.layout = newLayout(p.output, portableNames(run.Root))
		p.reportLacking(run)
	}
	p.authorsCode = sync.OnceValue(p.parseAuthorsCode)
	if options.SourceMap {
		p.origins = sync.OnceValue(func() origins { return p.readOrigins(run) })
	} else {
		p.origins = sync.OnceValue(func() origins {
			mapped, _ := p.run(context.WithoutCancel(ctx), true) // without cancellation there is no error
			return p.readOrigins(mapped)
		})
	}
	p.reportRegExps()
	if !p.Findings.HasErrors() {
		p.Source = p.text
	}
	return p, nil
}

// Text is the bundle. Unlike Source, it is there when only uninstalled dependencies are missing.
func (p *Program) Text() []byte { return p.text }

var definitions = map[string]string{
	"process.env.NODE_ENV": `"production"`,
	"global":               "globalThis",
	// A CommonJS file has its own. In an ES module they would be the program's, and replace its exports.
	"module": "undefined", "exports": "undefined",
}

func (p *Program) run(ctx context.Context, withSourceMap bool) (*bundler.Run, error) {
	options := bundler.GuestOptions(p.dir)
	options.EntryPoints = []string{entryName}
	options.Outfile = compiler.SourceName // never written; it puts the source map's paths within the package
	options.Format, options.Charset = api.FormatCommonJS, api.CharsetUTF8
	// esbuild renames a class that refers to itself or shares a name, and errors often take their name from the class.
	options.KeepNames = true
	options.Banner, options.Footer = map[string]string{"js": scopeStart}, map[string]string{"js": scopeEnd}
	options.LogOverride = map[string]api.LogLevel{computedImport: api.LogLevelWarning, computedRequire: api.LogLevelWarning}
	options.Define = definitions
	// The comment that esbuild gathers at the end names each file by its real path.
	options.LegalComments = api.LegalCommentsInline
	options.Plugins = []api.Plugin{
		p.entry.plugin(p.dir), refuseAddresses(), layer.Plugin(), bundler.ResolutionOverrides(), bundler.OptionalDependencies(), keepCJSSloppy(),
	}
	for _, missing := range p.Uninstalled {
		options.External = append(options.External, missing.Package)
	}
	if withSourceMap {
		options.Sourcemap, options.SourcesContent, options.Metafile = api.SourceMapExternal, api.SourcesContentExclude, true
	}
	return bundler.Build(ctx, p.files, p.dir, options)
}

func outputOf(run *bundler.Run, name string) []byte {
	if i := slices.IndexFunc(run.OutputFiles, func(file api.OutputFile) bool { return filepath.Base(file.Path) == name }); i >= 0 {
		return run.OutputFiles[i].Contents
	}
	return nil
}

// Licences returns the texts of the npm packages that the program is bundled from.
func (p *Program) Licences() licences.Texts { return p.licences() }

func (p *Program) readLicences() licences.Texts {
	root := vfs.RealPath(p.dir)
	var names []string
	modules := vfs.RealPath(filepath.Join(root, "node_modules")) // a link may lead to a folder of another name
	seen := map[string]bool{}                                    // one file stands for its folder, which may have hundreds
	for file := range p.loaded {
		if seen[filepath.Dir(file)] {
			continue
		}
		seen[filepath.Dir(file)] = true
		if inside, ok := vfs.Relative(modules, file); ok {
			file = filepath.Join(root, "node_modules", inside)
		}
		names = append(names, bundler.RelativeName(root, file))
	}
	return licences.OfBundle(root, names)
}
