package compiler

import (
	"context"
	"errors"
)

// EngineVersion names the JavaScript engine of the embedded compiler.
const EngineVersion = "quickjs-wasi@3.7.1"

// HeapLimit caps the JavaScript heap of a module, in bytes.
const HeapLimit = 256 << 20

type embedded struct{ settings }

func (*embedded) Name() string         { return Embedded }
func (*embedded) Fingerprint() string  { return EngineVersion }
func (*embedded) Warm(context.Context) {}
func (*embedded) Compile(context.Context, Program) (Result, error) {
	return Result{}, errors.New("the embedded compiler cannot link yet")
}
