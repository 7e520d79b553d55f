package sandbox

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"neuralis/internal/build/abi"
	"neuralis/internal/compiler"
	"neuralis/internal/sandbox/scenario"
)

// The levels of write_log with which guest/pdk/pending-timers.ts reports.
const (
	levelTimersPending  = "timers-pending"
	levelTimerFires     = "timer-fires" // the text is the stack at which it was set
	levelTimerMadeError = "timer-made-error"
)

// trialTimeout ends a timer's endless loop, which must not hold up the answer for long.
const trialTimeout = 5 * time.Second

// A timerTrial watches pending timers fire, until one of them does work. Its fields describe the last one.
type timerTrial struct {
	stack             string
	logged, madeError bool
	work              string
}

// reportLostWork logs the first timer of the last call that would have used the host. Only running a timer tells work
// from a time-out that was not cleared, so they run in a copy of the instance, with scratch data and no network.
func (g *guest) reportLostWork(ctx context.Context, name string) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	trial, unmapped := &timerTrial{}, *g.program
	unmapped.MapStack = func(text string) string { return text } // mapping is slow, and only one stack is shown
	host, err := (&Programs{[]*program{&unmapped}}).Start(Settings{
		Trust: g.trust, Scenario: &scenario.Scenario{Now: g.host.now()}, FreshData: true, SkipWaits: true,
		Timeout: trialTimeout, Log: trial.log, Trace: trial.trace,
		Watch: func(call HostCall) { // Trace is held until the call ends
			if workOf(call) != "" {
				stop()
			}
		},
	})
	if err == nil {
		defer host.Close()
		host.main().instance, err = g.module.Copy(ctx, g.instance, host.surroundings)
	}
	if err != nil {
		g.warn("%s left a timer pending, and what it would do cannot be checked: %v", name, err)
		return
	}
	_, _ = host.enter(ctx, entry{name: name, export: abi.HandleTool}) // a copy gives no answer
	if trial.work != "" {
		g.log(Line{Level: "warn", FromHost: true, IsLostWork: true, Text: fmt.Sprintf(
			"%s returned before %s fired, so it never %s; await that work, or else clear or unref the timer", name, nameTimer(g.MapStack(trial.stack)), trial.work)})
	}
}

// nameTimer names a timer by the author's innermost line in a mapped stack, or else by a dependency's.
func nameTimer(stack string) string {
	name := "a timer"
	for line := range strings.SplitSeq(stack, "\n") {
		frame, ok := compiler.ParseFrame(line)
		if !ok || strings.HasPrefix(frame.File, "<") {
			continue
		}
		name = fmt.Sprintf("the timer set at %s:%d:%d", frame.File, frame.Line, frame.Column)
		if !strings.Contains(frame.File, "node_modules/") {
			break
		}
	}
	return name
}

func (t *timerTrial) log(line Line) {
	switch {
	case t.work != "" || line.FromHost:
	case line.Level == levelTimerMadeError:
		t.madeError = true
	case line.Level != levelTimerFires:
		t.logged = true
	case t.logged && !t.madeError: // a time-out may log as it rejects or aborts
		t.work = "writes to the log"
	default:
		t.stack, t.logged, t.madeError = line.Text, false, false
	}
}

func (t *timerTrial) trace(call HostCall) {
	t.work = cmp.Or(t.work, workOf(call))
}

// workOf words what a call to the host does. It returns "" for one that only describes the package.
func workOf(call HostCall) string {
	switch call.Function {
	case "context", "config":
		return ""
	case FunctionHTTP:
		return "sends its request"
	default:
		return "calls ctx." + call.Function
	}
}

// now returns the time on the guests' clock.
func (h *Host) now() time.Time {
	if h.surroundings.Clock == nil {
		return time.Now()
	}
	now, _ := h.surroundings.Clock.Read()
	return now
}
