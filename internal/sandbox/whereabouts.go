package sandbox

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"neuralis/internal/sandbox/plugin"
	"neuralis/internal/sandbox/profile"
)

// The levels of write_log with which guest/pdk tells where a call is, and why it failed.
const (
	levelTimerAwaited = "timer-awaited" // the text is the stack at which it was set
	levelCauses       = "causes"
)

// searchShare is how many times as long as a search of the guest's heap its result is used for.
const searchShare = 10

// whereabouts finds where a call is, for a profile or a time-out.
type whereabouts struct {
	instance *plugin.Instance
	mapper   func() *profile.Mapper
	timer    string // the stack of the last timer that the guest slept for

	suspended  [][]plugin.Frame
	nextSearch time.Time

	stopped string // where a time-out found the call: the end of a sentence, and a stack
}

// watch sets the instance up for a call.
func (g *guest) watch() *whereabouts {
	w := &whereabouts{instance: g.instance, mapper: sync.OnceValue(func() *profile.Mapper { return profile.NewMapper(g.MapStack) })}
	g.instance.Watcher = plugin.Watcher{Stopped: w.noteStop}
	if samples := g.host.settings.Profile; samples != nil && g == g.host.main() {
		g.instance.Watcher.Sample = func(wait string, length time.Duration) { samples.Add(w.stack(wait), length) }
	}
	return w
}

// search returns the suspended functions. Between a profile's samples they are kept for a while, since finding them is slow.
func (w *whereabouts) search() [][]plugin.Frame {
	if started := time.Now(); started.After(w.nextSearch) {
		w.suspended = w.instance.Suspended()
		w.nextSearch = time.Now().Add(searchShare * time.Since(started))
	}
	return w.suspended
}

// setTimer notes the stack of the timer that the guest will sleep for.
func (w *whereabouts) setTimer(trace string) {
	if trace != w.timer {
		w.timer, w.nextSearch = trace, time.Time{}
	}
}

func (w *whereabouts) stack(wait string) (stack profile.Stack) {
	if wait == plugin.WaitTimer {
		stack = w.mapper().Timer(w.timer, w.search())
	} else {
		stack = w.mapper().Map(w.instance.Stack())
	}
	if _, ok := stack.Author(); !ok && (len(stack) > 0 || wait != "") {
		if wait != "" && wait != plugin.WaitTimer {
			w.nextSearch = time.Time{} // one sample stands for the whole wait
		}
		stack = append(stack, w.mapper().Awaiting(w.search())...)
	}
	if wait != "" {
		stack = slices.Insert(stack, 0, profile.Frame{Frame: plugin.Frame{Function: "(waiting for " + wait + ")"}, Kind: profile.Wait})
	}
	return stack
}

func (w *whereabouts) noteStop(wait string) {
	w.nextSearch = time.Time{}
	stack := w.stack(wait)
	if len(stack) == 0 { // between the turns of an endless chain of promises or timers
		if stack = w.mapper().Awaiting(w.search()); len(stack) == 0 {
			stack = w.mapper().Timer(w.timer, nil)
		}
	}
	if wait != "" {
		w.stopped = " while it waited for " + wait
	}
	if author, ok := stack.Author(); ok {
		w.stopped += fmt.Sprintf(" in %s at %s", author.Function, author.Place())
	}
	w.stopped += stack.Trace()
}

// waitFor words a call to the host as what the guest waits for.
func waitFor(call *HostCall) string {
	if call.Function == FunctionHTTP {
		return "a request"
	}
	return "ctx." + call.Function
}

var errNoProfile = errors.New("a profile needs a module from the embedded compiler of this version; leave out --compiler and --no-build")
