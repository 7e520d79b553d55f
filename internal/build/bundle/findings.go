package bundle

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"neuralis/internal/bundler"
	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
)

const toolHint = "write `export default async function (args, ctx) { … }`; if the file is not a tool, start its name with _"

// esbuild's ids for an import whose name is not a string. By default it passes over them in silence.
const (
	computedImport  = "unsupported-dynamic-import"
	computedRequire = "unsupported-require-call"
)

// report adds a run's messages to Findings and Uninstalled.
func (p *Program) report(result *bundler.Run) {
	findings := &p.Findings
	findings.Add(result.Unreadable...)
	reporter := bundler.NewReporter(p.files, p.dir)
	needsNode := map[string]bool{}
	for _, message := range result.Errors {
		if missing, ok := FindUninstalled(p.files, reporter, message); ok {
			p.Uninstalled = append(p.Uninstalled, missing)
			findings.Add(missing.Finding())
			continue
		}
		finding := p.errorFinding(reporter, message)
		// A dependency made for Node is one cause, however many of its files show it.
		if finding.Rule == ruleBuildNodeImport && bundler.IsDependency(message.Location.File) {
			name := dependencyOf(message.Location.File)
			if needsNode[name] {
				continue
			}
			needsNode[name] = true
			finding = dependencyNeedsNode(reporter, result, name, finding.Place)
		}
		findings.Add(finding)
	}
	for _, message := range result.Warnings {
		switch {
		case message.ID == "empty-import-meta":
			findings.Add(bundler.RuleBuildSuspiciousCode.At(reporter.Place(message.Location), "import.meta is empty in the sandbox").
				WithHint("a module has no file beside it; import what it needs, or read it through ctx.data"))
		case message.ID == computedImport || message.ID == computedRequire:
			// In a dependency, it is mostly a branch for Node that never runs here.
			if !bundler.IsDependency(message.Location.File) {
				findings.Add(bundler.RuleBuildSuspiciousCode.At(reporter.Place(message.Location), "an import with a computed name is not bundled, so it fails when it runs").
					WithHint("import each file by its name, and choose among them"))
			}
		case message.Location == nil || !isOwnFile(message.Location.File):
			findings.Add(reporter.Warning(message))
		case message.ID == "import-is-undefined":
			findings.Add(p.errorFinding(reporter, message))
		}
	}
}

// dependencyNeedsNode is placed at the author's import of the dependency, or else at the dependency's own of Node.
func dependencyNeedsNode(reporter *bundler.Reporter, run *bundler.Run, name string, nodeImport diag.Place) diag.Finding {
	place := nodeImport
	for _, file := range slices.Sorted(maps.Keys(run.Texts)) {
		if own := quotedIn(reporter.Source(file), name); own.Text() != "" && filepath.Ext(file) != ".json" {
			place = own
			break
		}
	}
	return ruleBuildNodeImport.At(place, "the dependency %s imports %s from Node, which the sandbox is not", diag.Quote(name), diag.Quote(strings.Trim(nodeImport.Text(), `"'`))).
		WithHint("choose a dependency that also runs in browsers; files are reached through ctx.data and ctx.fs, and the network through fetch")
}

// refuseAddresses stops esbuild from leaving an import of a web address to a loader that the sandbox lacks.
func refuseAddresses() api.Plugin {
	return api.Plugin{Name: "addresses", Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: "^(https?:)?//"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			return api.OnResolveResult{Errors: []api.Message{{
				Text:   "cannot import from the address " + diag.Quote(args.Path),
				Notes:  []api.Note{{Text: "install the package with npm, and import it by its name"}},
				Detail: bundler.RuleBuildUnresolvedImport,
			}}}, nil
		})
	}}
}

func (p *Program) errorFinding(reporter *bundler.Reporter, message api.Message) diag.Finding {
	specifier, unresolved := bundler.Unresolved(message)
	if at := message.Location; at != nil && at.File == entryName {
		place := reporter.Source(p.entry.fileByLine[at.Line]).Span(0, 0)
		if unresolved {
			return bundler.RuleBuildUnresolvedImport.At(place, "the file cannot be imported by its name").WithHint("rename it, with letters, digits, - and _")
		}
		return RuleBuildNoHandler.At(place, "the tool has no default export").WithHint(toolHint)
	}
	finding := reporter.Error(message)
	switch instead, isNode := insteadOfNode(specifier); {
	case unresolved && isNode:
		finding = ruleBuildNodeImport.At(finding.Place, "%s is part of Node, which the sandbox is not", diag.Quote(specifier)).WithHint("%s", instead)
	case unresolved && bundler.PackageName(specifier) == bundler.PackageName(pdkImport):
		finding = finding.WithHint("a handler imports its types from %s, which needs no install", diag.Quote(pdkImport))
	case strings.HasPrefix(message.Text, `No matching export in "`+ownNamespace+":"+pdkImport):
		finding = bundler.RuleBuildSyntax.At(finding.Place, "%s is used as a value, and %s holds only types", diag.Quote(finding.Place.Text()), diag.Quote(pdkImport)).
			WithHint("a handler is a plain function, and reaches the host through its ctx; for a type, write `import type` or `export type`")
	case strings.HasPrefix(message.Text, "Top-level await"):
		finding = bundler.RuleBuildSyntax.At(finding.Place, "await cannot be used at the top level").WithHint("move it into init, in src/lifecycle.ts, or into a handler")
	case strings.HasPrefix(message.Text, "No loader"):
		finding = finding.WithHint("to get the file's content as a string, add `with { type: 'text' }` to the import")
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

var (
	ruleBuildNodeImport = diag.Define(diag.Rule{
		ID: "build/node-import", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error, Command: "build",
		Summary:     "The code imports a module of Node",
		Explanation: "The sandbox is not Node. Files are reached through ctx.data and ctx.fs, other packages through ctx.callRoute, and the network through fetch.",
		Failing:     example.ToolSource("import { readFileSync } from 'node:fs';\nexport default () => ({ content: [], note: readFileSync('a.md') });"),
		Passing:     example.ToolSource("export default (args, ctx) => ({ content: [], note: ctx.data.read('a.md') });"),
	})
	RuleBuildNoHandler = diag.Define(diag.Rule{
		ID: "build/no-handler", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error, Command: "build",
		Summary:     "A handler file does not export its function",
		Explanation: "A tool is its file's default export, and each method of a route is a function. Shared code belongs in another folder, or in a file whose name starts with _.",
		Failing:     example.ToolSource("export const echo = () => ({ content: [] });"),
		Passing:     example.ToolSource(example.EchoHandler),
	})
)
