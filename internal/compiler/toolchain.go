package compiler

import (
	"context"
	"fmt"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"neuralis/internal/cache"
	"neuralis/internal/compiler/wasm"
)

// toolchain is the engine, ready to be linked and to run. It lasts as long as the process.
type toolchain struct {
	linker  task[*linker]
	runtime wazero.Runtime
	builder wazero.CompiledModule
}

func newToolchain(ctx context.Context, engineBinary []byte) (*toolchain, error) {
	t := &toolchain{linker: start(func() (*linker, error) { return newLinker(engineBinary) })}
	// With this in the cache, wazero need not wait for the engine to be decoded.
	binary, err := cache.Derive(ctx, "builder", "", func() ([]byte, error) {
		linker, err := t.linker()
		if err != nil {
			return nil, err
		}
		return linker.forBuilding().EncodeMetered(), nil
	})
	if err != nil {
		return nil, err
	}
	err = cache.Compile(ctx, binary, func(ctx context.Context, config wazero.RuntimeConfig) (err error) {
		t.runtime = wazero.NewRuntimeWithConfig(ctx, config)
		t.builder, err = t.runtime.CompileModule(ctx, binary)
		return err
	})
	if err == nil {
		err = t.provideImports(ctx)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot prepare the JavaScript engine: %w", err)
	}
	return t, nil
}

// provideImports stands in for the host. The guest refuses to call Extism while it loads.
func (t *toolchain) provideImports(ctx context.Context) error {
	env := t.runtime.NewHostModuleBuilder(envNamespace)
	absent := api.GoFunc(func(context.Context, []uint64) { panic("there is no host while a module is built") })
	for _, f := range t.builder.ImportedFunctions() {
		if namespace, name, _ := f.Import(); namespace == envNamespace {
			env.NewFunctionBuilder().WithGoFunction(absent, f.ParamTypes(), f.ResultTypes()).Export(name)
		}
	}
	if _, err := env.Instantiate(ctx); err != nil {
		return err
	}
	number := []api.ValueType{api.ValueTypeI32}
	meter := t.runtime.NewHostModuleBuilder(wasm.TickNamespace).NewFunctionBuilder().WithGoModuleFunction(api.GoModuleFunc(tick), number, number).Export(wasm.TickName)
	if _, err := meter.Instantiate(ctx); err != nil {
		return err
	}
	_, err := wasi_snapshot_preview1.Instantiate(ctx, t.runtime)
	return err
}

// tick stops a machine whose context is done. It first asks the engine to throw,
// which tells where the program was; a loop in the engine's own code only a trap ends.
func tick(ctx context.Context, machine api.Module, stack []uint64) {
	const graceTicks = 20
	stack[0] = wasm.FuelPerTick
	if ctx.Err() == nil {
		return
	}
	late, _ := machine.Memory().ReadUint32Le(interruptCell)
	if late > graceTicks {
		wasm.Tick(ctx)
	}
	machine.Memory().WriteUint32Le(interruptCell, late+1)
}
