package compiler

import (
	"context"
	"sync"

	"neuralis/internal/compiler/wasm"
)

// compile parses in machines of their own, so that the snapshot holds neither
// source text nor the parser's garbage. The loader is readied meanwhile.
func (t *toolchain) compile(ctx context.Context, p Program, declared pluginInterface) (Result, error) {
	scripts, how := p.Stages, asWritten
	if len(scripts) == 0 {
		scripts, how = [][]byte{p.Source}, strict // as in extism-js
	}
	bytecode := make([]task[[]byte], len(scripts))
	startParsing := func(i int) {
		bytecode[i] = start(func() ([]byte, error) { return t.parse(ctx, SourceName, scripts[i], how) })
	}
	last := len(scripts) - 1
	startParsing(last)
	shipped := start(func() (wasm.Prepared, error) { return t.prepareShipping(declared) })
	keys := checkpointKeys(declared, p.Setup, scripts[:last])
	saved, done := latestCheckpoint(ctx, keys)
	for i := done; i < last; i++ {
		startParsing(i)
	}
	loader, err := t.loaderAt(ctx, saved, p, declared)
	if err != nil {
		return Result{}, err
	}
	defer loader.close()
	if saved == nil {
		loader.saveCheckpoint(keys[0])
	}
	// As in one script, a syntax error anywhere comes before all that the code does.
	for _, parsed := range bytecode[done:] {
		if _, err := parsed(); err != nil {
			return Result{}, err
		}
	}
	run := loader.run
	if len(p.Stages) > 0 {
		run = loader.runStage
	}
	var thrown value
	for i := done; i <= last && thrown == 0; i++ {
		code, _ := bytecode[i]()
		if thrown = run(code); thrown == 0 && i < last {
			loader.saveCheckpoint(keys[i+1])
		}
	}
	result, err := loader.conclude(thrown)
	if err == nil {
		result.Module, err = ship(loader.machine, shipped)
	}
	return result, err
}

// loaderAt returns a loader at a checkpoint or, if that is nil, one that has just run the prelude.
func (t *toolchain) loaderAt(ctx context.Context, saved *checkpoint, p Program, declared pluginInterface) (*loader, error) {
	if saved != nil {
		return t.resume(ctx, saved, declared, len(p.Source))
	}
	script, err := bundlePrelude()
	if err != nil {
		return nil, err
	}
	prelude, err := t.parse(ctx, preludeName, append(script, p.Setup...), asWritten)
	if err != nil {
		return nil, err
	}
	return t.newLoader(ctx, prelude, declared, len(p.Source))
}

func (t *toolchain) prepareShipping(declared pluginInterface) (wasm.Prepared, error) {
	linker, err := t.linker()
	if err != nil {
		return wasm.Prepared{}, err
	}
	return linker.forShipping(declared).Prepare(), nil
}

// ship writes the module that starts where the machine now is.
func ship(m *machine, prepared task[wasm.Prepared]) ([]byte, error) {
	pages, data := m.snapshot()
	module, err := prepared()
	if err != nil {
		return nil, err
	}
	return wasm.AppendCustomSection(module.Encode(pages, data), wasm.SnapshotSection, []byte(EngineVersion)), m.err
}

func (t *toolchain) parse(ctx context.Context, name string, source []byte, how mode) ([]byte, error) {
	m, err := t.newMachine(ctx, len(source))
	if err != nil {
		return nil, err
	}
	defer m.close()
	bytecode, thrown := m.parse(name, source, how)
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
