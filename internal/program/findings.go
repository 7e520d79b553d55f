package program

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"neuralis/internal/bundler"
	"neuralis/internal/diag"
)

const toolHint = "write `export default async function (args, ctx) { … }`; if the file is not a tool, start its name with _"

func (p *Program) findings(result api.BuildResult) (findings diag.List) {
	reporter := bundler.NewReporter(p.dir)
	for _, message := range result.Errors {
		if cause, _ := message.Detail.(error); !errors.Is(cause, errRecorded) {
			findings.Add(p.errorFinding(reporter, message))
		}
	}
	for _, message := range result.Warnings {
		if message.Location == nil || !isOwnFile(message.Location.File) {
			findings.Add(reporter.Warning(message))
		} else if message.ID == "import-is-undefined" {
			findings.Add(p.errorFinding(reporter, message))
		}
	}
	return findings
}

func (p *Program) errorFinding(reporter *bundler.Reporter, message api.Message) diag.Finding {
	specifier, unresolved := bundler.Unresolved(message)
	if at := message.Location; at != nil && at.File == entryName {
		place := reporter.Source(p.entry.fileByLine[at.Line]).Span(0, 0)
		if unresolved {
			return diag.BuildUnresolvedImport.At(place, "the file cannot be imported by its name").WithHint("rename it, with letters, digits, - and _")
		}
		return diag.BuildNoHandler.At(place, "the tool has no default export").WithHint(toolHint)
	}
	finding := reporter.Error(message)
	if instead, ok := insteadOfNode(specifier); ok && unresolved {
		finding = diag.BuildNodeImport.At(finding.Place, "%s is part of Node, which the sandbox is not", diag.Quote(specifier)).WithHint("%s", instead)
		if name := dependencyOf(finding.Place.Path()); name != "" {
			finding = finding.WithHint("the dependency %s needs Node; choose one that also runs in browsers, or %s", diag.Quote(name), instead)
		}
	} else if unresolved && bundler.PackageName(specifier) == bundler.PackageName(PDKImport) {
		finding = finding.WithHint("a handler imports its types from %s, which needs no install", diag.Quote(PDKImport))
	} else if strings.HasPrefix(message.Text, "Top-level await") {
		finding = diag.BuildSyntax.At(finding.Place, "await cannot be used at the top level").WithHint("move it into init, in src/lifecycle.ts, or into a handler")
	}
	return finding
}

// dependencyOf names the installed package that a file belongs to, or gives "".
func dependencyOf(path string) string {
	const folder = "/node_modules/"
	name := "/" + filepath.ToSlash(path)
	if i := strings.LastIndex(name, folder); i >= 0 {
		return bundler.PackageName(name[i+len(folder):])
	}
	return ""
}

// insteadOfNode says what to use in place of one of Node's modules, or gives false for any other import.
func insteadOfNode(specifier string) (string, bool) {
	bare, prefixed := strings.CutPrefix(specifier, "node:")
	module, _, _ := strings.Cut(bare, "/")
	for _, group := range []struct{ modules, instead string }{
		{"fs", "use ctx.data for the package's own files, and ctx.fs for the project's"},
		{"http https http2 net tls dgram dns", "use ctx.callRoute for other packages, and fetch for the network; both need the tier trusted"},
		{"crypto", "use the global crypto: randomUUID, getRandomValues and subtle.digest"},
		{"buffer string_decoder", "use the globals Buffer, TextEncoder and TextDecoder, with no import"},
		{"url querystring punycode", "use the globals URL and URLSearchParams, with no import"},
		{"events", "use the global EventTarget, with no import"},
		{"perf_hooks", "use the global performance, with no import"},
		{"console", "use the global console, with no import, or ctx.log"},
		{"path", "join paths with \"/\", which is what ctx.data takes on every system"},
		{"process os", "use ctx.context and ctx.session; the sandbox has no environment"},
		{"timers", "use queueMicrotask or a promise; a call cannot wait"},
		{"child_process cluster worker_threads", "use ctx.callRoute to ask another package; the sandbox starts no programs"},
		{"assert async_hooks constants diagnostics_channel domain inspector module readline repl stream sys trace_events tty util v8 vm wasi zlib", anyNodeModule},
	} {
		if slices.Contains(strings.Fields(group.modules), module) {
			return group.instead, true
		}
	}
	return anyNodeModule, prefixed
}

const anyNodeModule = "use an npm package that also runs in browsers"
