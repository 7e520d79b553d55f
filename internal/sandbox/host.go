// Package sandbox is the local host: it runs a built package behind the gates and limits of the real one.
package sandbox

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"sync"
	"time"

	"neuralis/internal/kernel"
	"neuralis/internal/sandbox/guard"
	"neuralis/internal/sandbox/plugin"
	"neuralis/internal/sandbox/profile"
	"neuralis/internal/sandbox/scenario"
	"neuralis/internal/secret"
)

// DefaultTimeout is how long one call may take.
const DefaultTimeout = 30 * time.Second

// A Session is who calls. What it leaves unset comes from Settings.Session, then the scenario, then the defaults.
type Session = scenario.Session

// Settings say how a package is hosted. One that is unset comes from the scenario, else from the manifest.
type Settings struct {
	Trust    kernel.Trust
	Session  Session
	Scenario *scenario.Scenario // nil lets a trusted package reach the network
	Timeout  time.Duration

	// DataDir is "" for .neuralis/data in the package, or for a scratch folder if the scenario has data.
	DataDir string
	// FreshData gives every package a scratch folder. DataDir, if set, is copied into the main package's.
	FreshData bool
	// DataLimit is how many bytes each package's data may take; 0 means guard.DefaultDataLimit.
	DataLimit int64

	Guard guard.Guard
	// Secrets masks the log, the trace and errors, and learns from what the packages read and send.
	// Register the values that are known beforehand. If it is nil, the host has one of its own.
	Secrets *secret.Masker
	// SecretValues are the main package's secrets by name, for every project. They come before the scenario's and the stored ones.
	SecretValues map[string]string
	// RawErrors leaves the cause of a failed call unmasked, for a caller that compares it and masks what it shows.
	RawErrors bool
	// Log receives the guests' logs and the host's remarks, masked and one at a time, by the end of the call. It may be nil.
	Log func(Line)
	// Trace receives each call that a guest makes to the host, but for its logs, in the same way. It may be nil.
	Trace func(HostCall)
	// Watch receives the same calls unmasked, as soon as each is answered. It must not show them. It may be nil.
	Watch func(HostCall)
	// FallbackMock may choose one of the scenario's mocks for a request that none matches. It may be nil.
	FallbackMock func(HostCall) *scenario.Mock
	// OnInstanceEnd receives the memory of each instance as it ends, for whatever reason. It may be nil.
	OnInstanceEnd func(memory []byte)
	// SkipWaits makes the clock jump to a timer.
	SkipWaits bool
	// Profile receives the samples of the main package's calls. It may be nil.
	Profile *profile.Profile
}

// Caller is the session of a call that sets none of its own.
func (s Settings) Caller() Session {
	defaults := Session{UserID: "local-user", ProjectID: "local-project", AgentID: "local-agent", Features: []string{"*"}}
	return s.Session.Or(cmp.Or(s.Scenario, &scenario.Scenario{}).Session).Or(defaults)
}

// A Host runs one package and its siblings, each on one instance. It is safe for
// concurrent use: calls take turns, as they do on the real host, also with those of other processes on the same data.
type Host struct {
	settings Settings
	session  Session
	guests   []*guest // the main package first
	scratch  string   // "" until a scratch folder is needed
	programs *Programs
	forks    []*Host

	surroundings plugin.Surroundings
	answered     map[*scenario.Mock]int // how often each has

	scratchNotice sync.Once
	outbox        outbox

	turn   chan struct{} // holds a token while a call runs
	closed bool
}

// Open loads a package, and the siblings that its ctx.callRoute may reach, and starts a host for them.
func Open(ctx context.Context, packages []Built, settings Settings) (*Host, error) {
	programs, err := Load(ctx, packages)
	if err != nil {
		return nil, err
	}
	host, err := programs.start(ctx, settings)
	if err != nil {
		programs.Close()
		return nil, err
	}
	host.programs = programs
	return host, nil
}

// Start gives a host with fresh instances. Closing it leaves the programs loaded.
func (p *Programs) Start(settings Settings) (*Host, error) {
	return p.start(context.Background(), settings)
}

func (p *Programs) start(ctx context.Context, settings Settings) (*Host, error) {
	if settings.Profile != nil && !p.list[0].module.HasStack() {
		return nil, errNoProfile
	}
	chosen := cmp.Or(settings.Scenario, &scenario.Scenario{})
	settings.Timeout = cmp.Or(settings.Timeout, DefaultTimeout)
	settings.Secrets = cmp.Or(settings.Secrets, new(secret.Masker))
	h := &Host{settings: settings, session: settings.Caller(), turn: make(chan struct{}, 1)}
	h.outbox.timed = !settings.SkipWaits // what a test prints must not depend on the machine's speed
	h.surroundings, h.answered = surroundings(chosen, settings.SkipWaits), map[*scenario.Mock]int{}
	h.surroundings.OnEnd = settings.OnInstanceEnd
	for _, program := range p.list {
		h.guests = append(h.guests, &guest{host: h, program: program, trust: program.Package.Trust})
	}
	h.main().trust = cmp.Or(settings.Trust, chosen.Trust, h.main().trust)
	h.giveSecrets(chosen.Secrets)
	if err := h.prepareData(ctx, chosen.Data); err != nil {
		h.Close()
		return nil, err
	}
	return h, nil
}

func (h *Host) main() *guest { return h.guests[0] }

// Package is the main package.
func (h *Host) Package() *kernel.Package { return h.main().Package }

// Data is the main package's data directory.
func (h *Host) Data() guard.DataDir { return h.main().data }

// Scenario is the one that the host runs under, or nil.
func (h *Host) Scenario() *scenario.Scenario { return h.settings.Scenario }

// Secrets knows the credentials that the host has seen.
func (h *Host) Secrets() *secret.Masker { return h.settings.Secrets }

// Close waits for the calls that have begun, then ends the instances and removes scratch data. Later calls fail.
func (h *Host) Close() {
	h.turn <- struct{}{}
	defer func() { <-h.turn }()
	if h.closed {
		return
	}
	h.closed = true
	for _, fork := range h.forks {
		fork.Close()
	}
	for _, guest := range h.guests {
		guest.stop()
	}
	if h.programs != nil {
		h.programs.Close()
	}
	if h.scratch != "" {
		_ = os.RemoveAll(h.scratch) // what is left is the system's to sweep
	}
}

// enter runs an export of the main package. The time limit starts when the call's turn comes.
func (h *Host) enter(ctx context.Context, entry entry) ([]byte, error) {
	select {
	case h.turn <- struct{}{}:
		defer func() { <-h.turn }()
	case <-ctx.Done():
		return nil, errors.New("the call was cancelled")
	}
	if h.closed {
		return nil, errors.New("the sandbox has been closed")
	}
	unlock, err := h.lockData(ctx)
	if errors.Is(err, context.Canceled) {
		return nil, errors.New("the call was cancelled")
	} else if err != nil {
		return nil, err
	}
	defer unlock()
	ctx, cancel := context.WithTimeout(ctx, h.settings.Timeout)
	defer cancel()
	defer h.outbox.hold()()
	output, err := h.main().run(ctx, entry)
	return output, h.maskError(err)
}

func (h *Host) maskError(err error) error {
	if err == nil || h.settings.RawErrors {
		return err
	}
	return errors.New(h.Secrets().Mask(err.Error()))
}

// Programs returns the modules of a host that Open made. They are loaded until it is closed.
func (h *Host) Programs() *Programs { return h.programs }

// Fork starts another host on the modules of one that Open made. Closing h closes it too.
// No other call may use h or its forks meanwhile.
func (h *Host) Fork(settings Settings) (*Host, error) {
	fork, err := h.programs.Start(settings)
	if err == nil {
		h.forks = append(slices.DeleteFunc(h.forks, func(old *Host) bool { return old.closed }), fork)
	}
	return fork, err
}

// Observe runs work, and meanwhile also passes the host's log and trace to the given functions.
// No other call may use the host meanwhile.
func (h *Host) Observe(log func(Line), trace func(HostCall), work func()) {
	usualLog, usualTrace := h.settings.Log, h.settings.Trace
	defer func() { h.settings.Log, h.settings.Trace = usualLog, usualTrace }()
	h.settings.Log, h.settings.Trace = both(usualLog, log), both(usualTrace, trace)
	work()
}

func both[T any](optional, required func(T)) func(T) {
	return func(value T) {
		if optional != nil {
			optional(value)
		}
		required(value)
	}
}
