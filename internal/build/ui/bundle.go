package ui

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"neuralis/internal/bundler"
	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/files/fspath"
	"neuralis/internal/files/vfs"
	"neuralis/internal/kernel"
)

// inlined are the kinds of file that become data URLs, since the host serves only scripts and stylesheets.
var inlined = []string{
	".png", ".apng", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".avif", ".ico", ".bmp", ".cur",
	".woff", ".woff2", ".ttf", ".otf", ".eot",
}

// bundled is esbuild's output. After an error it has only findings and inputs.
type bundled struct {
	findings diag.List
	inputs   []string
	files    map[string][]byte // by path within the package
	meta     *metafile
}

// browserOptions are those of any bundle for the host's page. The mode is NODE_ENV.
func browserOptions(dir, mode string, options Options) api.BuildOptions {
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
		Define:        map[string]string{"process.env.NODE_ENV": document.QuoteJSON(mode)},
		Plugins:       []api.Plugin{tablePlugin(sharedGlobal(dir, options.SharedGlobal))},
		LogLevel:      api.LogLevelSilent,
	}
}

func bundle(pkg *kernel.Package, source string, options Options) (bundled, error) {
	dir := fspath.Real(pkg.Dir)
	settings := browserOptions(dir, "production", options)
	settings.EntryPointsAdvanced = []api.EntryPoint{{InputPath: "./" + source, OutputPath: "host"}}
	settings.Outdir, settings.ChunkNames = Dir, "chunks/[name]-[hash]"
	settings.Splitting, settings.Metafile = true, true
	settings.MinifyWhitespace, settings.MinifySyntax, settings.MinifyIdentifiers = true, true, true
	providers := newProviders(dir, pkg.NPM.Get("name").Str())
	settings.Plugins = append(settings.Plugins, sharedModulesPlugin(providers.isShared))

	built, err := runBundler(settings)
	if built.meta != nil {
		// These chains are the author's own, with none of a second pass's shims in them.
		copies := findCopies(built.meta)
		if adapt(&settings, built) {
			built, err = runBundler(settings)
		}
		built.findings.Add(copies...)
	}
	built.inputs = append(built.inputs, providers.manifests()...)
	return built, err
}

// adapt changes the settings for what only a first pass shows, and reports whether it has.
func adapt(settings *api.BuildOptions, first bundled) (changed bool) {
	// Minified, a CSS module's classes are "a", "b" and so on in every package, and all share one page.
	if slices.ContainsFunc(first.inputs, func(file string) bool { return strings.HasSuffix(file, ".module.css") }) {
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

func runBundler(settings api.BuildOptions) (bundled, error) {
	dir := settings.AbsWorkingDir
	output := api.Build(settings)
	built := bundled{findings: findingsOf(dir, output), files: map[string][]byte{}}
	if len(output.Errors) > 0 {
		for _, finding := range built.findings {
			built.inputs = append(built.inputs, finding.Place.Path())
		}
		return built, nil
	}
	meta, err := parseMetafile(dir, output.Metafile)
	if err != nil {
		return built, err
	}
	built.meta, built.inputs = meta, meta.files()
	for _, file := range output.OutputFiles {
		name, err := filepath.Rel(dir, file.Path)
		if err != nil {
			return built, err
		}
		name = filepath.ToSlash(name)
		if _, reachable := meta.Outputs[name]; reachable {
			built.files[name] = file.Contents
		}
	}
	return built, nil
}

func findingsOf(dir string, output api.BuildResult) diag.List {
	var findings diag.List
	reporter := bundler.NewReporter(vfs.Disk, dir)
	for _, message := range output.Errors {
		finding := reporter.Error(message)
		if specifier, ok := bundler.Unresolved(message); ok && idBehind(specifier) != "" {
			finding = reportDeepPath(finding.Place, specifier)
		} else if strings.HasPrefix(message.Text, "No loader is configured") {
			finding = finding.WithHint("a module can import scripts, JSON, CSS, .txt, images and fonts; fetch any other file from a route")
		} else if slices.ContainsFunc(message.Notes, func(note api.Note) bool { return strings.Contains(note.Text, "built into node") }) {
			finding = finding.WithHint("that is a module of Node, and this code runs in a browser; do that work in a route")
		}
		findings.Add(finding)
	}
	for _, message := range output.Warnings {
		// `import "react"` is rightly dropped: the host has evaluated it already.
		if message.ID != "ignored-bare-import" || !strings.Contains(message.Text, `"`+staticShim+":") {
			findings.Add(reporter.Warning(message))
		}
	}
	return findings
}
