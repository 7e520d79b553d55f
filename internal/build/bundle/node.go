package bundle

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/build/layer"
	"neuralis/internal/bundler"
	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
)

// nodeImportFinding is for the author's own import of a module that the runtime layer lacks.
func nodeImportFinding(place diag.Place, specifier string) diag.Finding {
	return ruleBuildNodeImport.At(place, "%s is part of Node, and cannot exist in the sandbox", diag.Quote(specifier)).WithHint("%s", insteadOfNode(specifier))
}

// insteadOfNode says what to use in place of such a module.
func insteadOfNode(specifier string) string {
	module, _, _ := strings.Cut(strings.TrimPrefix(specifier, "node:"), "/")
	for _, group := range []struct{ modules, instead string }{
		{"fs", "use ctx.data for the package's own files, and ctx.fs for the project's"},
		{"http https http2 net tls dgram dns", "use ctx.callRoute for other packages, and fetch for the network; both need the tier trusted"},
		{"punycode", "use domainToASCII and domainToUnicode of node:url"},
		{"console", "use the global console, with no import, or ctx.log"},
		{"path", "use node:path, which joins with \"/\" as ctx.data does on every system"},
		{"os", "use ctx.context and ctx.session; the sandbox has no operating system"},
		{"child_process cluster worker_threads", "use ctx.callRoute to ask another package; the sandbox starts no programs"},
	} {
		if slices.Contains(strings.Fields(group.modules), module) {
			return group.instead
		}
	}
	return "use an npm package that also runs in browsers"
}

// NodeModules lists the modules of Node in the bundle, sorted. Those that the runtime layer has are under "",
// and each other one is under the dependency that imports it.
func (p *Program) NodeModules() map[string][]string {
	modules := map[string][]string{}
	for _, file := range p.sections {
		if module, lackedBy, ok := layer.ModuleOf(file.name); ok {
			modules[lackedBy] = slices.Compact(slices.Sorted(slices.Values(append(modules[lackedBy], module))))
		}
	}
	return modules
}

// reportLacking adds one finding for each dependency that imports such modules.
func (p *Program) reportLacking(run *bundler.Run) {
	lacking := p.NodeModules()
	delete(lacking, "")
	for _, dependency := range slices.Sorted(maps.Keys(lacking)) {
		p.Findings.Add(ruleBuildDependencyNeedsNode.At(p.placeOfImport(run, dependency), "the dependency %s imports modules of Node that throw in the sandbox when they are used: %s",
			diag.Quote(dependency), diag.Printable(strings.Join(lacking[dependency], ", "))).
			WithHint("test the calls that you make; if one fails, choose a dependency that also runs in browsers"))
	}
}

// placeOfImport finds the author's import of a package. For a dependency of a dependency, it returns package.json.
func (p *Program) placeOfImport(run *bundler.Run, name string) diag.Place {
	reporter := bundler.NewReporter(p.files, p.dir)
	for _, file := range slices.Sorted(maps.Keys(run.Texts)) {
		if own, found := reporter.PlaceOfImport(file, name); found && filepath.Ext(file) != ".json" {
			return own
		}
	}
	return diag.InFile(filepath.Join(p.dir, "package.json"))
}

var (
	ruleBuildNodeImport = diag.Define(diag.Rule{
		ID: "build/node-import", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error, Command: "build",
		Summary: "The code imports a module of Node that the sandbox lacks",
		Explanation: "The sandbox has only those modules of Node that need no operating system. " +
			"Files are reached through ctx.data and ctx.fs, other packages through ctx.callRoute, and the network through fetch.",
		Failing: example.ToolSource("import { readFileSync } from 'node:fs';\nexport default () => ({ content: [], note: readFileSync('a.md') });"),
		Passing: example.ToolSource("export default (args, ctx) => ({ content: [], note: ctx.data.read('a.md') });"),
	})
	ruleBuildDependencyNeedsNode = diag.Define(diag.Rule{
		ID: "build/dependency-needs-node", Basis: diag.Spec, Validate: diag.Note, Check: diag.Note, Command: "build",
		Summary: "A dependency imports modules of Node that the sandbox lacks",
		Explanation: "Such a module loads, and each of its members throws by name when it is used. " +
			"Many libraries use one only for an extra, such as reading their input from a file.",
		Failing: example.WithDependency().And(example.File("node_modules/greet/index.js", "require('fs');\nmodule.exports = 'Hello';")),
		Passing: example.WithDependency().And(example.File("node_modules/greet/index.js", "module.exports = 'Hello';")),
	})
)
