package lint

import (
	"context"
	"path"
	"slices"
	"strings"

	"neuralis/internal/build"
	"neuralis/internal/build/bundle"
	"neuralis/internal/build/ui"
	"neuralis/internal/bundler"
	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/hostkit"
	"neuralis/internal/jsast"
	"neuralis/internal/kernel"
	"neuralis/internal/kernel/routes"
)

// checkCode reports what a build would, and holds a WASM package's source to its contract.
func (s *subject) checkCode(ctx context.Context) error {
	s.handlers, _ = s.Handlers()
	s.routes, _ = s.Routes()
	if s.Runtime.Type == kernel.Node && s.Trust == kernel.FirstParty {
		s.checkNodePairs()
	}
	if !s.isOursToBuild() {
		return nil
	}
	sources, findings, err := build.Analyse(ctx, s.Package)
	if err != nil {
		return err
	}
	if sources.Program != nil {
		findings = s.withoutInstallErrors(findings, sources.Program.Uninstalled)
	}
	s.findings.Add(findings...)
	if s.Runtime.Type != kernel.WASM {
		return nil
	}
	s.checkPairs(s.handlers.Tools)
	s.checkRoutes()
	if sources.Program == nil || !findings.HasErrors() { // a failed bundle does not tell what is imported
		s.noteNonHandlers(sources.Program)
	}
	if sources.Program != nil {
		// In portable source, the author's code cannot be told from dependencies and the runtime layer. deploy has checked it.
		if !build.IsShipped(s.Files, s.Dir) {
			s.checkPrivileges(sources.Program)
			s.checkEnvironment(sources.Program)
			s.checkSecrets(sources.Program)
			s.checkConfig(sources.Program)
			s.checkResponseHeaders(sources.Program)
			s.checkRedirectOption(sources.Program)
			s.checkHostBuild(sources.Program)
		}
		// An error says more than that dist/ is stale because of it.
		if !findings.HasErrors() {
			s.checkDist(sources)
		}
	}
	return nil
}

// checkUI reports what `build ui` would, and the host's verdict on the built module.
func (s *subject) checkUI(ctx context.Context) error {
	s.findings.Add(ui.Check(s.Package.Package)...)
	module, err := ui.Analyse(ctx, s.Package)
	if module == nil {
		return err
	}
	s.findings.Add(s.withoutInstallErrors(module.Findings(), module.Uninstalled)...)
	if module.Files != nil {
		s.checkComponents(module)
	}
	return nil
}

// isOursToBuild reports whether the package needs `neuralis build`.
func (s *subject) isOursToBuild() bool {
	switch s.Runtime.Type {
	case kernel.WASM: // a package may ship its module without the source
		return !s.handlers.Empty() || !s.Files.Exists(s.Abs(s.Runtime.Module))
	case "": // without a manifest, src/routes may be any web application's
		return !s.handlers.Empty() && s.Definition != nil
	default: // the host runs that code itself
		return false
	}
}

// withoutInstallErrors replaces the errors that `npm install` would mend with a note for each dependency.
func (s *subject) withoutInstallErrors(findings diag.List, uninstalled []bundle.Uninstalled) diag.List {
	type start struct {
		path   string
		offset int
	}
	imports := map[start]bool{}
	for _, missing := range uninstalled {
		imports[start{missing.Place.Path(), missing.Place.Start}] = true
		if !s.notedUninstalled[missing.Package] {
			s.notedUninstalled[missing.Package] = true
			findings.Add(RuleCodeNotInstalled.At(missing.Place, "%s is not installed, so its code is not checked", diag.Quote(missing.Package)).
				WithHint("run `npm install`; a build needs it"))
		}
	}
	return slices.DeleteFunc(findings, func(f diag.Finding) bool {
		return (f.Rule == bundler.RuleBuildUnresolvedImport || f.Rule == bundler.RuleBuildSuspiciousCode) && imports[start{f.Place.Path(), f.Place.Start}]
	})
}

func (s *subject) checkNodePairs() {
	handlers := s.NodeHandlers()
	// Until it has run, the package's own build may make the handlers from a source of any layout.
	if handlers.Empty() && s.NPM.Get("scripts", "build") != nil && !s.Files.IsFolder(s.Abs("dist/src")) {
		return
	}
	s.checkPairs(handlers.Tools)
}

// isAnsweredElsewhere reports whether a tool's transport leads outside the package's own code.
func isAnsweredElsewhere(tool *kernel.Tool) bool {
	return slices.Contains([]string{"mcp", "http", "stdio", "remote"}, tool.Document.Get("x-neuralis", "transport").Str())
}

func (s *subject) checkPairs(handlerFiles []string) {
	var unpairedSchemas, unpairedHandlers []string
	hasSchema, handlerOf := map[string]bool{}, map[string]string{}
	for _, tool := range s.Tools {
		hasSchema[tool.Name] = true
	}
	for _, file := range handlerFiles {
		name := routes.Name(file)
		if handlerOf[name] = file; !hasSchema[name] {
			unpairedHandlers = append(unpairedHandlers, name)
		}
	}
	for _, tool := range s.Tools {
		if handlerOf[tool.Name] != "" || isAnsweredElsewhere(tool) {
			continue
		}
		unpairedSchemas = append(unpairedSchemas, tool.Name)
		s.findings.Add(ruleCodeNoHandler.At(toolPlace(s.Package.Package, tool), "the tool %s has no handler, so it is offered to the model and every call fails", diag.Quote(tool.Name)).
			WithHint("%s", s.pairHint(tool.Name, unpairedHandlers, routes.ToolFolder, ".ts")))
	}
	for _, name := range unpairedHandlers {
		s.findings.Add(ruleCodeNoSchema.At(diag.InFile(s.Abs(handlerOf[name])), "the handler %s has no schema, so nothing can call it", diag.Quote(name)).
			WithHint("%s; if it is shared code, start its name with _", s.pairHint(name, unpairedSchemas, "tools", ".json")))
	}
}

func (s *subject) pairHint(name string, unpaired []string, folder, extension string) string {
	wanted := diag.Printable(path.Join(folder, name+extension))
	if near := s.speller.Nearest(name, slices.Values(unpaired)); len(near) > 0 {
		return "add " + wanted + ", or give this file and " + diag.Printable(path.Join(folder, near[0]+extension)) + " one name"
	}
	return "add " + wanted
}

func (s *subject) checkDist(sources build.Sources) {
	module := diag.InFile(s.Abs(path.Join(build.DistFolder, build.ModuleFile)))
	// A module that lies elsewhere is not this tool's to build.
	if s.Abs(s.Runtime.Module) != module.Path() {
		return
	}
	switch verdict := sources.Judge(s.Dir); verdict.State {
	case build.Missing:
		// Only an installed package, or one that lies on a host, is loaded as it is. Any other goes through `deploy`.
		if s.Trust != kernel.FirstParty && build.CheckLocalFits(s.Package) == nil {
			return
		}
		s.findings.Add(RuleCodeNotBuilt.At(s.Definition.Get("runtime", "type").Place, "%s, so the host would load the package as partial", verdict.Reason).
			WithHint("%s", s.buildAdvice(verdict.State)))
	case build.Foreign:
		s.findings.Add(RuleCodeForeignDist.At(module, "%s, so nothing tells whether it is current", verdict.Reason).
			WithHint("build it again with that builder after each change"))
	case build.Stale:
		s.findings.Add(RuleCodeStaleDist.At(module, "dist/ is stale: %s", verdict.Reason).WithHint("%s; the host never rebuilds", s.buildAdvice(verdict.State)))
	}
}

// buildAdvice says how to get a current module, without putting a local one where a host's is wanted.
func (s *subject) buildAdvice(state build.Freshness) string {
	shipped := build.IsShipped(s.Files, s.Dir)
	switch {
	case shipped && state == build.Missing:
		return build.BuildThere
	case shipped:
		return "deploy it again from its source"
	case s.Kit != nil:
		return "run `neuralis build`"
	case build.CheckLocalFits(s.Package) != nil:
		return "install " + hostkit.Name + ", and then run `neuralis build`"
	case state == build.Missing:
		return "ship it with `neuralis deploy` or `neuralis pack`; `run` and `test` need no build"
	}
	return "run `neuralis build`, or remove dist/, which `run` and `test` do not use"
}

// noteNonHandlers notes each script that only its extension keeps from being a handler. The program is nil without handlers.
func (s *subject) noteNonHandlers(program *bundle.Program) {
	var imported map[string]string
	if program != nil {
		imported = program.Hashes
	}
	for _, folder := range []string{path.Dir(routes.LifecycleFile), routes.ToolFolder, routes.RouteFolder} {
		entries, _ := s.Files.ReadDir(s.Abs(folder)) // the list of handlers reports a folder that cannot be read
		for _, entry := range entries {
			file, extension := path.Join(folder, entry.Name()), path.Ext(entry.Name())
			if _, isImported := imported[file]; isImported || entry.IsDir() || !jsast.IsScript(file) || extension == ".ts" {
				continue
			}
			handler := strings.TrimSuffix(file, extension) + ".ts"
			wouldLoad := handler == routes.LifecycleFile || folder != path.Dir(routes.LifecycleFile) && routes.IsHandlerName(path.Base(handler))
			if wouldLoad && !s.Files.Exists(s.Abs(handler)) {
				s.findings.Add(ruleCodeNotAHandler.At(diag.InFile(s.Abs(file)), "this file is not built: a handler's name ends in .ts, and nothing imports it").
					WithHint("rename it to %s", diag.Printable(handler)))
			}
		}
	}
}

var (
	ruleCodeNoHandler = diag.Define(diag.Rule{
		ID: "code/no-handler", Basis: diag.Spec, Check: diag.Error,
		Summary:     "A tool has a schema and no handler",
		Explanation: "tools/NAME.json pairs with src/tools/NAME.ts, or in a node package with dist/src/tools/NAME.js. The host offers the tool to the model either way.",
		Failing:     example.WASMSource("src/tools/_echo.ts", example.EchoHandler).And(example.Tool("", "")),
		Passing:     example.PairedTool(example.EchoHandler),
	})
	ruleCodeNoSchema = diag.Define(diag.Rule{
		ID: "code/no-schema", Basis: diag.Spec, Check: diag.Warning,
		Summary:     "A tool has a handler and no schema",
		Explanation: "The host knows only the tools in tools/, so the handler is built and never called.",
		Failing:     example.ToolSource(example.EchoHandler),
		Passing:     example.PairedTool(example.EchoHandler),
	})
	RuleCodeNotBuilt = diag.Define(diag.Rule{
		ID: "code/not-built", Basis: diag.Spec, Check: diag.Note, Command: example.CheckFirstParty,
		Summary: "A WASM package has no module yet",
		Explanation: "The host loads it as partial, for the reason build-missing, and runs none of its code. " +
			"This is said of a first-party package, and of one that is deployed or lies in a _packages/.",
		Failing:       example.PairedTool(example.EchoHandler),
		Passing:       example.PairedTool(example.EchoHandler),
		BeforePassing: "build",
	})
	RuleCodeNotInstalled = diag.Define(diag.Rule{
		ID: "code/not-installed", Basis: diag.Advice, Check: diag.Note, NeverFolded: true,
		Summary: "A dependency is declared and not installed",
		Explanation: "`check` passes without it, so that CI need not install. It then cannot tell whether the dependency builds, " +
			"or whether dist/ holds its current version.",
		Failing: example.WithDependency(),
		Passing: example.WithDependency().And(example.File("node_modules/greet/index.js", "export default 'Hello';")),
	})
	RuleCodeStaleDist = diag.Define(diag.Rule{
		ID: "code/stale-dist", Basis: diag.Advice, Check: diag.Warning,
		Summary:       "dist/ is not what the source builds",
		Explanation:   "The host serves dist/ as it is. This is judged by content, never by time: the source is bundled, and compared with the hash that the module records.",
		Failing:       example.PairedTool(example.EchoHandler).And(example.File("dist/package.wasm", "cut short")),
		Passing:       example.PairedTool(example.EchoHandler).And(example.File("dist/package.wasm", "cut short")),
		BeforePassing: "build",
	})
	RuleCodeForeignDist = diag.Define(diag.Rule{
		ID: "code/foreign-dist", Basis: diag.Advice, Check: diag.Note,
		Summary:       "Another builder made dist/package.wasm",
		Explanation:   "Such a module has no record of its source, so nothing tells whether it is stale.",
		Failing:       example.PairedTool(example.EchoHandler).And(example.File("dist/package.wasm", "\x00asm\x01\x00\x00\x00")),
		Passing:       example.PairedTool(example.EchoHandler).And(example.File("dist/package.wasm", "\x00asm\x01\x00\x00\x00")),
		BeforePassing: "build --builder local",
	})
	ruleCodeNotAHandler = diag.Define(diag.Rule{
		ID: "code/not-a-handler", Basis: diag.Spec, Check: diag.Note, NeverFolded: true,
		Summary:     "A script lies where a handler would, and is not a .ts file",
		Explanation: "Only .ts files are tools, routes or the lifecycle. Any other script is built only if one of those imports it.",
		Failing:     example.PairedTool(example.EchoHandler).And(example.File("src/lifecycle.js", "export function init() {}")),
		Passing:     example.PairedTool(example.EchoHandler).And(example.File("src/lifecycle.ts", "export function init() {}")),
	})
)
