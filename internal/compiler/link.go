package compiler

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"

	"neuralis/internal/compiler/wasm"
)

//go:generate wat2wasm glue.wat -o glue.wasm
//go:embed glue.wasm
var glueBinary []byte

const (
	envNamespace = "extism:host/env"
	registerSize = 8 // bytes; see guest/extism/registers.ts
)

// envFunctions lists the functions of Extism that guest/extism/env.ts may call.
func envFunctions() []declaration {
	none, one, two := []wasm.ValueType(nil), []wasm.ValueType{wasm.I64}, []wasm.ValueType{wasm.I64, wasm.I64}
	var list []declaration
	add := func(params, results []wasm.ValueType, names ...string) {
		for _, name := range names {
			list = append(list, declaration{namespace: envNamespace, name: name, signature: wasm.Type{Params: params, Results: results}})
		}
	}
	add(none, one, "input_offset", "input_length", "http_headers")
	add(one, one, "alloc", "length", "config_get", "var_get")
	add(one, none, "free", "error_set", "log_debug", "log_info", "log_warn", "log_error")
	add(two, none, "output_set", "var_set")
	add(two, one, "http_request")
	add(none, []wasm.ValueType{wasm.I32}, "http_status_code")
	return list
}

// linker joins the engine to the glue. Its methods may be called concurrently.
type linker struct {
	engine, glue *wasm.Module
}

func newLinker(engineBinary []byte) (*linker, error) {
	engine, err := wasm.Decode(engineBinary)
	if err != nil {
		return nil, fmt.Errorf("cannot read the JavaScript engine: %w", err)
	}
	glue, err := wasm.Decode(glueBinary)
	return &linker{engine, glue}, err
}

// link gives the engine with the glue in place, and no exports yet.
// Through the glue, JavaScript can call these imports by their index.
func (l *linker) link(imports []declaration) *wasm.Module {
	module := *l.engine
	module.Exports = nil
	module.Data = slices.Concat(l.glue.Data, l.engine.Data)
	module.Links = map[*wasm.Func]*wasm.Func{}

	// The engine, the glue and the list may each name the same import.
	unique := map[[2]string]*wasm.Func{}
	once := func(f *wasm.Func) *wasm.Func {
		key := [2]string{f.Namespace, f.Name}
		if first := unique[key]; first != nil && first.Type.Equal(f.Type) {
			return first
		}
		unique[key] = f
		return f
	}
	callees := make([]*wasm.Func, len(imports))
	for i, d := range imports {
		callees[i] = once(&wasm.Func{Namespace: d.namespace, Name: d.name, Type: d.signature})
	}
	for _, f := range slices.Concat(l.engine.Imports, l.glue.Imports) {
		switch f.Namespace {
		case "env":
			module.Links[f] = l.glue.Export(f.Name)
		case "engine":
			module.Links[f] = l.engine.Export(f.Name)
		case "linker":
			module.Links[f] = l.importCaller(callees)
		default:
			module.Links[f] = once(f)
		}
	}
	l.padJSONParser(&module)
	l.noteOverflows(&module)
	return &module
}

// padJSONParser makes deep JSON meet the engine's stack limit, which throws. The
// parser's frames are so small that V8's own stack would run out first, and trap.
func (l *linker) padJSONParser(module *wasm.Module) {
	for _, parser := range l.engine.Export("JS_ParseJSON").Callees() {
		for _, f := range parser.Callees() {
			if f.IsRecursive() {
				module.Links[f] = f.WithLargerFrame(48)
			}
		}
	}
}

// noteOverflows has the glue keep the error of a stack overflow, which the program may catch.
// The engine throws it as any other RangeError, so the address of the message tells it apart.
func (l *linker) noteOverflows(module *wasm.Module) {
	const context, message, arguments = 0, 1, 2
	throw := l.engine.Export("JS_ThrowRangeError")
	// The call is to a copy, which the link does not redirect.
	code := wasm.NewCode().Param(context).Param(message).Param(arguments).Call(new(*throw))
	for _, segment := range l.engine.Data {
		if at := bytes.Index(segment.Bytes, []byte("Maximum call stack size exceeded")); at >= 0 {
			code.Param(message).Const(int(segment.Offset) + at).IfEqual().Call(l.glue.Export("note_overflow")).End()
		}
	}
	module.Links[throw] = code.Func(throw.Type)
}

// forBuilding gives the module in which programs are parsed and loaded. It is
// the same for every interface, so its machine code is compiled only once.
func (l *linker) forBuilding() *wasm.Module {
	module := l.link(nil)
	for _, name := range machineExports {
		module.Exports = append(module.Exports, wasm.Export{Name: name, Func: l.engine.Export(name)})
	}
	return module
}

// forShipping gives the module for hosts. It has the same table as the one for
// building, and so can take over that one's memory.
func (l *linker) forShipping(declared pluginInterface) *wasm.Module {
	module := l.link(append(envFunctions(), declared.host...))
	for index, d := range declared.exports {
		module.Exports = append(module.Exports, wasm.Export{Name: d.name, Func: l.entry(index, d.signature)})
	}
	return module
}

// importCaller writes call_import(index), which calls that import on the registers.
func (l *linker) importCaller(callees []*wasm.Func) *wasm.Func {
	registers := l.glue.Export("registers")
	code := wasm.NewCode()
	for index, callee := range callees {
		code.Param(0).Const(index).IfEqual().Call(registers)
		for i, t := range callee.Type.Params {
			code.Call(registers).Load(t, i*registerSize)
		}
		code.Call(callee)
		for _, t := range callee.Type.Results {
			code.Store(t, 0)
		}
		code.Return().End()
	}
	return code.Func(wasm.Type{Params: []wasm.ValueType{wasm.I32}})
}

// entry writes an export, which passes its arguments and its result through the registers.
func (l *linker) entry(index int, signature wasm.Type) *wasm.Func {
	registers := l.glue.Export("registers")
	code := wasm.NewCode()
	for i, t := range signature.Params {
		code.Call(registers).Param(i).Store(t, i*registerSize)
	}
	code.Const(index).Call(l.glue.Export("serve"))
	for _, t := range signature.Results {
		code.Call(registers).Load(t, 0)
	}
	return code.Func(signature)
}

// layoutJSON tells the guest how forShipping numbers the functions.
// It is the type Layout of guest/extism/engine.ts.
func layoutJSON(declared pluginInterface) []byte {
	describe := func(list []declaration) []any {
		described := []any{}
		for _, d := range list {
			params := []string{}
			for _, t := range d.signature.Params {
				params = append(params, t.String())
			}
			signature := map[string]any{"name": d.name, "params": params}
			for _, t := range d.signature.Results {
				signature["result"] = t.String()
			}
			described = append(described, signature)
		}
		return described
	}
	var env []string
	for _, d := range envFunctions() {
		env = append(env, d.name)
	}
	// Strings, lists and maps always marshal.
	text, _ := json.Marshal(map[string]any{
		"env": env, "host": describe(declared.host), "exports": describe(declared.exports), "heapLimit": HeapLimit,
	})
	return text
}
