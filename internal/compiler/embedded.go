package compiler

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"neuralis/internal/compiler/engine"
	"neuralis/internal/wasm"
)

// EngineVersion names the JavaScript engine of the embedded compiler.
const EngineVersion = engine.Package

// HeapLimit caps the JavaScript heap of a module, in bytes.
const HeapLimit = 256 << 20

// embedded is the back end that works in this process.
type embedded struct {
	settings
	mutex sync.Mutex
	ready *toolchain // nil until one has been made
}

func (*embedded) Name() string { return Embedded }

func (*embedded) Fingerprint() string { return fingerprint() }

// Warm leaves fetching to Compile: npm should not outlive a build that fails early.
func (c *embedded) Warm(ctx context.Context) {
	go func() {
		_, _ = c.toolchain(ctx, func(context.Context) ([]byte, error) { return engine.Local() })
	}()
}

func (c *embedded) toolchain(ctx context.Context, findEngine func(context.Context) ([]byte, error)) (*toolchain, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.ready != nil {
		return c.ready, nil
	}
	binary, err := findEngine(ctx)
	if err == nil {
		c.ready, err = newToolchain(ctx, binary)
	}
	return c.ready, err
}

func (c *embedded) Compile(ctx context.Context, program Program) (Result, error) {
	declared, err := parseInterface(program.Interface)
	if err != nil {
		return Result{}, err
	}
	globals := start(func() (map[string]string, error) { return globalsFor(program.Source) })
	tools, err := c.toolchain(ctx, engine.Load)
	if err != nil {
		return Result{}, err
	}
	capped, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	result, err := tools.compile(capped, program.Source, declared, globals)
	switch {
	case ctx.Err() != nil:
		return Result{}, ctx.Err()
	case capped.Err() != nil:
		return Result{Logs: result.Logs}, c.timedOut(err)
	}
	return result, err
}

// timedOut keeps the place of the interruption, if the engine gave one.
func (c *embedded) timedOut(interruption error) *ProgramError {
	err, ok := errors.AsType[*ProgramError](interruption)
	if !ok || err.Fault != Threw {
		err = &ProgramError{}
	}
	err.Fault = TimedOut
	err.Message = fmt.Sprintf("the program timed out: its top-level code was still running after %s", c.timeout)
	err.Hint = "top-level code runs during the build; look for an endless loop, and move long work into a function"
	return err
}

// compile parses in machines of their own, so that the snapshot holds neither
// source text nor the parser's garbage. The prelude is readied meanwhile.
func (t *toolchain) compile(ctx context.Context, source []byte, declared pluginInterface, globals task[map[string]string]) (Result, error) {
	bytecode := start(func() ([]byte, error) { return t.parse(ctx, SourceName, source) })
	needed, err := globals()
	if err != nil {
		return Result{}, err
	}
	prelude, err := t.prelude(ctx, needed)
	if err != nil {
		return Result{}, err
	}
	loader, err := t.newLoader(ctx, prelude, declared)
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
	m, err := t.newMachine(ctx)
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
