package ui

import (
	_ "embed"
	"fmt"

	"github.com/evanw/esbuild/pkg/api"

	"neuralis/internal/document"
	"neuralis/internal/vfs"
)

//go:embed runtime/table.ts
var tableSource string

// The modules that stand in for a shared id, by their esbuild namespace. In each, the path is the id.
const (
	// staticShim serves `import` and `require`. It is an ES module so that its default export is the host's,
	// whichever of Node's and Babel's rules applies to the importer.
	staticShim = "shared"
	// namesShim gives staticShim its other exports. Only CommonJS can have names that are unknown until run time.
	namesShim = "shared-names"
	// lazyShim serves `import()`. A chunk's exports are fixed at build time, but a module
	// that exports `then` is awaited, and so can answer with the host's namespace itself.
	lazyShim = "shared-lazy"
)

// tableModule is the specifier and the namespace of runtime/table.ts.
const tableModule = "shared-table"

// tableLibrary is the platform's own version of runtime/table.ts. It is bundled, not shared.
const tableLibrary = "@neuralis/package-system/client/shared-modules"

var shimSources = map[string]string{
	staticShim: `import { readSharedDefault } from "` + tableModule + `";
export * from %[1]s;
export default /* @__PURE__ */ readSharedDefault(%[1]s);`,
	namesShim: `import { readSharedModule } from "` + tableModule + `";
module.exports = readSharedModule(%s);`,
	lazyShim: `import { readSharedModule } from "` + tableModule + `";
export const then = (resolve) => resolve(readSharedModule(%s));`,
}

// sharedModulesPlugin makes each import of a shared id read the host's table.
func sharedModulesPlugin(isShared func(id string) bool) api.Plugin {
	return api.Plugin{Name: "shared-modules", Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: `^[^./]`}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			shim := api.OnResolveResult{Path: args.Path, Namespace: staticShim, SideEffects: api.SideEffectsFalse}
			switch {
			case !isScriptImport(args.Kind) || !isShared(args.Path):
				return api.OnResolveResult{}, nil
			case args.Namespace == staticShim:
				shim.Namespace = namesShim
			case args.Kind == api.ResolveJSDynamicImport:
				shim.Namespace = lazyShim
			}
			return shim, nil
		})
		for namespace, template := range shimSources {
			build.OnLoad(api.OnLoadOptions{Filter: ".", Namespace: namespace}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
				return api.OnLoadResult{Contents: new(fmt.Sprintf(template, document.QuoteJSON(args.Path)))}, nil
			})
		}
	}}
}

func isScriptImport(kind api.ResolveKind) bool {
	return kind == api.ResolveJSImportStatement || kind == api.ResolveJSRequireCall || kind == api.ResolveJSDynamicImport
}

// tablePlugin supplies runtime/table.ts: to the shims, and in place of the platform's library where that is not installed.
func tablePlugin(files *vfs.Files, globalKey string) api.Plugin {
	return api.Plugin{Name: tableModule, Setup: func(build api.PluginBuild) {
		build.InitialOptions.Define["NEURALIS_SHARED_GLOBAL"] = document.QuoteJSON(globalKey)
		build.OnResolve(api.OnResolveOptions{Filter: "^(" + tableModule + "|" + tableLibrary + ")$"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			fromShim := shimSources[args.Namespace] != ""
			if fromShim || args.Path == tableLibrary && installed(files, args.ResolveDir, platformPackage) == nil {
				return api.OnResolveResult{Path: "table.ts", Namespace: tableModule}, nil
			}
			return api.OnResolveResult{}, nil
		})
		build.OnLoad(api.OnLoadOptions{Filter: ".", Namespace: tableModule}, func(api.OnLoadArgs) (api.OnLoadResult, error) {
			return api.OnLoadResult{Contents: &tableSource, Loader: api.LoaderTS}, nil
		})
	}}
}
