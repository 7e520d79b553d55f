package compiler

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
)

// glueFunctions are the functions of guest/extism/engine.ts that glue.wat serves.
var glueFunctions = []string{"attach", "bytecode", "call", "decode", "encode", "gc", "hash", "isJobPending", "job", "load", "overflow", "pause", "random", "store", "time"}

// loader is a machine that has run the prelude, and loads the program.
type loader struct {
	*machine
	progress
	declared pluginInterface
}

// progress is what a loader knows beside its machine's memory.
type progress struct {
	Handover   value   // the object that guest/extism/engine.ts describes
	Returned   []value // by each stage so far
	Unaffected int     // how many stages had returned before the first reading of the clock or randomness
	Result     Result  // what the program has read so far
}

// report is what finish, in guest/extism/program.ts, says of the program.
type report struct {
	Logs    []Log
	Failure *failure
	Missing int // the index of an export that the program lacks, or -1
}

// failure is what a throw says about itself.
type failure struct{ Message, Stack string }

func (t *toolchain) newLoader(ctx context.Context, prelude []byte, declared pluginInterface, sourceSize int) (*loader, error) {
	m, err := t.newMachine(ctx, sourceSize)
	if err != nil {
		return nil, err
	}
	l := &loader{machine: m, declared: declared}
	l.Handover = m.call("qjs_new_object")
	for _, name := range glueFunctions {
		l.set(l.Handover, name, l.newGlueFunction(name))
	}
	l.set(l.Handover, "layout", l.newString(layoutJSON(declared)))
	l.set(l.call("qjs_get_global"), "__engine", l.Handover)
	if thrown := l.run(prelude); thrown != 0 {
		l.err = fmt.Errorf("cannot install the guest's globals: %v", l.describe(thrown))
	}
	l.call("qjs_set_interrupt_handler", 1)
	l.call("qjs_set_promise_rejection_handler", 1)
	l.watchSystem()
	return l, nil
}

// watchSystem notes from now on whether the program reads the clock or randomness.
func (l *loader) watchSystem() {
	l.system.onClock = l.noteFirst(&l.Result.ReadClock, &l.Result.ClockFrames)
	l.system.onRandom = l.noteFirst(&l.Result.ReadRandom, &l.Result.RandomFrames)
}

// runStage calls the function that the bytecode evaluates to, and returns what it threw, or 0.
func (l *loader) runStage(bytecode []byte) (thrown value) {
	function := l.eval(bytecode)
	defer l.call("qjs_free_value", function)
	if thrown := l.thrownBy(function); thrown != 0 {
		return thrown
	}
	returned := l.apply(function, l.Returned)
	l.Returned = append(l.Returned, returned)
	return l.thrownBy(returned)
}

// conclude ends the loading, given what the top level threw. The result lacks only the module.
func (l *loader) conclude(thrown value) (Result, error) {
	for _, returned := range l.Returned {
		l.call("qjs_free_value", returned)
	}
	r := l.finish(thrown)
	l.call("qjs_set_interrupt_handler", 0)

	result := l.Result
	result.Logs = r.Logs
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

// noteFirst gives a function that records its first call, with the program's stack.
func (l *loader) noteFirst(happened *bool, frames *[]Frame) func() {
	return func() {
		if !l.Result.Deferred() {
			l.Unaffected = len(l.Returned)
		}
		if !*happened {
			*happened = true
			*frames = l.frames()
		}
	}
}

// finish has the guest run the program's promise jobs, or describe what it threw.
func (l *loader) finish(thrown value) (r report) {
	if thrown != 0 {
		// A full heap or the time cap must not stop the report too.
		l.call("qjs_set_memory_limit", 0)
		l.module.Memory().WriteUint32Le(interruptCell, 0)
	}
	answer := l.invoke(l.Handover, "finish", thrown)
	defer l.call("qjs_free_value", answer)
	if thrown := l.thrownBy(answer); thrown != 0 {
		r.Failure = new(l.describe(thrown))
	} else if err := json.Unmarshal([]byte(l.text(answer)), &r); err != nil {
		r.Failure = &failure{Message: "the program has broken JSON.stringify"}
	}
	return r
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
	err := &ProgramError{Fault: fault, Message: f.Message, Frames: sourceFrames(f.Stack)}
	if len(err.Frames) > 0 {
		err.Line, err.Column = err.Frames[0].Line, err.Frames[0].Column
	}
	// With no room even for an error, the engine throws null. Only a failure
	// that never reached the guest's describe has that bare text.
	if strings.HasPrefix(f.Message, "InternalError: out of memory") || f.Message == "null" {
		err.Fault = OutOfMemory
		err.Message = fmt.Sprintf("the program ran out of memory while it loaded: the heap is capped at %d MiB", HeapLimit>>20)
		err.Hint = "top-level code runs during the build, and what it keeps becomes part of the module; make large values inside a function"
	}
	return err
}
