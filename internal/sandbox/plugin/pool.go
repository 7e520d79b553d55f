package plugin

import (
	"context"
	"sync"

	extism "github.com/extism/go-sdk"
)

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
