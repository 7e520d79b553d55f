package compiler

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
)

// glueFunctions are the functions of guest/extism/engine.ts that glue.wat serves.
var glueFunctions = []string{"attach", "call", "decode", "encode", "gc", "job", "load", "random", "store", "time"}

// loader is a machine that has run the prelude, and awaits the program.
type loader struct {
	*machine
	declared pluginInterface
	handover value // the object that guest/extism/engine.ts describes
}

// report is what finish, in guest/extism/start.ts, says of the program.
type report struct {
	Logs    []Log
	Failure *failure
	Missing int // the index of an export that the program lacks, or -1
}

// failure is what a throw says about itself.
type failure struct{ Message, Stack string }

func (t *toolchain) newLoader(ctx context.Context, source []byte, declared pluginInterface) (*loader, error) {
	prelude, err := t.prelude(ctx, source)
	if err != nil {
		return nil, err
	}
	m, err := t.newMachine(ctx)
	if err != nil {
		return nil, err
	}
	l := &loader{machine: m, declared: declared, handover: m.call("qjs_new_object")}
	for _, name := range glueFunctions {
		l.set(l.handover, name, l.newGlueFunction(name))
	}
	l.set(l.handover, "layout", l.newString(layoutJSON(declared)))
	l.set(l.call("qjs_get_global"), "__engine", l.handover)
	if thrown := l.run(prelude); thrown != 0 {
		l.err = fmt.Errorf("cannot install the guest's globals: %v", l.describe(thrown))
	}
	return l, nil
}

// load runs the program's top level. The result lacks only the module.
func (l *loader) load(bytecode []byte) (Result, error) {
	l.world.readClock, l.world.readRandom = false, false
	thrown := l.run(bytecode)
	if thrown != 0 {
		l.call("qjs_set_memory_limit", 0) // the heap may be full
	}
	answer := l.invoke(l.handover, "finish", thrown)
	var r report
	if thrown := l.thrownBy(answer); thrown != 0 {
		r.Failure = new(l.describe(thrown))
	} else if err := json.Unmarshal([]byte(l.text(answer)), &r); err != nil {
		r.Failure = &failure{Message: "the program has broken JSON.stringify"}
	}
	l.call("qjs_free_value", answer)

	result := Result{Logs: r.Logs, ReadClock: l.world.readClock, ReadRandom: l.world.readRandom}
	switch {
	case l.err != nil:
		return result, l.err
	case r.Failure != nil:
		return result, r.Failure.asError(Threw)
	case r.Missing >= 0 && r.Missing < len(l.declared.exports):
		return result, missingExport(l.declared.exports[r.Missing])
	}
	return result, nil
}

func missingExport(d declaration) *ProgramError {
	return &ProgramError{
		Fault:   MissingExport,
		Message: fmt.Sprintf("the interface declares %q, but the program exports no such function", d.name),
		Hint:    fmt.Sprintf("add %s to module.exports, or remove it from the interface file", d.name),
		Line:    d.line,
		Column:  d.column,
	}
}

// asError places the failure at its innermost frame in the source.
func (f failure) asError(fault Fault) *ProgramError {
	err := &ProgramError{Fault: fault, Message: f.Message}
	for line := range strings.SplitSeq(f.Stack, "\n") {
		if frame, ok := ParseFrame(line); ok && frame.File == SourceName {
			err.Frames = append(err.Frames, frame)
		}
	}
	if len(err.Frames) > 0 {
		err.Line, err.Column = err.Frames[0].Line, err.Frames[0].Column
	}
	// With no room even for an error, the engine throws null. Only a failure
	// that never reached the guest's describe has that bare text.
	if strings.HasPrefix(f.Message, "InternalError: out of memory") || f.Message == "null" {
		err.Fault = OutOfMemory
		err.Message = fmt.Sprintf("the program ran out of memory while it loaded: the heap is capped at %d MB", HeapLimit>>20)
		err.Hint = "top-level code runs during the build, and what it keeps becomes part of the module; make large values inside a function"
	}
	return err
}
