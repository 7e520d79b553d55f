package ui

import (
	"fmt"
	"os"
	"regexp"

	"github.com/evanw/esbuild/pkg/api"

	"neuralis/internal/document"
)

// namespaceShim is the esbuild namespace of the modules that stand between an import() and a file with open exports.
const namespaceShim = "namespace-of"

// A lazyImport is an import() as a plugin sees it.
type lazyImport struct{ importer, specifier string }

// openLazyImports finds each import() of a file whose exports may be known only at run time, as those of CommonJS are,
// and those that `export *` takes from CommonJS or from a shared id. Loaded as a chunk, such a file would lose them.
func (m *metafile) openLazyImports() map[lazyImport]string {
	exportsAll := regexp.MustCompile(`\bexport\s*\*\s*from\b`)
	targets := map[lazyImport]string{}
	for importer, input := range m.Inputs {
		for _, edge := range input.Imports {
			if edge.Kind != "dynamic-import" {
				continue
			}
			// A false match is harmless, and what cannot be read is not a file.
			code, err := os.ReadFile(m.file(edge.Path))
			if err == nil && (m.Inputs[edge.Path].Format == "cjs" || exportsAll.Match(code)) {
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
