package bundler

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// needsDOM lists the packages whose "browser" field is ignored, since their build for browsers relies on a page.
// It is the only place where the build goes by a library's name. docs/build.md lists them too.
var needsDOM = []string{
	"@aws-sdk/xml-builder", // parses XML with the page's DOMParser; its other build has a parser
	"turndown",             // parses HTML with the page's DOMParser; its other build brings a parser
}

// ResolutionOverrides resolves the imports of, and within, the packages in needsDOM.
func ResolutionOverrides() api.Plugin {
	return api.Plugin{Name: "overrides", Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: "^", Namespace: "file"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			if !slices.Contains(needsDOM, PackageName(args.Path)) && !slices.Contains(needsDOM, DependencyOf(args.Importer)) {
				return api.OnResolveResult{}, nil
			}
			// esbuild applies the field to a whole build or not at all.
			options := GuestOptions(build.InitialOptions.AbsWorkingDir)
			options.Platform, options.MainFields = api.PlatformNeutral, []string{"module", "main"}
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
