package bundle

import (
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"neuralis/internal/build/layer"
	"neuralis/internal/bundler"
	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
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
	for _, message := range result.Errors {
		if missing, ok := FindUninstalled(p.files, reporter, message); ok {
			p.Uninstalled = append(p.Uninstalled, missing)
			findings.Add(missing.Finding())
			continue
		}
		findings.Add(p.errorFinding(reporter, message))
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
		if message.Detail == document.RuleFileWithheld {
			_, err := p.files.ReadReferenced(place.Path(), document.MaxFileSize)
			return document.Unreadable(place.Path(), err) // as the reader of routes words it, so that it is shown once
		} else if unresolved {
			return bundler.RuleBuildUnresolvedImport.At(place, "the file cannot be imported by its name").WithHint("rename it, with letters, digits, - and _")
		}
		return RuleBuildNoHandler.At(place, "the tool has no default export").WithHint(toolHint)
	}
	finding := reporter.Error(message)
	switch {
	case unresolved && layer.IsNodeModule(specifier):
		finding = nodeImportFinding(finding.Place, specifier)
	case unresolved && bundler.PackageName(specifier) == bundler.PackageName(pdkImport):
		finding = finding.WithHint("a handler imports its types from %s, which needs no install", diag.Quote(pdkImport))
	case strings.HasPrefix(message.Text, `No matching export in "`+ownNamespace+":"+pdkImport):
		finding = bundler.RuleBuildSyntax.At(finding.Place, "%s is used as a value, and %s holds only types", diag.Quote(finding.Place.Text()), diag.Quote(pdkImport)).
			WithHint("a handler is a plain function, and reaches the host through its ctx; for a type, write `import type` or `export type`")
	case strings.HasPrefix(message.Text, `No matching export in "`+testModule):
		finding = bundler.RuleBuildSyntax.At(finding.Place, "%s has no export %s", testModule, diag.Quote(finding.Place.Text())).
			WithHint("it has test, it, describe, beforeEach, afterEach, expect, ctx, callTool, callRoute, mockHttp, mockRoute, sentRequests and sentRouteCalls")
	case strings.HasPrefix(message.Text, "Top-level await"):
		finding = bundler.RuleBuildSyntax.At(finding.Place, "await cannot be used at the top level").WithHint("move it into init, in src/lifecycle.ts, or into a handler")
		if p.IsTest() {
			finding = finding.WithHint("move it into beforeEach or into a test")
		}
	case strings.HasPrefix(message.Text, "No loader"):
		finding = finding.WithHint("to get the file's content as a string, add `with { type: 'text' }` to the import")
	}
	return finding
}

var (
	RuleBuildNoHandler = diag.Define(diag.Rule{
		ID: "build/no-handler", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error, Command: "build",
		Summary:     "A handler file does not export its function",
		Explanation: "A tool is its file's default export, and each method of a route is a function. Shared code belongs in another folder, or in a file whose name starts with _.",
		Failing:     example.ToolSource("export const echo = () => ({ content: [] });"),
		Passing:     example.ToolSource(example.EchoHandler),
	})
)
