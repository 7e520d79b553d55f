package bundler

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"neuralis/internal/vfs"
)

// Installed gives the folder of an npm package as the bundle would find it from dir, or "". Only vfs can read one in Yarn's cache.
func Installed(dir, name string) string {
	if folder := vfs.YarnDependencies(dir)[name]; folder != "" && vfs.Disk.Exists(folder) {
		return folder
	}
	return InNodeModules(dir, name)
}

// InNodeModules gives the folder of an npm package as plain Node would find it from dir, or "".
func InNodeModules(dir, name string) string {
	for above := range vfs.Upwards(dir) {
		if folder := filepath.Join(above, "node_modules", name); vfs.Exists(folder) {
			return folder
		}
	}
	return ""
}

// GuestTarget is the JavaScript that extism-js takes. Use it for any pass over the guest's code: esbuild
// parses its own helpers again for each new target, which takes longer than a small package does.
const GuestTarget = api.ES2020

// GuestOptions are the options that decide which file an import in the guest's code stands for.
func GuestOptions(dir string) api.BuildOptions {
	return api.BuildOptions{
		AbsWorkingDir: dir,
		Bundle:        true,
		Target:        GuestTarget,
		// The `for await` of extism-js closes an iterator that has ended, and does not wait for one that it leaves early.
		Supported: map[string]bool{"for-await": false},
		LogLevel:  api.LogLevelSilent,
		// The guest has no Node modules, so a package's browser build is the one that can run.
		Platform:   api.PlatformBrowser,
		MainFields: []string{"browser", "module", "main"},
		// It has no DOM either, and a package that tells the two apart calls that a worker.
		Conditions: []string{"worker", "module"},
	}
}

// Resolve gives the file that the bundle takes for an import statement in a folder of the package at dir.
func Resolve(files *vfs.Files, dir, importingFolder, specifier string) (path string, ok bool) {
	var resolved api.ResolveResult
	options := GuestOptions(dir)
	options.Plugins = []api.Plugin{askResolver(specifier, api.ResolveOptions{ResolveDir: importingFolder, Kind: api.ResolveJSImportStatement}, &resolved)}
	BuildGuarded(files, dir, options) // the bundle reports what is in the way
	return pathOf(dir, RelativeName(vfs.RealPath(dir), resolved.Path)), resolved.Namespace == "file" && !resolved.External && len(resolved.Errors) == 0
}

// askedAgain marks a plugin's own question to esbuild's resolver.
type askedAgain struct{}

// OnResolve is build.OnResolve for a plugin that needs esbuild's own answer, which usual returns.
// No such plugin sees that question. A result with no path leaves the import to the next plugin.
func OnResolve(build api.PluginBuild, options api.OnResolveOptions, resolve func(args api.OnResolveArgs, usual func() api.ResolveResult) api.OnResolveResult) {
	build.OnResolve(options, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		if args.PluginData == (askedAgain{}) {
			return api.OnResolveResult{}, nil
		}
		from := api.ResolveOptions{Importer: args.Importer, ResolveDir: args.ResolveDir, Kind: args.Kind, With: args.With, PluginData: askedAgain{}}
		return resolve(args, func() api.ResolveResult { return build.Resolve(args.Path, from) }), nil
	})
}

// askResolver makes a build with no entry resolve one import.
func askResolver(specifier string, from api.ResolveOptions, answer *api.ResolveResult) api.Plugin {
	return api.Plugin{Name: "resolve", Setup: func(build api.PluginBuild) {
		build.OnStart(func() (api.OnStartResult, error) {
			*answer = build.Resolve(specifier, from)
			return api.OnStartResult{}, nil
		})
	}}
}

// needsNodeBuild lists the packages that get their build for Node, since that for browsers cannot do the job here.
// Only this list and versionTests go by a library's name. docs/build.md lists them too.
var needsNodeBuild = []string{
	"@aws-sdk/xml-builder",     // parses XML with the page's DOMParser; its other build has a parser
	"iconv-lite",               // returns a plain Uint8Array; its other build returns a Buffer
	"turndown",                 // parses HTML with the page's DOMParser; its other build brings a parser
	"universal-github-app-jwt", // refuses the PKCS #1 keys that GitHub hands out; its other build converts them
}

// versionTests are the files that infer from process.version a feature that the sandbox has. The version is empty, so that no
// library takes the sandbox for Node. jsonwebtoken would then refuse PS256, and sign with a key on the wrong curve.
var versionTests = []string{"/node_modules/jsonwebtoken/lib/psSupported.js", "/node_modules/jsonwebtoken/lib/asymmetricKeyDetailsSupported.js"}

// ResolutionOverrides resolves the imports of, and within, the packages in needsNodeBuild, and makes the versionTests true.
func ResolutionOverrides() api.Plugin {
	return api.Plugin{Name: "overrides", Setup: func(build api.PluginBuild) {
		// Every file meets the filter, which is quick only if it starts with plain text.
		build.OnLoad(api.OnLoadOptions{Filter: `Supported\.js$`, Namespace: "file"}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
			if !slices.ContainsFunc(versionTests, func(file string) bool { return strings.HasSuffix(filepath.ToSlash(args.Path), file) }) {
				return api.OnLoadResult{}, nil
			}
			return api.OnLoadResult{Contents: new("module.exports = true;")}, nil
		})
		build.OnResolve(api.OnResolveOptions{Filter: "^", Namespace: "file"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			if !slices.Contains(needsNodeBuild, PackageName(args.Path)) && !slices.Contains(needsNodeBuild, DependencyOf(args.Importer)) {
				return api.OnResolveResult{}, nil
			}
			// esbuild applies the field to a whole build or not at all.
			options := GuestOptions(build.InitialOptions.AbsWorkingDir)
			options.Platform, options.MainFields = api.PlatformNeutral, []string{"module", "main"}
			options.Conditions = []string{"node", "module"}
			var resolved api.ResolveResult
			options.Plugins = []api.Plugin{askResolver(args.Path, api.ResolveOptions{ResolveDir: args.ResolveDir, Kind: args.Kind}, &resolved)}
			api.Build(options)
			return api.OnResolveResult{Path: resolved.Path}, nil // with no path, esbuild goes on as usual
		})
	}}
}

// DependencyOf names the installed package that a file belongs to, or gives "".
func DependencyOf(path string) string {
	const folder = "/node_modules/"
	name := "/" + filepath.ToSlash(path)
	if i := strings.LastIndex(name, folder); i >= 0 {
		return PackageName(name[i+len(folder):])
	}
	return ""
}
