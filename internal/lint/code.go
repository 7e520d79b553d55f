package lint

import (
	"path"
	"slices"

	"neuralis/internal/build/dist"
	"neuralis/internal/diag"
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
		s.findings.Add(diag.CodeNoHandler.At(toolPlace(s.Package, tool), "the tool %s has no handler, so it is offered to the model and every call fails", diag.Quote(tool.Name)).
			WithHint("%s", pairHint(tool.Name, unpairedHandlers, routes.ToolFolder, ".ts")))
	}
	for _, name := range unpairedHandlers {
		s.findings.Add(diag.CodeNoSchema.At(diag.InFile(s.Abs(path.Join(routes.ToolFolder, name+".ts"))), "the handler %s has no schema, so nothing can call it", diag.Quote(name)).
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
		s.findings.Add(diag.CodeNotBuilt.At(s.Definition.Get("runtime", "type").Place, "%s, so the host would load the package as partial", verdict.Reason).WithHint("run `neuralis build`"))
	case dist.Foreign:
		s.findings.Add(diag.CodeForeignDist.At(module, "%s, so nothing tells whether it is current", verdict.Reason).
			WithHint("build it again with that builder after each change; `neuralis build` would replace it"))
	case dist.Stale:
		s.findings.Add(diag.CodeStaleDist.At(module, "dist/ is stale: %s", verdict.Reason).WithHint("run `neuralis build`; the host never rebuilds"))
	}
}
