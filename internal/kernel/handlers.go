package kernel

import (
	"path"
	"slices"
	"strings"
	"sync"

	"neuralis/internal/diag"
	"neuralis/internal/kernel/routes"
)

// code caches what is read from src/. Load leaves it unread, because the host's loader does.
type code struct {
	handlersOnce, routesOnce       sync.Once
	handlers                       routes.Handlers
	routes                         routes.Table
	handlerFindings, routeFindings diag.List
}

// Handlers lists the package's handler files, with a finding for each that is not a file that can be read.
func (p *Package) Handlers() (routes.Handlers, diag.List) {
	c := &p.code
	c.handlersOnce.Do(func() { c.handlers = routes.ListHandlers(p.Files, p.Dir, &c.handlerFindings) })
	return c.handlers, slices.Clone(c.handlerFindings)
}

// HasHandlers reports whether there is any code to build.
func (p *Package) HasHandlers() bool {
	handlers, _ := p.Handlers()
	return !handlers.Empty()
}

// Routes returns what the route files declare. The findings include those of Handlers.
func (p *Package) Routes() (routes.Table, diag.List) {
	c := &p.code
	handlers, findings := p.Handlers()
	c.routesOnce.Do(func() { c.routes = routes.Read(p.Files, p.Dir, handlers.Routes, &c.routeFindings) })
	return c.routes, append(findings, c.routeFindings...)
}

// nodeOutput is prefixed to a source path to get the file that the host imports.
const nodeOutput = "dist/"

// NodeHandlers lists a node package's handlers: each one's TypeScript source if that is there, else its JavaScript.
// An installed package often has only dist/.
func (p *Package) NodeHandlers() routes.Handlers {
	handlers, _ := p.Handlers()
	handlers.Tools = p.withScripts(handlers.Tools, routes.ToolFolder)
	handlers.Routes = p.withScripts(handlers.Routes, routes.RouteFolder)
	script := strings.TrimSuffix(routes.LifecycleFile, ".ts") + ".js"
	for _, file := range []string{script, nodeOutput + script} {
		if handlers.Lifecycle == "" && p.Files.Exists(p.Abs(file)) {
			handlers.Lifecycle = file
		}
	}
	return handlers
}

// withScripts adds the .js handlers, in a source folder and in its output, whose names are not listed yet.
func (p *Package) withScripts(sources []string, folder string) []string {
	files, listed := slices.Clone(sources), map[string]bool{}
	for _, file := range sources {
		listed[routes.Name(file)] = true
	}
	for _, dir := range []string{folder, nodeOutput + folder} {
		entries, _ := p.Files.ReadDir(p.Abs(dir)) // most packages lack one of the two
		for _, entry := range entries {
			name, isScript := strings.CutSuffix(entry.Name(), ".js")
			if isScript && !entry.IsDir() && !listed[name] && routes.IsHandlerName(name+".ts") {
				files, listed[name] = append(files, path.Join(dir, entry.Name())), true
			}
		}
	}
	slices.SortFunc(files, func(a, b string) int { return strings.Compare(routes.Name(a), routes.Name(b)) })
	return files
}
