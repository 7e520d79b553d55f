package plugin

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	extism "github.com/extism/go-sdk"
	"github.com/tetratelabs/wazero"

	"neuralis/internal/compiler/wasm"
)

var (
	// ErrDead is the error of a call to an instance that has ended.
	ErrDead = errors.New("the instance has ended")
	// ErrHostNotAllowed is the cause of a trap by a request outside Options.AllowedHosts.
	ErrHostNotAllowed = errors.New("the host is not allowed")
)

// outOfMemory starts the error of a JavaScript guest whose heap is full, and may stay so.
const outOfMemory = "InternalError: out of memory"

// GuestError is a failure that the guest reported. The instance lives on, unless it ran out of memory.
type GuestError struct {
	// Message is, for a JavaScript guest, the error and then its stack trace.
	Message string
}

func (e *GuestError) Error() string { return e.Message }

// Instance is a running module. It serves one call at a time, and is not safe
// for concurrent use.
type Instance struct {
	Watcher Watcher

	plugin *extism.Plugin
	log    func(ctx context.Context, level, text string)
	clock  Clock        // nil for the real one
	memory *wasm.Memory // nil unless the module is a snapshot
	dead   bool
	// callEnded is the Done channel of the current call's context.
	callEnded <-chan struct{}

	hasStack bool
	pc       uint32    // the interpreter's, during a tick that knows it
	lastWait string    // what the guest was waiting for when its time ran out
	sampled  time.Time // the time until which the call has been sampled
}

// Sleep waits on the instance's clock, during a call. Past the call's deadline it ends the call.
func (i *Instance) Sleep(length time.Duration) {
	if i.clock != nil {
		length = i.clock.Sleep(length)
	}
	defer i.Waited(WaitTimer, time.Now())
	select {
	case <-time.After(length):
	case <-i.callEnded:
		panic(ErrDead) // a trap, which Call puts down to the context
	}
}

// Exports reports whether the module exports the named function.
func (i *Instance) Exports(name string) bool { return i.plugin.FunctionExists(name) }

// Dead reports whether a trap, a deadline, a full heap or Close has ended the instance.
func (i *Instance) Dead() bool { return i.dead }

// Close ends the instance. It may be called more than once.
func (i *Instance) Close() {
	i.dead = true
	_ = i.plugin.Close(context.Background()) // cannot fail, as in Module.Close
}

// Call runs an export and gives its output.
//
// A failure that the guest reports is a *GuestError. A trap ends the instance.
// So does the end of the context, which stops even an endless loop: the error
// then matches context.DeadlineExceeded or context.Canceled.
func (i *Instance) Call(ctx context.Context, name string, input []byte) ([]byte, error) {
	switch {
	case i.dead:
		return nil, ErrDead
	case !i.Exports(name):
		return nil, fmt.Errorf("the module does not export %q", name)
	case ctx.Err() != nil:
		return nil, fmt.Errorf("the call was not started: %w", ctx.Err())
	}
	i.plugin.SetLogger(func(level extism.LogLevel, text string) {
		if i.log != nil && !isOwnLog(level, text, name) {
			i.log(ctx, strings.ToLower(level.String()), text)
		}
	})
	i.callEnded, i.lastWait, i.sampled = ctx.Done(), "", time.Now()
	status, output, err := i.plugin.CallWithContext(context.WithValue(ctx, instanceKey{}, i), name, input)
	i.endWatch(err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded))
	switch {
	case err == nil && status == 0:
		return output, nil
	case err == nil:
		return nil, &GuestError{fmt.Sprintf("%s returned the status %d", name, int32(status))}
	case err.Error() == i.plugin.GetError():
		if strings.HasPrefix(err.Error(), outOfMemory) {
			i.Close()
		}
		return nil, &GuestError{err.Error()}
	}
	i.Close()
	if ctx.Err() != nil {
		return nil, fmt.Errorf("the call was stopped: %w", ctx.Err())
	}
	return nil, trapError(err)
}

// isOwnLog recognises what go-sdk itself says, in the guest's log, during a call.
func isOwnLog(level extism.LogLevel, text, export string) bool {
	return level == extism.LogLevelDebug && (text == "Calling function : "+export ||
		text == "Initializing runtime for main module" || text == "Calling _initialize" || text == "Calling __wasm_call_ctors")
}

// trapError keeps a trap's cause and drops its trace, which has only numbers.
func trapError(err error) error {
	cause, _, _ := strings.Cut(err.Error(), "\n")
	cause = strings.TrimSuffix(cause, " (recovered by wazero)")
	if strings.HasPrefix(cause, "HTTP request to ") && strings.HasSuffix(cause, " is not allowed") {
		return fmt.Errorf("%w: %s", ErrHostNotAllowed, cause)
	}
	return fmt.Errorf("the module trapped: %s", cause)
}

// Surroundings are an instance's clock and randomness. What is nil is the real one.
type Surroundings struct {
	Clock  Clock
	Random io.Reader
	// OnEnd, if set, receives the memory of a snapshot's instance before that is freed.
	OnEnd func(memory []byte)
}

// A Clock stands in for the system's.
type Clock interface {
	// Read returns the time, and how long the clock has run.
	Read() (now time.Time, running time.Duration)
	// Sleep is told that the guest sleeps, and returns how long to really wait.
	Sleep(time.Duration) time.Duration
}

func (s Surroundings) configure() wazero.ModuleConfig {
	config := wazero.NewModuleConfig().WithRandSource(cmp.Or(s.Random, rand.Reader))
	if s.Clock == nil {
		return config.WithSysWalltime().WithSysNanotime()
	}
	return config.
		WithWalltime(func() (int64, int32) {
			now, _ := s.Clock.Read()
			return now.Unix(), int32(now.Nanosecond())
		}, 1).
		WithNanotime(func() int64 {
			_, running := s.Clock.Read()
			return int64(running)
		}, 1)
}
