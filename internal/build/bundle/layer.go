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

// Script is Source with the runtime layer that it needs: what a compiler takes. It may fetch pinned packages.
func (p *Program) Script(ctx context.Context) ([]byte, error) {
	return layer.Add(ctx, p.Source)
}

// ForCompiler is Script, also in stages, less what a machine with no network may do without. Identity tells the two apart.
func (p *Program) ForCompiler(ctx context.Context) (compiler.Program, layer.Shortfall, error) {
	stages := p.stages()
	statements, shortfall, err := layer.Available(ctx, stages...)
	p.leftOut = shortfall.Features
	return compiler.Program{Source: statements.AddTo(p.Source), Interface: []byte(abi.Interface), Setup: statements.Script(), Stages: stages}, shortfall, err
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
