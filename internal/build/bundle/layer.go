package bundle

import (
	"context"

	"neuralis/internal/build/abi"
	"neuralis/internal/build/layer"
	"neuralis/internal/compiler"
)

// layerName stands for the file of any line of the runtime layer.
const layerName = ownNamespace + ":layer"

// Script returns Source with the runtime layer that it needs: the shared file of portable source. It may fetch pinned packages.
func (p *Program) Script(ctx context.Context) ([]byte, error) {
	parts := p.outline(ctx, p.cuts())
	statements, err := layer.For(ctx, parts.stages()...)
	return statements.AddTo(parts.script()), err
}

// ForCompiler returns Script and our own dispatcher, whole and in stages.
func (p *Program) ForCompiler(ctx context.Context) (compiler.Program, error) {
	parts := p.outline(ctx, p.cuts())
	stages := parts.stages()
	statements, err := layer.For(ctx, stages...)
	program := compiler.Program{Source: statements.AddTo(parts.script()), Interface: []byte(abi.Interface), Setup: statements.Script(), Stages: stages}
	if err == nil && !p.IsTest() { // a test file has its dispatcher within
		err = addDispatcher(ctx, &program)
	}
	return program, err
}
