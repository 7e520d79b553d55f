package bundle

import (
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"neuralis/guest"
	"neuralis/internal/compiler"
	"neuralis/internal/document"
	"neuralis/internal/files/cachedir"
	"neuralis/internal/kernel/routes"
)

// pdkImport is the name under which authors import the guest's types.
const pdkImport = "@neuralis/package-system/pdk-guest"

// Our own files lie in a namespace, so that their names in the bundle are the same everywhere.
const (
	ownNamespace = "neuralis"
	entryName    = ownNamespace + ":entry"
)

// An entry is the generated module that joins the handlers to the dispatcher.
// Each handler has one line, so that a fault on that line can be laid at the handler's file.
type entry struct {
	text       string
	fileByLine map[int]string
	isTest     bool
}

// A Dispatcher is a file of guest/pdk. The entry hands it each handler, through its addLifecycle, addRoute and addTool.
type Dispatcher struct {
	File    string
	Exports []string // those of its exports that become the program's
}

func generateEntry(handlers routes.Handlers, dispatcher Dispatcher) entry {
	if dispatcher.File == "" {
		dispatcher = Dispatcher{"dispatch.ts", []string{"handleRoute", "handleTool"}}
	}
	from := document.QuoteJSON(ownNamespace + ":" + dispatcher.File)
	lines := []string{
		"import { addLifecycle, addRoute, addTool } from " + from + ";",
		"export { " + strings.Join(dispatcher.Exports, ", ") + " } from " + from + ";",
	}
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
			return api.OnResolveResult{Path: strings.TrimPrefix(args.Path, ownNamespace+":"), Namespace: ownNamespace}, nil
		})
		build.OnResolve(api.OnResolveOptions{Filter: `^(\.|\.\./layer)/[a-z-]+\.ts$`, Namespace: ownNamespace}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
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
	case "within-call.ts":
		return guestCode("layer/" + name)
	}
	return guestCode("pdk/" + name)
}

// guestCode returns a file without its comments: esbuild would keep some, and editing one would make dist/ stale.
// It is cached because the first pass with other settings makes esbuild parse its helpers again.
func guestCode(name string) (string, error) {
	source, err := fs.ReadFile(guest.FS, name)
	if err != nil {
		return "", err
	}
	code, err := cachedir.Derive("pdk", compiler.ExecutableID()+string(source), func() ([]byte, error) {
		code, err := guest.Code(guest.FS, name)
		return []byte(code), err
	})
	return string(code), err
}

func isOwnFile(name string) bool {
	return strings.HasPrefix(name, ownNamespace+":")
}
