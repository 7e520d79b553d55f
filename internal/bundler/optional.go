package bundler

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"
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
			optional, _ := byManifest.LoadOrStore(manifest, sync.OnceValue(func() map[string]bool { return optionalIn(manifest) }))
			if !optional.(func() map[string]bool)()[PackageName(args.Path)] || len(usual().Errors) == 0 {
				return api.OnResolveResult{}
			}
			return api.OnResolveResult{Namespace: absentNamespace, Path: args.Path}
		})
		build.OnLoad(api.OnLoadOptions{Filter: "^", Namespace: absentNamespace}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
			message, err := json.Marshal(fmt.Sprintf("Cannot find module '%s'; it is an optional dependency, so install it to use it", args.Path))
			code := fmt.Sprintf(`module.exports = {}; throw Object.assign(new Error(%s), { code: "MODULE_NOT_FOUND" });`, message)
			return api.OnLoadResult{Contents: &code}, err
		})
	}}
}

// optionalIn gives the packages that a package.json can do without. One that cannot be read has none.
func optionalIn(manifest string) map[string]bool {
	var declared struct {
		OptionalDependencies map[string]string
		PeerDependenciesMeta map[string]struct{ Optional bool }
	}
	text, _ := os.ReadFile(manifest)
	_ = json.Unmarshal(text, &declared)
	optional := map[string]bool{}
	for name, peer := range declared.PeerDependenciesMeta {
		optional[name] = peer.Optional
	}
	for name := range declared.OptionalDependencies {
		optional[name] = true
	}
	return optional
}
