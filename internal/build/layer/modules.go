package layer

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/tdewolff/parse/v2/js"

	"neuralis/internal/bundler"
	"neuralis/internal/jsast"
	"neuralis/internal/vfs"
)

// sharedGlobal is what the layer and the package's bundle have in common. guest/layer/shared.d.ts declares it.
const sharedGlobal = "__neuralis"

const nodePrefix = "node:"

// moduleNamespace holds the one-line CommonJS files that stand for the layer's modules in a package's bundle.
const moduleNamespace = "neuralis:node"

func moduleExpression(name string) string {
	return sharedGlobal + ".modules[" + strconv.Quote(name) + "]"
}

func (t table) hasModule(specifier string) bool {
	return slices.ContainsFunc(t, func(f Feature) bool { return slices.Contains(f.Modules, strings.TrimPrefix(specifier, nodePrefix)) })
}

// standInFor names the layer's module for an import within the layer, such as a pinned library's of "events".
func (t table) standInFor(specifier string) (string, bool) {
	if name, ok := standIns[specifier]; ok {
		return name, true
	}
	ok := t.hasModule(specifier)
	return strings.TrimPrefix(specifier, nodePrefix), ok
}

// Plugin resolves a package's imports of the modules that the layer has, and a dependency's of all of Node's.
func Plugin() api.Plugin {
	return table(Features).plugin()
}

func (t table) plugin() api.Plugin {
	return api.Plugin{Name: folder, Setup: func(build api.PluginBuild) {
		bundler.OnResolve(build, api.OnResolveOptions{Filter: "^[a-z_]"}, func(args api.OnResolveArgs, usual func() api.ResolveResult) api.OnResolveResult {
			if !IsNodeModule(args.Path) {
				return api.OnResolveResult{}
			}
			name := strings.TrimPrefix(args.Path, nodePrefix)
			module := api.OnResolveResult{Namespace: moduleNamespace, Path: name, PluginData: moduleExpression(name), SideEffects: api.SideEffectsFalse}
			if !t.hasModule(args.Path) {
				dependency := bundler.DependencyOf(bundler.RelativeName(vfs.RealPath(build.InitialOptions.AbsWorkingDir), args.Importer))
				isDynamic := args.Kind == api.ResolveJSDynamicImport
				if dependency == "" {
					return api.OnResolveResult{}
				}
				module.Path += fmt.Sprintf("?for=%s&dynamic=%t", dependency, isDynamic)
				module.PluginData = lackingExpression(name, dependency, isDynamic)
			}
			other := usual()
			// Our crypto is only a part of Node's, so a library is better off with what it has chosen for browsers.
			if t.hasModule(args.Path) && name != "crypto" && isBrowserShim(other, args.Importer) {
				return module
			}
			if len(other.Errors) == 0 || args.Kind == api.ResolveJSRequireCall && isOptional(args.Importer, args.Path) {
				return api.OnResolveResult{}
			}
			return module
		})
		loadModules(build)
	}}
}

// isBrowserShim reports whether an import of a module of Node resolved to another installed package, or to
// the empty module of a "browser" field. Node would load neither, and they answer otherwise than it does.
func isBrowserShim(resolved api.ResolveResult, importer string) bool {
	if len(resolved.Errors) > 0 || resolved.External {
		return false
	}
	owner := bundler.DependencyOf(resolved.Path)
	return resolved.Namespace != "file" || owner != "" && owner != bundler.DependencyOf(importer)
}

// loadModules serves the files of moduleNamespace. Each exports the expression that it was resolved with.
func loadModules(build api.PluginBuild) {
	build.OnLoad(api.OnLoadOptions{Filter: "^", Namespace: moduleNamespace}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		return api.OnLoadResult{Contents: new(fmt.Sprintf("module.exports = %s;", args.PluginData))}, nil
	})
}

// isOptional reports whether a file requires a module only within `try`. Such a file has a
// fallback for browsers, which is a safer choice than a module that has only a part of Node's.
func isOptional(file, specifier string) bool {
	text, _ := os.ReadFile(file) // esbuild has read it; what cannot be parsed here counts as needing the module
	script, err := jsast.Parse(text)
	if err != nil {
		return false
	}
	guarded := false
	for call, parents := range jsast.All[*js.CallExpr](script.Tree) {
		if jsast.Name(call.X) != "require" || len(call.Args.List) != 1 || jsast.Unquote(jsast.Literal(call.Args.List[0].Value)) != specifier {
			continue
		}
		guarded = slices.ContainsFunc(parents, func(parent js.INode) bool {
			try, ok := parent.(*js.TryStmt)
			return ok && slices.Contains(parents, js.INode(try.Body))
		})
		if !guarded {
			break
		}
	}
	return guarded
}

// lackingFeature makes what a dependency gets for a module that the layer lacks. No import can have this name.
const lackingFeature = "#lacking"

// bareModules are the modules that Node has without "node:", less their subpaths.
var bareModules = strings.Fields(`assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel
	dns domain events fs http http2 https inspector module net os path perf_hooks process punycode querystring readline repl stream
	string_decoder sys timers tls trace_events tty url util v8 vm wasi worker_threads zlib`)

var bareSubpaths = strings.Fields(`assert/strict dns/promises fs/promises inspector/promises path/posix path/win32 readline/promises
	stream/consumers stream/promises stream/web timers/promises util/types`)

// IsNodeModule reports whether an import names a module of Node, whether or not the layer has it.
func IsNodeModule(specifier string) bool {
	return strings.HasPrefix(specifier, nodePrefix) || slices.Contains(bareModules, specifier) || slices.Contains(bareSubpaths, specifier)
}

// lackingExpression is the code for a dependency's import of such a module. See guest/layer/node/lacking.ts.
func lackingExpression(module, dependency string, isDynamic bool) string {
	return fmt.Sprintf("%s(%q, %q, %t)", moduleExpression(lackingFeature), module, dependency, isDynamic)
}

// ModuleOf returns the module that a file of a bundle stands for, and the dependency that imports it if the layer lacks it.
func ModuleOf(file string) (module, lackedBy string, ok bool) {
	file, ok = strings.CutPrefix(file, moduleNamespace+":")
	module, query, _ := strings.Cut(file, "?for=")
	lackedBy, _, _ = strings.Cut(query, "&")
	return module, lackedBy, ok
}
