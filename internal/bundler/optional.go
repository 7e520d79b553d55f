package bundler

import (
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/vfs"
)

const absentNamespace = "neuralis:absent"

// OptionalDependencies lets a dependency import a package that it declares optional and that is not installed.
// As in Node, the import throws if it ever runs, and the dependency can catch that.
func OptionalDependencies() api.Plugin {
	return api.Plugin{Name: "optional", Setup: func(build api.PluginBuild) {
		var byManifest sync.Map
		OnResolve(build, api.OnResolveOptions{Filter: "^[@a-zA-Z0-9]", Namespace: "file"}, func(args api.OnResolveArgs, usual func() api.ResolveResult) api.OnResolveResult {
			dependency := DependencyOf(args.Importer)
			if dependency == "" {
				return api.OnResolveResult{}
			}
			folder := filepath.Join("node_modules", dependency)
			manifest := filepath.Join(args.Importer[:max(strings.LastIndex(args.Importer, folder), 0)], folder, "package.json")
			read, _ := byManifest.LoadOrStore(manifest, sync.OnceValue(func() *document.Value {
				return document.ReadJSON(vfs.Disk, manifest, new(diag.List)) // one that cannot be read declares nothing
			}))
			declared, name := read.(func() *document.Value)(), PackageName(args.Path)
			isOptional := declared.Get("optionalDependencies", name) != nil || declared.Get("peerDependenciesMeta", name, "optional").IsTrue()
			if !isOptional || len(usual().Errors) == 0 {
				return api.OnResolveResult{}
			}
			return api.OnResolveResult{Namespace: absentNamespace, Path: args.Path}
		})
		build.OnLoad(api.OnLoadOptions{Filter: "^", Namespace: absentNamespace}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
			message := document.QuoteJSON(fmt.Sprintf("Cannot find module '%s'; it is an optional dependency, so install it to use it", args.Path))
			code := fmt.Sprintf(`module.exports = {}; throw Object.assign(new Error(%s), { code: "MODULE_NOT_FOUND" });`, message)
			return api.OnLoadResult{Contents: &code}, nil
		})
	}}
}
