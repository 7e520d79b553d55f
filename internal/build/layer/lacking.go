package layer

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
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

var (
	lackingCall = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(regexp.QuoteMeta(moduleExpression(lackingFeature)) + `\(("[^"]+"), ("[^"]*")`)
	})
	moduleRead = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(regexp.QuoteMeta(sharedGlobal+".modules[") + `"([a-z_/]+)"\]`)
	})
)

// Lacking lists the modules that a bundle imports and the layer lacks, sorted, by the dependency that imports them.
func Lacking(source []byte) map[string][]string {
	lacking := map[string][]string{}
	for _, match := range lackingCall().FindAllSubmatch(source, -1) {
		module, _ := strconv.Unquote(string(match[1]))
		dependency, _ := strconv.Unquote(string(match[2]))
		lacking[dependency] = slices.Compact(slices.Sorted(slices.Values(append(lacking[dependency], module))))
	}
	return lacking
}

// Imported lists the layer's modules that a bundle imports, sorted.
func Imported(source []byte) []string {
	var modules []string
	for _, match := range moduleRead().FindAllSubmatch(source, -1) {
		modules = append(modules, string(match[1]))
	}
	slices.Sort(modules)
	return slices.Compact(modules)
}
