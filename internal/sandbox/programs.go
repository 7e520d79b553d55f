package sandbox

import (
	"context"
	"fmt"
	"sync"

	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/kernel/routes"
	"neuralis/internal/sandbox/plugin"
)

// Built is a package with what its build made.
type Built struct {
	Package *kernel.Package
	Module  []byte
	Routes  routes.Table
	// MapStack rewrites the frames in a text from the bundle to the author's source.
	MapStack func(text string) string
}

// Programs are loaded modules, from which any number of hosts can start.
type Programs struct {
	list []*program
}

type program struct {
	Built
	module *plugin.Module
}

// Every address is let through to guestTransport, which knows the trust of the call and can explain a refusal.
var modules = sync.OnceValue(func() *plugin.Pool {
	return &plugin.Pool{Options: plugin.Options{AllowedHosts: []string{"*"}, Log: logConsole, Functions: hostFunctions()}}
})

// Load prepares the modules of a package, which comes first, and of its siblings.
func Load(ctx context.Context, packages []Built) (*Programs, error) {
	programs := &Programs{}
	for _, built := range packages {
		if err := programs.add(ctx, built); err != nil {
			programs.Close()
			return nil, err
		}
	}
	return programs, nil
}

func (p *Programs) add(ctx context.Context, built Built) error {
	id := built.Package.ID
	if other := p.Package(id); other != nil {
		return fmt.Errorf("two packages have the id %s: %s and %s", diag.Quote(id), other.Dir, built.Package.Dir)
	}
	module, err := modules().Open(ctx, built.Module)
	if err != nil {
		return fmt.Errorf("%s: %w; `neuralis build` makes it again", id, err)
	}
	p.list = append(p.list, &program{built, module})
	return nil
}

// Built returns what was loaded.
func (p *Programs) Built() (packages []Built) {
	for _, program := range p.list {
		packages = append(packages, program.Built)
	}
	return packages
}

// MapStack is that of the first package.
func (p *Programs) MapStack(text string) string { return p.list[0].MapStack(text) }

// Package returns the loaded package that has an id, or nil.
func (p *Programs) Package(id string) *kernel.Package {
	for _, program := range p.list {
		if program.Package.ID == id {
			return program.Package
		}
	}
	return nil
}

// Close releases the modules. Their hosts must be closed first.
func (p *Programs) Close() {
	for _, program := range p.list {
		program.module.Close()
	}
}
