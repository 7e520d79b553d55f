// Package compiler turns a JavaScript program and its interface file into an
// Extism module. It knows nothing of Neuralis.
//
// The embedded back end links QuickJS to a little glue, runs the program's top
// level in it, and writes the memory out as the module's data. The other back
// end runs the extism-js program.
package compiler

import (
	"context"
	"fmt"
	"time"
)

// The names of the back ends.
const (
	Embedded = "embedded"
	ExtismJS = "extism-js"
)

// DefaultTimeout caps the time for which a program may load, or extism-js run.
const DefaultTimeout = 30 * time.Second

// SourceName is the file name of Program.Source in stack traces.
const SourceName = "index.js"

// Program is what extism-js takes: a CommonJS script, and the declaration file
// that lists its exports and its host functions.
type Program struct {
	Source    []byte
	Interface []byte
	// Setup is a script that only the embedded compiler runs, before the program.
	Setup []byte
	// Stages, if there are any, are what the embedded compiler runs in place of Source. Each is a function expression,
	// and is called with the results of those before it. A later build starts after the leading ones that are unchanged.
	Stages [][]byte
}

// Result is a compiled program.
type Result struct {
	Module []byte
	// Logs is what the program wrote to the console while it loaded.
	Logs []Log
	// ReadClock and ReadRandom tell that the program did so while it loaded.
	ReadClock, ReadRandom bool
	// ClockFrames and RandomFrames are the stack at the first such reading, innermost first.
	ClockFrames, RandomFrames []Frame
}

// Deferred reports whether the embedded compiler has left the top level to each instance's first call,
// so that no instance has the build's clock or random numbers.
func (r Result) Deferred() bool { return r.ReadClock || r.ReadRandom }

// Log is one call of the console.
type Log struct {
	Level string // debug, info, warn or error
	Text  string
}

// Compiler is a back end. It is safe for concurrent use, and worth keeping
// between builds.
type Compiler interface {
	// Name is the name that New takes.
	Name() string
	// Warm starts, in the background, the work that does not depend on the
	// program. Calling it is optional; Compile reports its errors.
	Warm(ctx context.Context)
	// Compile builds the module. When the program is at fault the error is a
	// *ProgramError, and the Result still holds the logs. Any other error is
	// the environment's, and its text gives the way out.
	Compile(ctx context.Context, program Program) (Result, error)
}

// Option adjusts a back end.
type Option func(*settings)

type settings struct {
	timeout       time.Duration
	skipOptimizer bool
}

// WithTimeout replaces DefaultTimeout.
func WithTimeout(timeout time.Duration) Option {
	return func(s *settings) { s.timeout = timeout }
}

// WithoutOptimizing has extism-js leave out wasm-opt, which takes most of its time and changes no answer.
func WithoutOptimizing() Option {
	return func(s *settings) { s.skipOptimizer = true }
}

// New gives the named back end. It does no work yet.
func New(name string, options ...Option) (Compiler, error) {
	s := settings{timeout: DefaultTimeout}
	for _, option := range options {
		option(&s)
	}
	switch name {
	case Embedded:
		return &embedded{settings: s}, nil
	case ExtismJS:
		return extismJS{s}, nil
	}
	return nil, fmt.Errorf("unknown compiler %q: use %s or %s", name, Embedded, ExtismJS)
}
