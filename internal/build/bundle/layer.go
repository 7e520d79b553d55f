package bundle

import (
	"context"
	"strings"

	"neuralis/internal/build/abi"
	"neuralis/internal/build/layer"
	"neuralis/internal/compiler"
)

// layerName stands for the file of any line of the runtime layer.
const layerName = ownNamespace + ":layer"

// Script returns Source with the runtime layer that it needs: the shared file of portable source. It may fetch pinned packages.
func (p *Program) Script(ctx context.Context) ([]byte, error) {
	parts := p.outline()
	statements, err := layer.For(ctx, parts.stages()...)
	return statements.AddTo(parts.script()), err
}

// ForCompiler returns Script and our own dispatcher, whole and in stages.
// It leaves out what a machine with no network may do without; Identity tells the two apart.
func (p *Program) ForCompiler(ctx context.Context) (compiler.Program, layer.Shortfall, error) {
	parts := p.outline()
	stages := parts.stages()
	statements, shortfall, err := layer.Available(ctx, stages...)
	p.leftOut = shortfall.Features
	program := compiler.Program{Source: statements.AddTo(parts.script()), Interface: []byte(abi.Interface), Setup: statements.Script(), Stages: stages}
	if err == nil && !p.IsTest() { // a test file has its dispatcher within
		err = addDispatcher(&program)
	}
	return program, shortfall, err
}

// Identity changes whenever the script would, and needs no pinned package.
func (p *Program) Identity() string {
	return p.identityWithout(p.leftOut)
}

// HasIdentity reports whether an identity is that of the whole script, or of all that this machine can make of it.
func (p *Program) HasIdentity(identity string) bool {
	return identity == p.identityWithout(nil) || identity == p.identityWithout(layer.Dispensable(p.Source))
}

func (p *Program) identityWithout(features []string) string {
	return abi.Hash([]byte(abi.Hash(p.Source) + layer.Fingerprint() + strings.Join(features, ",")))
}
