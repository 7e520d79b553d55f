package layer

import (
	"fmt"
	"slices"
	"strings"
)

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
	file, ok = strings.CutPrefix(file, ModuleNamespace+":")
	module, query, _ := strings.Cut(file, "?for=")
	lackedBy, _, _ = strings.Cut(query, "&")
	return module, lackedBy, ok
}
