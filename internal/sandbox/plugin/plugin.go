// Package plugin runs Extism modules. It is the one door to extism/go-sdk.
//
// A guest's HTTP requests go through http.DefaultClient, with the context of
// the call that made them.
package plugin

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	extism "github.com/extism/go-sdk"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"

	"neuralis/internal/cache"
	"neuralis/internal/compiler/wasm"
)

// Options is what a host offers to every instance of a module.
type Options struct {
	Functions []Function
	// AllowedHosts are glob patterns; "*" allows all. A request to any other
	// host ends the instance, with ErrHostNotAllowed.
	AllowedHosts []string
	// Config answers the guest's Config.get.
	Config map[string]string
	// Log receives the guest's log lines, with the context of the call. The
	// level is debug, info, warn or error. It may be nil.
	Log func(ctx context.Context, level, text string)
}

// Module is a module ready to be instantiated. It is safe for concurrent use.
type Module struct {
	compiled *extism.CompiledPlugin
	isPooled bool   // compiled is a Pool's, and stays open
	image    *image // nil unless the module is a snapshot
	log      func(ctx context.Context, level, text string)
}

// Open prepares a module. The context covers only the opening.
func Open(ctx context.Context, binary []byte, options Options) (*Module, error) {
	extism.SetLogLevel(extism.LogLevelDebug) // at trace, go-sdk itself writes to standard error
	m := &Module{log: options.Log}
	functions := options.Functions
	if code, image, ok := splitSnapshot(binary); ok {
		binary, m.image = code, image
		functions = append(slices.Clip(functions), tickFunction())
	}
	manifest := extism.Manifest{
		Wasm:         []extism.Wasm{extism.WasmData{Data: binary}},
		AllowedHosts: options.AllowedHosts,
		Config:       options.Config,
	}
	err := cache.Compile(ctx, binary, func(ctx context.Context, config wazero.RuntimeConfig) (err error) {
		// A split snapshot watches its own deadline, far more cheaply.
		config = config.WithCloseOnContextDone(m.image == nil)
		m.compiled, err = extism.NewCompiledPlugin(ctx, manifest, extism.PluginConfig{EnableWasi: true, RuntimeConfig: config}, functions)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("cannot load the module: %w", err)
	}
	return m, nil
}

// Instantiate makes a fresh instance, with the real clock and real randomness.
func (m *Module) Instantiate(ctx context.Context) (*Instance, error) {
	return m.InstantiateIn(ctx, Surroundings{})
}

// InstantiateIn is Instantiate with another clock or other randomness.
func (m *Module) InstantiateIn(ctx context.Context, surroundings Surroundings) (*Instance, error) {
	instance := &Instance{log: m.log, clock: surroundings.Clock, hasStack: m.HasStack()}
	if m.image != nil {
		instance.memory = m.image.newMemory()
		ctx = experimental.WithMemoryAllocator(ctx, allocator(watchedMemory{instance.memory, surroundings.OnEnd}))
	}
	config := surroundings.configure().WithNanosleep(func(nanoseconds int64) { instance.Sleep(time.Duration(nanoseconds)) })
	var err error
	if instance.plugin, err = m.compiled.Instance(ctx, extism.PluginInstanceConfig{ModuleConfig: config}); err != nil {
		return nil, fmt.Errorf("cannot start the module: %w", err)
	}
	return instance, nil
}

// Copy makes an instance that starts with the memory of one of the module's, which is between calls.
func (m *Module) Copy(ctx context.Context, original *Instance, surroundings Surroundings) (*Instance, error) {
	if original.memory == nil {
		return nil, errors.New("only an instance of a snapshot can be copied")
	}
	resumed := *m
	resumed.image = &image{size: len(*original.memory), data: []wasm.Segment{{Bytes: *original.memory}}}
	return resumed.InstantiateIn(ctx, surroundings)
}

// Close releases the module and all its instances. No call may be running.
func (m *Module) Close() {
	if m.isPooled {
		return
	}
	// Only a guest's open files can fail to close, and it has none.
	_ = m.compiled.Close(context.Background())
}

// Function is a host function that a guest may import.
type Function = extism.HostFunction

// BytesFunction makes the function "name(request: PTR): PTR" of extism:host/user.
// The handler gets the context of the call, and should return when that is done.
// The guest owns both blocks, and frees them.
func BytesFunction(name string, handle func(ctx context.Context, request []byte) []byte) Function {
	pointer := []extism.ValueType{extism.ValueTypePTR}
	return extism.NewHostFunctionWithStack(name, func(ctx context.Context, guest *extism.CurrentPlugin, stack []uint64) {
		request, err := guest.ReadBytes(stack[0])
		if err == nil {
			stack[0], err = guest.WriteBytes(handle(ctx, request))
		}
		if err != nil {
			panic(err) // wazero's way for a host function to trap
		}
		wasm.Tick(ctx) // or the guest could take a time-out for a failed request, and go on
	}, pointer, pointer)
}

// A Pool opens modules with one set of options, and keeps the code of snapshots for as long as the process lasts.
// So a rebuild, a test file or another package of a workspace costs only its data. It is safe for concurrent use.
type Pool struct {
	Options

	mutex    sync.Mutex
	compiled map[string]*extism.CompiledPlugin // by a snapshot's codeKey
}

// Open is like the function Open, but the module's Close leaves its instances open.
func (p *Pool) Open(ctx context.Context, binary []byte) (*Module, error) {
	snapshot, ok := readSnapshot(binary)
	if !ok {
		return Open(ctx, binary, p.Options)
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if compiled := p.compiled[snapshot.codeKey]; compiled != nil {
		return &Module{compiled: compiled, isPooled: true, image: snapshot, log: p.Log}, nil
	}
	module, err := Open(ctx, binary, p.Options)
	if err == nil && module.image != nil {
		if p.compiled == nil {
			p.compiled = map[string]*extism.CompiledPlugin{}
		}
		p.compiled[snapshot.codeKey], module.isPooled = module.compiled, true
	}
	return module, err
}
