package compiler

import (
	"context"
	"errors"
	"fmt"
	"sync"
)

// EngineVersion names the JavaScript engine of the embedded compiler.
var EngineVersion = enginePackage

// HeapLimit caps the JavaScript heap of a module, in bytes.
const HeapLimit = 256 << 20

// embedded is the back end that works in this process.
type embedded struct {
	settings
	mutex sync.Mutex
	ready *toolchain // nil until one has been made
}

// NewEmbedded returns the embedded back end, with the default settings. It does no work yet.
func NewEmbedded() Compiler { return &embedded{settings: settings{timeout: DefaultTimeout}} }

func (*embedded) Name() string { return Embedded }

// Warm leaves fetching to Compile: npm should not outlive a build that fails early.
func (c *embedded) Warm(ctx context.Context) {
	go func() { _, _ = c.toolchain(ctx, localEngine) }()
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
	tools, err := c.toolchain(ctx, loadEngine)
	if err != nil {
		return Result{}, err
	}
	capped, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	result, err := tools.compile(capped, program, declared)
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
