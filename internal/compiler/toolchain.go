package compiler

import (
	"context"
	"fmt"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"neuralis/internal/cachedir"
	"neuralis/internal/wasm"
)

// toolchain is the engine, ready to be linked and to run. It lasts as long as the process.
type toolchain struct {
	*linker
	runtime wazero.Runtime
	builder wazero.CompiledModule
}

func newToolchain(ctx context.Context, engineBinary []byte) (*toolchain, error) {
	linker, err := newLinker(engineBinary)
	if err != nil {
		return nil, err
	}
	t := &toolchain{linker: linker}
	binary := linker.forBuilding().EncodeMetered()
	err = cachedir.Compile(ctx, binary, func(ctx context.Context, config wazero.RuntimeConfig) (err error) {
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
	tick := api.GoFunc(func(ctx context.Context, _ []uint64) { wasm.Tick(ctx) })
	meter := t.runtime.NewHostModuleBuilder(wasm.TickNamespace).NewFunctionBuilder().WithGoFunction(tick, nil, nil).Export(wasm.TickName)
	if _, err := meter.Instantiate(ctx); err != nil {
		return err
	}
	_, err := wasi_snapshot_preview1.Instantiate(ctx, t.runtime)
	return err
}
