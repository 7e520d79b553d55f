package kernel

import (
	"slices"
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
