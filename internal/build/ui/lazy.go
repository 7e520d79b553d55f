package ui

import (
	"fmt"
	"regexp"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"neuralis/internal/document"
)

// namespaceShim is the esbuild namespace of the modules that stand between an import() and a file with open exports.
const namespaceShim = "namespace-of"

var exportsAll = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\bexport\s*\*\s*from\b`) })

// A lazyImport is an import() as a plugin sees it.
type lazyImport struct{ importer, specifier string }

// openLazyImports finds each import() of a file whose exports may be known only at run time, as those of CommonJS are,
// and those that `export *` takes from CommonJS or from a shared id. Loaded as a chunk, such a file would lose them.
func (m *metafile) openLazyImports() map[lazyImport]string {
	targets := map[lazyImport]string{}
	for importer, input := range m.Inputs {
		for _, edge := range input.Imports {
			if edge.Kind != "dynamic-import" || m.file(edge.Path) == "" {
				continue
			}
			// A false match is harmless.
			if m.Inputs[edge.Path].Format == "cjs" || exportsAll().MatchString(m.read(edge.Path).Text) {
				targets[lazyImport{m.file(importer), edge.Original}] = edge.Path
			}
		}
	}
	return targets
}

// namespacePlugin makes those imports give what `import * as` would, in the way that lazyShim does.
func namespacePlugin(meta *metafile, targets map[lazyImport]string) api.Plugin {
	return api.Plugin{Name: namespaceShim, Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: ".", Namespace: "file"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			if target, ok := targets[lazyImport{args.Importer, args.Path}]; ok && args.Kind == api.ResolveJSDynamicImport {
				return api.OnResolveResult{Path: target, Namespace: namespaceShim}, nil
			}
			return api.OnResolveResult{}, nil
		})
		build.OnLoad(api.OnLoadOptions{Filter: ".", Namespace: namespaceShim}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
			source := fmt.Sprintf("import * as namespace from %s;\nexport const then = (resolve) => resolve(namespace);", document.QuoteJSON(meta.file(args.Path)))
			return api.OnLoadResult{Contents: &source, ResolveDir: meta.dir}, nil
		})
	}}
}
