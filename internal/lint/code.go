package lint

import (
	"path"
	"slices"

	"neuralis/internal/build/dist"
	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/files/fspath"
	"neuralis/internal/kernel"
	"neuralis/internal/kernel/routes"
)

// checkCode holds a WASM package's source to its contract.
func (s *subject) checkCode() {
	var found diag.List
	s.handlers = routes.ListHandlers(s.Dir, &found)
	s.routes = routes.Read(s.Dir, s.handlers.Routes, &found)
	s.routesUnread = len(s.routes) < len(s.handlers.Routes)
	// The host runs other runtimes' routes before it reads them, so only their features are of use here.
	if s.Runtime.Type != kernel.WASM {
		return
	}
	s.findings.Add(found...)
	// A package may ship its module without the source.
	if !s.handlers.Empty() || !fspath.Exists(s.Abs(s.Runtime.Module)) {
		s.checkPairs()
	}
	s.checkRoutes()
	s.checkSource()
	s.checkDist()
}

func (s *subject) checkPairs() {
	var unpairedSchemas, unpairedHandlers []string
	hasSchema, hasHandler := map[string]bool{}, map[string]bool{}
	for _, tool := range s.Tools {
		hasSchema[tool.Name] = true
	}
	for _, file := range s.handlers.Tools {
		name := routes.Name(file)
		if hasHandler[name] = true; !hasSchema[name] {
			unpairedHandlers = append(unpairedHandlers, name)
		}
	}
	for _, tool := range s.Tools {
		// Another transport's tool is answered outside the module.
		transport := tool.Document.Get("x-neuralis", "transport").Str()
		if hasHandler[tool.Name] || slices.Contains([]string{"mcp", "http", "stdio", "remote"}, transport) {
			continue
		}
		unpairedSchemas = append(unpairedSchemas, tool.Name)
		s.findings.Add(ruleCodeNoHandler.At(toolPlace(s.Package, tool), "the tool %s has no handler, so it is offered to the model and every call fails", diag.Quote(tool.Name)).
			WithHint("%s", pairHint(tool.Name, unpairedHandlers, routes.ToolFolder, ".ts")))
	}
	for _, name := range unpairedHandlers {
		s.findings.Add(ruleCodeNoSchema.At(diag.InFile(s.Abs(path.Join(routes.ToolFolder, name+".ts"))), "the handler %s has no schema, so nothing can call it", diag.Quote(name)).
			WithHint("%s; if it is shared code, start its name with _", pairHint(name, unpairedSchemas, "tools", ".json")))
	}
}

func pairHint(name string, unpaired []string, folder, extension string) string {
	wanted := diag.Printable(path.Join(folder, name+extension))
	if near := diag.Nearest(name, unpaired, 1); len(near) > 0 {
		return "add " + wanted + ", or give this file and " + diag.Printable(path.Join(folder, near[0]+extension)) + " one name"
	}
	return "add " + wanted
}

func (s *subject) checkDist() {
	module := diag.InFile(s.Abs(path.Join(dist.Folder, dist.ModuleFile)))
	// A module that lies elsewhere, or comes without its source, is not this tool's to build.
	if s.Abs(s.Runtime.Module) != module.Path() || s.handlers.Empty() && fspath.Exists(module.Path()) {
		return
	}
	switch verdict := dist.Judge(s.Dir, s.handlers, s.routes); verdict.State {
	case dist.Missing:
		s.findings.Add(RuleCodeNotBuilt.At(s.Definition.Get("runtime", "type").Place, "%s, so the host would load the package as partial", verdict.Reason).WithHint("run `neuralis build`"))
	case dist.Foreign:
		s.findings.Add(RuleCodeForeignDist.At(module, "%s, so nothing tells whether it is current", verdict.Reason).
			WithHint("build it again with that builder after each change; `neuralis build` would replace it"))
	case dist.Stale:
		s.findings.Add(RuleCodeStaleDist.At(module, "dist/ is stale: %s", verdict.Reason).WithHint("run `neuralis build`; the host never rebuilds"))
	}
}

var (
	ruleCodeNoHandler = diag.Define(diag.Rule{
		ID: "code/no-handler", Basis: diag.Spec, Check: diag.Error,
		Summary:     "A tool has a schema and no handler",
		Explanation: "tools/NAME.json pairs with src/tools/NAME.ts. The host offers the tool to the model either way.",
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
		ID: "code/not-built", Basis: diag.Spec, Check: diag.Note,
		Summary:       "A WASM package has no module yet",
		Explanation:   "The host loads it as partial, for the reason build-missing, and runs none of its code.",
		Failing:       example.PairedTool(example.EchoHandler),
		Passing:       example.PairedTool(example.EchoHandler),
		BeforePassing: "build",
	})
	RuleCodeStaleDist = diag.Define(diag.Rule{
		ID: "code/stale-dist", Basis: diag.Advice, Check: diag.Warning,
		Summary:       "dist/ is not what the source builds",
		Explanation:   "The host serves dist/ as it is. This is judged by content, never by time: the source is bundled, and compared with the stamp in the module.",
		Failing:       example.PairedTool(example.EchoHandler).And(example.File("dist/package.wasm", "cut short")),
		Passing:       example.PairedTool(example.EchoHandler).And(example.File("dist/package.wasm", "cut short")),
		BeforePassing: "build",
	})
	RuleCodeForeignDist = diag.Define(diag.Rule{
		ID: "code/foreign-dist", Basis: diag.Advice, Check: diag.Note,
		Summary:       "Another builder made dist/package.wasm",
		Explanation:   "Such a module has no stamp, so nothing tells whether it is stale.",
		Failing:       example.PairedTool(example.EchoHandler).And(example.File("dist/package.wasm", "\x00asm\x01\x00\x00\x00")),
		Passing:       example.PairedTool(example.EchoHandler).And(example.File("dist/package.wasm", "\x00asm\x01\x00\x00\x00")),
		BeforePassing: "build",
	})
)
