package compiler

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"neuralis/internal/compiler/wasm"
)

// stackLimit is how much of the engine's stack JavaScript may use, in bytes.
// The rest is room for the C code that runs past a check, and for the glue's state.
const stackLimit = 512 << 10

// machineExports are the engine's functions that a machine calls.
var machineExports = []string{
	"_initialize", "malloc", "free",
	"qjs_init", "qjs_set_max_stack_size", "qjs_set_memory_limit", "qjs_run_gc",
	"qjs_set_interrupt_handler", "qjs_set_promise_rejection_handler",
	"qjs_compile", "qjs_eval_bytecode", "qjs_call", "qjs_is_exception", "qjs_get_exception", "qjs_new_error",
	"qjs_get_global", "qjs_get_undefined", "qjs_new_object", "qjs_new_string", "qjs_new_uint8_array", "qjs_new_host_function", "qjs_free_value",
	"qjs_get_prop_string", "qjs_set_prop_string", "qjs_get_string_len", "qjs_free_cstring",
}

// machine is one instance of the engine, and the one door to its memory.
// The first error sticks, and makes every later call do nothing.
type machine struct {
	ctx    context.Context
	module api.Module
	system *frozenSystem
	// scratch is a cell for an out-parameter. It is also the first block of the heap.
	scratch uint32
	err     error
}

// value is the address of a box that holds a JavaScript value.
type value = uint32

// blankMachine returns a machine whose engine has not started.
// It reserves memory for a heap that it will be given, and for what a source of that many bytes is likely to add.
func (t *toolchain) blankMachine(ctx context.Context, heapSize, sourceSize int) (*machine, error) {
	const idle, perSourceByte = 2 << 20, 12
	reserve := experimental.MemoryAllocatorFunc(func(_, _ uint64) experimental.LinearMemory {
		return new(make(wasm.Memory, 0, min(idle+heapSize+perSourceByte*sourceSize, HeapLimit)))
	})
	m := &machine{ctx: ctx, system: newFrozenSystem()}
	m.module, m.err = t.runtime.InstantiateModule(experimental.WithMemoryAllocator(ctx, reserve), t.builder, m.system.config())
	return m, m.err
}

// newMachine is blankMachine with the engine started.
func (t *toolchain) newMachine(ctx context.Context, sourceSize int) (*machine, error) {
	m, err := t.blankMachine(ctx, 0, sourceSize)
	if err != nil {
		return nil, err
	}
	m.call("_initialize")
	m.scratch = m.call("malloc", 4)
	if m.call("qjs_init") != 0 {
		m.err = errors.New("the JavaScript engine did not start")
	}
	m.call("qjs_set_max_stack_size", stackLimit)
	m.call("qjs_set_memory_limit", HeapLimit)
	return m, nil
}

func (m *machine) close() { _ = m.module.Close(m.ctx) }

func (m *machine) call(name string, args ...uint32) uint32 {
	if m.err != nil {
		return 0
	}
	stack := make([]uint64, len(args)+1)
	for i, arg := range args {
		stack[i] = uint64(arg)
	}
	if err := m.module.ExportedFunction(name).CallWithStack(m.ctx, stack); err != nil {
		m.err = fmt.Errorf("the JavaScript engine stopped in %s: %w", name, err)
		return 0
	}
	return uint32(stack[0])
}

// view gives a range of the memory, which is valid until the next call.
func (m *machine) view(address, length uint32) []byte {
	data, _ := m.module.Memory().Read(address, length)
	return data
}

// lend copies data into the engine, with a NUL after it, until release is called.
func (m *machine) lend(data []byte) (address uint32, release func()) {
	size := uint32(len(data)) + 1
	if address = m.call("malloc", size); address == 0 {
		m.err = errors.Join(m.err, errors.New("the JavaScript engine has no room for the program"))
		return 0, func() {}
	}
	block := m.view(address, size)
	block[copy(block, data)] = 0
	return address, func() {
		clear(m.view(address, size))
		m.call("free", address)
	}
}

// copyOut reads the bytes at an address, whose length is in the scratch cell.
func (m *machine) copyOut(address uint32) []byte {
	length, _ := m.module.Memory().ReadUint32Le(m.scratch)
	return bytes.Clone(m.view(address, length))
}

func (m *machine) newString(text []byte) value {
	address, release := m.lend(text)
	defer release()
	return m.call("qjs_new_string", address, uint32(len(text)))
}

func (m *machine) newBytes(data []byte) value {
	address, release := m.lend(data)
	defer release()
	return m.call("qjs_new_uint8_array", address, uint32(len(data)))
}

// newGlueFunction makes a function that the glue's host_call serves.
func (m *machine) newGlueFunction(name string) value {
	address, release := m.lend([]byte(name))
	defer release()
	return m.call("qjs_new_host_function", address, uint32(len(name)), 0)
}

func (m *machine) get(object value, name string) value {
	address, release := m.lend([]byte(name))
	defer release()
	return m.call("qjs_get_prop_string", object, address)
}

func (m *machine) set(object value, name string, v value) {
	address, release := m.lend([]byte(name))
	defer release()
	m.call("qjs_set_prop_string", object, address, v)
}

// text converts a value to a string.
func (m *machine) text(v value) string {
	address := m.call("qjs_get_string_len", v, m.scratch)
	if address == 0 {
		return ""
	}
	defer m.call("qjs_free_cstring", address)
	return string(m.copyOut(address))
}

// A mode is the engine's flag for how it parses a script.
type mode = uint32

const (
	asWritten mode = 0
	strict    mode = 1 << 3
)

// parse compiles a script to bytecode that has its line numbers but not its text.
// On failure it gives the exception.
func (m *machine) parse(name string, source []byte, how mode) (bytecode []byte, thrown value) {
	const stripSource = 1 << 4
	sourceAddress, releaseSource := m.lend(source)
	defer releaseSource()
	nameAddress, releaseName := m.lend([]byte(name))
	defer releaseName()
	address := m.call("qjs_compile", sourceAddress, uint32(len(source)), nameAddress, how, stripSource, m.scratch)
	if address == 0 {
		return nil, m.call("qjs_get_exception")
	}
	return m.copyOut(address), 0
}

// eval evaluates bytecode, and returns its last value or an exception.
func (m *machine) eval(bytecode []byte) value {
	address, release := m.lend(bytecode)
	defer release()
	return m.call("qjs_eval_bytecode", address, uint32(len(bytecode)))
}

// run evaluates bytecode, and gives what it threw, or 0.
func (m *machine) run(bytecode []byte) (thrown value) {
	result := m.eval(bytecode)
	defer m.call("qjs_free_value", result)
	return m.thrownBy(result)
}

// apply calls a function with "this" undefined.
func (m *machine) apply(function value, arguments []value) value {
	list, _ := binary.Append(nil, binary.LittleEndian, arguments) // numbers always encode
	address, release := m.lend(list)
	defer release()
	this := m.call("qjs_get_undefined")
	defer m.call("qjs_free_value", this)
	return m.call("qjs_call", function, this, uint32(len(arguments)), address)
}

// invoke calls a method with one argument, or with none if that is 0.
func (m *machine) invoke(object value, method string, argument value) value {
	function := m.get(object, method)
	m.module.Memory().WriteUint32Le(m.scratch, argument)
	return m.call("qjs_call", function, object, min(argument, 1), m.scratch)
}

// thrownBy gives the exception that a result stands for, or 0.
func (m *machine) thrownBy(result value) value {
	if m.call("qjs_is_exception", result) == 0 {
		return 0
	}
	return m.call("qjs_get_exception")
}

// describe gives an Error's text and stack, where the guest cannot.
func (m *machine) describe(thrown value) failure {
	m.call("qjs_set_memory_limit", 0) // the heap may be full
	return failure{Message: m.text(thrown), Stack: m.text(m.get(thrown, "stack"))}
}

// frames gives the program's stack. It may be called while the engine waits on an import.
func (m *machine) frames() []Frame {
	probe := m.call("qjs_new_error")
	defer m.call("qjs_free_value", probe)
	return sourceFrames(m.text(m.get(probe, "stack")))
}
