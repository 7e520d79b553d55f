package ui

import (
	"cmp"
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"neuralis/internal/build/bundle"
	"neuralis/internal/bundler"
	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
	"neuralis/internal/vfs"
)

// inlined are the kinds of file that become data URLs, since the host serves only scripts and stylesheets.
var inlined = []string{
	".png", ".apng", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".avif", ".ico", ".bmp", ".cur",
	".woff", ".woff2", ".ttf", ".otf", ".eot",
}

// bundled is esbuild's output. After an error it has no files and no meta.
type bundled struct {
	findings    diag.List
	uninstalled []bundle.Uninstalled
	external    []string          // the uninstalled packages that are imported; a bundle without them is only for checking
	files       map[string][]byte // by path within the package
	meta        *metafile
}

// browserOptions are those of any bundle for the host's page. The mode is NODE_ENV.
func browserOptions(files *vfs.Files, pkg *kernel.Package, mode string, options Options) api.BuildOptions {
	dir := vfs.RealPath(pkg.Dir)
	loaders := map[string]api.Loader{".js": api.LoaderJSX}
	for _, extension := range inlined {
		loaders[extension], loaders[strings.ToUpper(extension)] = api.LoaderDataURL, api.LoaderDataURL
	}
	return api.BuildOptions{
		AbsWorkingDir: dir,
		Bundle:        true,
		Platform:      api.PlatformBrowser,
		Format:        api.FormatESModule,
		Target:        api.ES2022,
		JSX:           api.JSXAutomatic,
		Loader:        loaders,
		Define:        map[string]string{"process.env.NODE_ENV": document.QuoteJSON(mode), "global": "globalThis"},
		Plugins:       []api.Plugin{tablePlugin(files, sharedGlobal(files, dir, cmp.Or(options.SharedGlobal, pkg.HostUI.SharedGlobal)))},
		LogLevel:      api.LogLevelSilent,
	}
}

// bundleModule minifies the module, unless it is to be readable: then each file has a source map beside it.
func bundleModule(ctx context.Context, pkg *kernel.Package, source string, options Options, readable bool) (bundled, error) {
	dir := vfs.RealPath(pkg.Dir)
	settings := browserOptions(pkg.Files, pkg, "production", options)
	settings.EntryPointsAdvanced = []api.EntryPoint{{InputPath: "./" + source, OutputPath: "host"}}
	settings.Outdir, settings.ChunkNames = Dir, "chunks/[name]-[hash]"
	settings.Splitting, settings.Metafile = true, true
	if readable {
		settings.Sourcemap = api.SourceMapLinked
	} else {
		settings.MinifyWhitespace, settings.MinifySyntax, settings.MinifyIdentifiers = true, true, true
	}
	providers := newProviders(pkg.Files, dir, pkg.NPM.Get("name").Str())
	settings.Plugins = append(settings.Plugins, sharedModulesPlugin(providers.isShared), rootAddressPlugin)

	built, err := runBundler(ctx, pkg, settings)
	if err == nil && len(built.external) > 0 {
		// esbuild matches imports with exports only if every import resolves, so the other errors take a run without these.
		first := built
		settings.External = first.external
		built, err = runBundler(ctx, pkg, settings)
		built.findings, built.uninstalled, built.external = append(first.findings, built.findings...), first.uninstalled, first.external
	}
	if built.meta != nil {
		// These chains are the author's own, with none of a second pass's shims in them.
		copies := findCopies(built.meta)
		inScripts, rewritten := checkScripts(built.meta)
		if len(built.external) == 0 && adapt(&settings, built, rewritten) {
			built, err = runBundler(ctx, pkg, settings)
		}
		built.findings.Add(append(copies, inScripts...)...)
	}
	return built, err
}

// adapt updates esbuild's options from the first pass, and reports whether a second is needed.
func adapt(settings *api.BuildOptions, first bundled, rewritten map[string]string) (changed bool) {
	if len(rewritten) > 0 {
		settings.Plugins, changed = append(settings.Plugins, rewritePlugin(rewritten)), true
	}
	// Minified, a CSS module's classes are "a", "b" and so on in every package, and all share one page.
	if slices.ContainsFunc(first.meta.files(), func(file string) bool { return strings.HasSuffix(file, ".module.css") }) {
		settings.MinifyIdentifiers, changed = false, true
	}
	// A chunk is named for its source, and esbuild writes that name into a URL as it is.
	plainName := regexp.MustCompile(`^\w[\w.-]*$`)
	for name := range first.files {
		if !plainName.MatchString(path.Base(name)) {
			settings.ChunkNames, changed = "chunks/chunk-[hash]", true
		}
	}
	if targets := first.meta.openLazyImports(); len(targets) > 0 {
		settings.Plugins, changed = append(settings.Plugins, namespacePlugin(first.meta, targets)), true
	}
	return changed
}

func runBundler(ctx context.Context, pkg *kernel.Package, settings api.BuildOptions) (bundled, error) {
	output, err := bundler.Build(ctx, pkg.Files, pkg.Dir, settings)
	if err != nil {
		return bundled{}, err
	}
	built := bundled{files: map[string][]byte{}}
	reporter := bundler.NewReporter(pkg.Files, pkg.Dir)
	if built.report(pkg.Files, reporter, output); output.Failed() {
		return built, nil
	}
	built.meta = &metafile{bundler.ParseMetafile(output.Metafile), output.Root, pkg.Files, reporter}
	built.meta.dropUnreachableOutputs()
	for _, file := range output.OutputFiles {
		name := bundler.RelativeName(output.Root, file.Path)
		if _, reachable := built.meta.Outputs[strings.TrimSuffix(name, ".map")]; reachable {
			built.files[name] = file.Contents
		}
	}
	return built, nil
}

// report adds a run's messages to the findings and the uninstalled dependencies.
func (b *bundled) report(files *vfs.Files, reporter *bundler.Reporter, output *bundler.Run) {
	findings := &b.findings
	findings.Add(output.Unreadable...)
	for _, message := range output.Errors {
		finding := reporter.Error(message)
		if specifier, ok := bundler.Unresolved(message); ok && idBehind(specifier) != "" {
			finding = reportDeepPath(finding.Place, specifier)
		} else if missing, ok := bundle.FindUninstalled(files, reporter, message); ok {
			b.uninstalled, b.external = append(b.uninstalled, missing), append(b.external, missing.Package)
			finding = missing.Finding()
		} else if strings.HasPrefix(message.Text, "No loader is configured") {
			finding = finding.WithHint("a module can import scripts, JSON, CSS, .txt, images and fonts; fetch any other file from a route")
		} else if slices.ContainsFunc(message.Notes, func(note api.Note) bool { return strings.Contains(note.Text, "built into node") }) {
			finding = finding.WithHint("that is a module of Node, and this code runs in a browser; do that work in a route")
		}
		findings.Add(finding)
	}
	for _, message := range output.Warnings {
		if missing, ok := bundle.FindUninstalled(files, reporter, message); ok {
			b.uninstalled = append(b.uninstalled, missing)
		}
		// `import "react"` is rightly dropped: the host has evaluated it already.
		if message.ID != "ignored-bare-import" || !strings.Contains(message.Text, `"`+staticShim+":") {
			findings.Add(reporter.Warning(message))
		}
	}
}
