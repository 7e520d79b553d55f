package compiler

import (
	"context"
	"fmt"
	"sync"
	"time"
)

// evaluator is shared, so that a process prepares the engine once for all its scripts.
var evaluator = sync.OnceValue(func() *embedded { return new(embedded) })

// Evaluate runs a script in the bare engine, with the language's globals alone, and returns its last value as text.
// It never fetches the engine. When the script is at fault the error is a *ProgramError.
func Evaluate(ctx context.Context, script string, timeout time.Duration) (string, error) {
	tools, err := evaluator().toolchain(ctx, localEngine)
	if err != nil {
		return "", err
	}
	capped, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	text, err := tools.evaluate(capped, script)
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case capped.Err() != nil:
		return "", &ProgramError{Fault: TimedOut, Message: fmt.Sprintf("it was still running after %s", timeout)}
	}
	return text, err
}

func (t *toolchain) evaluate(ctx context.Context, script string) (string, error) {
	m, err := t.newMachine(ctx, len(script))
	if err != nil {
		return "", err
	}
	defer m.close()
	bytecode, thrown := m.parse(SourceName, []byte(script), asWritten)
	if thrown != 0 {
		return "", m.describe(thrown).asError(BadSyntax)
	}
	result := m.eval(bytecode)
	if thrown := m.thrownBy(result); thrown != 0 {
		return "", m.describe(thrown).asError(Threw)
	}
	text := m.text(result)
	return text, m.err
}
