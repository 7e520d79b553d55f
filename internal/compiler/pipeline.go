package compiler

import (
	"context"
	"sync"

	"neuralis/internal/compiler/wasm"
)

// compile parses in machines of their own, so that the snapshot holds neither
// source text nor the parser's garbage. The prelude is readied meanwhile.
func (t *toolchain) compile(ctx context.Context, p Program, declared pluginInterface, globals task[map[string]string]) (Result, error) {
	bytecode := start(func() ([]byte, error) { return t.parse(ctx, SourceName, p.Source) })
	needed, err := globals()
	if err != nil {
		return Result{}, err
	}
	prelude, err := t.prelude(ctx, needed, p.Setup)
	if err != nil {
		return Result{}, err
	}
	loader, err := t.newLoader(ctx, prelude, declared, len(p.Source))
	if err != nil {
		return Result{}, err
	}
	defer loader.close()
	program, err := bytecode()
	if err != nil {
		return Result{}, err
	}
	result, err := loader.load(program)
	if err == nil {
		result.Module, err = t.ship(loader.machine, declared)
	}
	return result, err
}

// ship writes the module that starts where the machine now is.
func (t *toolchain) ship(m *machine, declared pluginInterface) ([]byte, error) {
	linker, err := t.linker()
	if err != nil {
		return nil, err
	}
	module := linker.forShipping(declared)
	module.MinPages, module.Data = m.snapshot()
	return wasm.WithCustomSection(module.Encode(), wasm.SnapshotSection, []byte(EngineVersion)), m.err
}

func (t *toolchain) parse(ctx context.Context, name string, source []byte) ([]byte, error) {
	m, err := t.newMachine(ctx, len(source))
	if err != nil {
		return nil, err
	}
	defer m.close()
	bytecode, thrown := m.parse(name, source)
	if thrown != 0 {
		return nil, m.describe(thrown).asError(BadSyntax)
	}
	return bytecode, m.err
}

// A task is work that has started in the background. Calling it waits for the result.
type task[T any] func() (T, error)

func start[T any](work func() (T, error)) task[T] {
	wait := sync.OnceValues(work)
	go wait() //nolint:errcheck // the task's caller gets the error
	return wait
}
