package bundle

import (
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"neuralis/guest"
	"neuralis/internal/document"
	"neuralis/internal/kernel/routes"
)

// pdkImport is the name under which authors import the guest's types.
const pdkImport = "@neuralis/package-system/pdk-guest"

// Our own files lie in a namespace, so that their names in the bundle are the same everywhere.
const (
	ownNamespace = "neuralis"
	entryName    = ownNamespace + ":entry"
)

// An entry is the generated module that gathers the handlers.
// Each handler has one line, so that an error on that line can be reported in the handler's file.
type entry struct {
	text       string
	fileByLine map[int]string
	isTest     bool
}

// generateEntry hands each handler to guest/pdk/portable.ts, whose functions become the bundle's exports.
func generateEntry(handlers routes.Handlers) entry {
	const from = ` from "` + ownNamespace + `:portable.ts";`
	lines := []string{"import { addLifecycle, addRoute, addTool }" + from, "export { callInit, callRoute, callTool }" + from}
	fileByLine := map[int]string{}
	add := func(file, binding, registration string) {
		// Only numbered names and quoted strings go in: a file's name is the author's text.
		name := fmt.Sprint("handler", len(fileByLine))
		lines = append(lines, fmt.Sprintf("import %s%s from %s; %s%[2]s);", binding, name, document.QuoteJSON("./"+file), registration))
		fileByLine[len(lines)] = file
	}
	if handlers.Lifecycle != "" {
		add(handlers.Lifecycle, "* as ", "addLifecycle(")
	}
	for _, file := range handlers.Tools {
		add(file, "", "addTool("+document.QuoteJSON(routes.Name(file))+", ")
	}
	for _, file := range handlers.Routes {
		add(file, "* as ", "addRoute("+document.QuoteJSON(file)+", ")
	}
	return entry{text: strings.Join(lines, "\n"), fileByLine: fileByLine}
}

// plugin serves the entry and the PDK from memory.
func (e entry) plugin(dir string) api.Plugin {
	return api.Plugin{Name: ownNamespace, Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: "^(neuralis:|" + pdkImport + "$)"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			if args.Path == testModule {
				return e.resolveTestModule(), nil
			}
			if args.Path == SecretsModule {
				return api.OnResolveResult{Path: secretsFile, Namespace: ownNamespace}, nil
			}
			return api.OnResolveResult{Path: strings.TrimPrefix(args.Path, ownNamespace+":"), Namespace: ownNamespace}, nil
		})
		build.OnResolve(api.OnResolveOptions{Filter: `^\./[a-z-]+\.ts$`, Namespace: ownNamespace}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			return api.OnResolveResult{Path: path.Base(args.Path), Namespace: ownNamespace}, nil
		})
		build.OnLoad(api.OnLoadOptions{Filter: "^", Namespace: ownNamespace}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
			text, err := e.ownFile(args.Path)
			return api.OnLoadResult{Contents: &text, Loader: api.LoaderTS, ResolveDir: dir}, err
		})
	}}
}

func (e entry) ownFile(name string) (string, error) {
	switch name {
	case "entry":
		return e.text, nil
	case pdkImport:
		return "export {};", nil // it holds only types
	}
	source, err := fs.ReadFile(guest.FS, "pdk/"+name)
	return string(source), err
}

func isOwnFile(name string) bool {
	return strings.HasPrefix(name, ownNamespace+":")
}
