// Package project finds the packages in a folder, and loads each as commands use it: with its overrides, its bundle and its types.
package project

import (
	"context"
	"reflect"
	"sync"

	"neuralis/internal/build/bundle"
	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/vfs"
)

// Options are the choices of one load. The zero value takes the manifest's tier and the nearest overrides.
type Options struct {
	Trust     kernel.Trust
	Overrides string // a file of overrides, in place of the nearest
	Bundle    bundle.Options
}

// A Package is the kernel's package, with its overrides and its bundled code. It is safe for concurrent use.
type Package struct {
	*kernel.Package
	Overrides *Overrides

	options Options
	mutex   sync.Mutex
	program *bundle.Program

	shared    sync.Map // by type
	typesOnce sync.Once
}

// Load loads the package in a folder. What is wrong with it is in its findings.
// An error means that the folder cannot be read, or that the context has ended.
func Load(ctx context.Context, files *vfs.Files, dir string, options Options) (*Package, error) {
	pkg, err := kernel.Load(ctx, files, dir, options.Trust)
	if err != nil {
		return nil, err
	}
	return &Package{Package: pkg, Overrides: OverridesFor(files, pkg.Dir, options.Overrides), options: options}, nil
}

// AtTrust returns the package as the host would judge it at another tier.
func (p *Package) AtTrust(ctx context.Context, trust kernel.Trust) (*Package, error) {
	if trust == p.Trust {
		return p, nil
	}
	options := p.options
	options.Trust = trust
	return Load(ctx, p.Files, p.Dir, options)
}

// Bundle returns the package's handlers as one program. The only error is the context's.
func (p *Package) Bundle(ctx context.Context) (_ *bundle.Program, err error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.program == nil {
		handlers, _ := p.Handlers()
		p.program, err = bundle.New(ctx, p.Files, p.Dir, handlers, p.options.Bundle)
	}
	return p.program, err
}

// Verdict returns the loader's findings as a command shows them.
func (p *Package) Verdict() diag.List {
	return p.Overrides.Merge(p.Findings)
}

// Shared returns the package's one value of type T, which starts as the zero value. It lets a stage that imports
// this package keep its work for the next caller. T does its own locking.
func Shared[T any](p *Package) *T {
	value, _ := p.shared.LoadOrStore(reflect.TypeFor[T](), new(T))
	return value.(*T)
}

// RefreshTypes brings existing editor types up to date, once. Every builder calls it.
func (p *Package) RefreshTypes(ctx context.Context) {
	p.typesOnce.Do(func() {
		_ = refreshTypes(ctx, p.Package) // a read-only checkout must still run; `neuralis types` reports the cause
	})
}
