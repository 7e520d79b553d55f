package compiler

import (
	"context"
	"sync"

	"neuralis/internal/compiler/wasm"
)

// A compilation is one program on its way to a module.
type compilation struct {
	Program
	tools    *toolchain
	declared pluginInterface
	scripts  [][]byte       // the stages, or else the source
	bytecode []task[[]byte] // of each script; none starts by itself
	keys     []string       // of the checkpoint before each script
}

// compile parses in machines of their own, so that the snapshot holds neither
// source text nor the parser's garbage. The loader is readied meanwhile.
func (t *toolchain) compile(ctx context.Context, p Program, declared pluginInterface) (Result, error) {
	scripts, how := p.Stages, asWritten
	if len(scripts) == 0 {
		scripts, how = [][]byte{p.Source}, strict // as in extism-js
	}
	last := len(scripts) - 1
	c := &compilation{Program: p, tools: t, declared: declared, scripts: scripts}
	for _, script := range scripts {
		c.bytecode = append(c.bytecode, sync.OnceValues(func() ([]byte, error) { return t.parse(ctx, SourceName, script, how) }))
	}
	start(c.bytecode[last])
	shipped := start(func() (wasm.Prepared, error) { return t.prepareShipping(declared) })
	c.keys = checkpointKeys(declared, p.Setup, scripts[:last])
	loader, thrown, err := c.runUpTo(ctx, len(scripts))
	if err != nil {
		return Result{}, err
	}
	defer loader.close()
	result, err := loader.conclude(thrown)
	if err != nil {
		return result, err
	}
	if result.Deferred() {
		if loader, err = c.deferFrom(ctx, loader.Unaffected); err != nil {
			return result, err
		}
		defer loader.close()
	}
	result.Module, err = ship(loader.machine, shipped)
	return result, err
}

// runUpTo returns a loader that has run the first count scripts, or that has stopped at a throw.
func (c *compilation) runUpTo(ctx context.Context, count int) (l *loader, thrown value, err error) {
	saved, done := latestCheckpoint(ctx, c.keys[:min(count+1, len(c.keys))])
	sourceLeft := 0
	for i := done; i < count; i++ {
		start(c.bytecode[i])
		sourceLeft += len(c.scripts[i])
	}
	if saved != nil {
		l, err = c.tools.resume(ctx, saved, c.declared, sourceLeft)
	} else {
		l, err = c.tools.afterPrelude(ctx, c.Program, c.declared)
	}
	if err != nil {
		return nil, 0, err
	}
	if saved == nil {
		l.saveCheckpoint(c.keys[0])
	}
	// As in one script, a syntax error anywhere comes before all that the code does.
	for _, parsed := range c.bytecode[done:count] {
		if _, err := parsed(); err != nil {
			l.close()
			return nil, 0, err
		}
	}
	run := l.run
	if len(c.Stages) > 0 {
		run = l.runStage
	}
	for i := done; i < count && thrown == 0; i++ {
		code, _ := c.bytecode[i]()
		if thrown = run(code); thrown == 0 && i+1 < len(c.keys) {
			l.saveCheckpoint(c.keys[i+1])
		}
	}
	return l, thrown, nil
}

// afterPrelude returns a loader that has just run the prelude.
func (t *toolchain) afterPrelude(ctx context.Context, p Program, declared pluginInterface) (*loader, error) {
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
