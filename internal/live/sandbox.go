package live

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"neuralis/internal/build"
	"neuralis/internal/compiler"
	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/kernel/routes"
	"neuralis/internal/sandbox"
)

// A Queue lets one call run at a time. Hosts that may share a data directory must share a queue.
type Queue struct{ turn chan struct{} }

// NewQueue returns an empty queue.
func NewQueue() Queue {
	return Queue{make(chan struct{}, 1)}
}

// Do runs work when its turn comes. If ctx ends first, it returns the context's error instead.
func (q Queue) Do(ctx context.Context, work func()) error {
	select {
	case q.turn <- struct{}{}:
		defer func() { <-q.turn }()
	case <-ctx.Done():
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	work()
	return nil
}

// A Sandbox is the newest host of a package. Rebuild must not be called twice at once; all else is safe for concurrent use.
type Sandbox struct {
	queue    Queue
	compiler compiler.Compiler // keeps the engine loaded between rebuilds

	mutex    sync.Mutex
	host     *sandbox.Host // nil until a module has been built
	replaced chan struct{}
	retiring sync.WaitGroup

	good     Good
	hasBuilt bool
	testing  testingParts // as of the last good build
}

// NewSandbox returns a sandbox with no host yet, whose calls wait in queue.
func NewSandbox(queue Queue) *Sandbox {
	return &Sandbox{queue: queue, compiler: compiler.NewEmbedded(), replaced: make(chan struct{})}
}

// Use waits for a turn, then calls work with the newest host, or nil, and a channel that is closed when a newer one
// is ready. If ctx ends first, it returns the context's error instead.
func (s *Sandbox) Use(ctx context.Context, work func(host *sandbox.Host, replaced <-chan struct{})) error {
	return s.queue.Do(ctx, func() {
		s.mutex.Lock()
		host, replaced := s.host, s.replaced
		s.mutex.Unlock()
		work(host, replaced)
	})
}

// An Outcome is what became of a rebuild.
type Outcome struct {
	build.Result
	// Current is true if the sandbox now matches the source: it runs the new module, or the package has none.
	Current bool
	// Summary is "" for a package that has no module to build.
	Summary string
	// Good is what to offer callers from now on.
	Good Good
}

// A Good is the last build that succeeded or, until one has, the last that was tried.
type Good struct {
	*Target
	Routes routes.Table
	// Failure says why no module has been built, if none has.
	Failure string
}

// Rebuild builds the target's module if need be, and sends later calls to a fresh host. After a failure the old host stays.
func (s *Sandbox) Rebuild(ctx context.Context, runner Runner, target *Target) (Outcome, error) {
	outcome, err := s.rebuild(ctx, runner, target)
	if outcome.Current || !s.hasBuilt {
		s.good, s.hasBuilt = Good{target, outcome.Routes, whyNotBuilt(target.Dir, outcome.Findings)}, outcome.Current
	}
	outcome.Good = s.good
	return outcome, err
}

func whyNotBuilt(dir string, findings diag.List) string {
	if fault := firstError(dir, findings); fault != "" {
		return "no module has been built yet: " + fault
	}
	return "no module has been built yet; the server's log says why"
}

func (s *Sandbox) rebuild(ctx context.Context, runner Runner, target *Target) (Outcome, error) {
	pkg := target.Package.Package
	if pkg.Runtime.Type != kernel.WASM {
		// A manifest that is half typed says nothing of the runtime.
		if pkg.Findings.HasErrors() {
			return Outcome{}, nil
		}
		s.replace(nil)
		return Outcome{Current: true}, nil
	}
	runner.Compiler = cmp.Or(runner.Compiler, s.compiler)
	result, err := runner.Build(ctx, target.Package)
	if err != nil {
		return Outcome{Result: result}, err
	}
	outcome := Outcome{Result: result, Summary: result.Summary()}
	if result.Module == nil {
		return outcome, nil
	}
	open := func() {
		var host *sandbox.Host
		if host, err = runner.Open(ctx, target, result); err == nil {
			s.replace(host)
		}
	}
	testing := readTestingParts(pkg)
	switch {
	case testing.tests != s.testing.tests && testing.rest == s.testing.rest && s.isCurrent(ctx):
		// Only the tests have changed, so the host keeps its state and its scratch data.
	case target.Settings.Scenario == nil || target.Settings.DataDir == "":
		open()
	default:
		// Opening writes a scenario's data, which must not happen under a running call.
		if cancelled := s.queue.Do(ctx, open); cancelled != nil {
			err = cancelled
		}
	}
	if err != nil {
		return Outcome{Result: result}, err
	}
	s.testing = testing
	if outcome.Current = true; !result.Built {
		outcome.Summary = fmt.Sprintf("loaded %s as %s, whose module is up to date", diag.Printable(pkg.ID), pkg.Trust)
	}
	return outcome, nil
}

func (s *Sandbox) isCurrent(ctx context.Context) bool {
	s.mutex.Lock()
	host := s.host
	s.mutex.Unlock()
	return host != nil && CheckCurrent(ctx, host) == nil
}

// Close waits for the call in progress, and ends the host.
func (s *Sandbox) Close() {
	s.replace(nil)
	s.retiring.Wait()
}

func (s *Sandbox) replace(host *sandbox.Host) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if old := s.host; old != nil {
		s.retiring.Go(func() { _ = s.queue.Do(context.Background(), old.Close) })
	}
	close(s.replaced)
	s.host, s.replaced = host, make(chan struct{})
}
