package compiler

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"neuralis/internal/cachedir"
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
	tools, err := c.toolchain(ctx, engine.Load)
	if err != nil {
		return Result{}, err
	}
	capped, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	result, err := tools.compile(capped, program.Source, declared)
	switch {
	case err != nil && ctx.Err() != nil:
		return Result{}, ctx.Err()
	case errors.Is(err, context.DeadlineExceeded):
		return Result{}, &ProgramError{
			Fault:   TimedOut,
			Message: fmt.Sprintf("the program timed out: its top-level code was still running after %s", c.timeout),
			Hint:    "top-level code runs during the build; look for an endless loop, and move long work into a function",
		}
	}
	return result, err
}

// compile parses in machines of their own, so that the snapshot holds neither
// source text nor the parser's garbage. The prelude is readied meanwhile.
func (t *toolchain) compile(ctx context.Context, source []byte, declared pluginInterface) (Result, error) {
	var (
		bytecode []byte
		parseErr error
		parsing  sync.WaitGroup
	)
	parsing.Go(func() { bytecode, parseErr = t.parse(ctx, SourceName, source) })
	loader, err := t.newLoader(ctx, source, declared)
	parsing.Wait()
	if err != nil {
		return Result{}, err
	}
	defer loader.close()
	if parseErr != nil {
		return Result{}, parseErr
	}
	result, err := loader.load(bytecode)
	if err != nil {
		return result, err
	}
	module := t.forShipping(declared)
	module.MinPages, module.Data = loader.snapshot()
	if loader.err != nil {
		return result, loader.err
	}
	result.Module = wasm.WithCustomSection(module.Encode(), wasm.SnapshotSection, []byte(EngineVersion))
	return result, nil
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

// prelude gives the bytecode that installs the globals that the source can reach.
func (t *toolchain) prelude(ctx context.Context, source []byte) ([]byte, error) {
	const cacheKind = "prelude"
	globals, err := guestGlobals()
	if err != nil {
		return nil, err
	}
	names := reachableGlobals(source, globals)
	key := cachedir.Key([]byte(fingerprint()), []byte(strings.Join(names, " ")))
	if bytecode, ok := cachedir.Read(cacheKind, key); ok {
		return bytecode, nil
	}
	script, err := bundlePrelude(names, globals)
	if err != nil {
		return nil, err
	}
	bytecode, err := t.parse(ctx, preludeName, script)
	if err == nil {
		cachedir.Write(cacheKind, key, bytecode)
	}
	return bytecode, err
}
