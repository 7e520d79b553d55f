package cli

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"neuralis/internal/diag"
	"neuralis/internal/live"
	"neuralis/internal/sandbox"
)

// progressDelay is how long work may take before its step is shown, and then the time between updates.
const progressDelay = 200 * time.Millisecond

// A progress shows the step of slow work on one line of a terminal. On any other stream it shows nothing.
type progress struct {
	out   io.Writer
	start time.Time

	mutex sync.Mutex
	timer *time.Timer // nil when there is nothing to show
	step  string
	drawn bool
}

func newProgress(out io.Writer) *progress {
	p := &progress{out: out, start: time.Now()}
	if terminalWidth(out) > 0 && os.Getenv("TERM") != "dumb" {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		p.timer = time.AfterFunc(progressDelay, p.draw)
	}
	return p
}

func (p *progress) show(step string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.step = step
}

const eraseLine = "\r\x1b[K"

// announce says which program is about to start.
func (p *progress) announce(command string) { p.print(styleFor(p.out).Faint("running " + command)) }

// print prints a line that stays, on any stream.
func (p *progress) print(words ...any) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.drawn {
		fmt.Fprint(p.out, eraseLine)
	}
	fmt.Fprintln(p.out, words...)
}

func (p *progress) draw() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.timer != nil {
		fmt.Fprint(p.out, eraseLine, styleFor(p.out).Faint(fmt.Sprintf("%s… %.1fs", p.step, time.Since(p.start).Seconds())))
		p.drawn = true
		p.timer.Reset(progressDelay)
	}
}

// clear takes the line away for good.
func (p *progress) clear() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.timer = nil
	if p.drawn {
		fmt.Fprint(p.out, eraseLine)
	}
}

// A terminalObserver shows a runner's progress, warnings and reports on standard error.
type terminalObserver struct {
	*app
	progress *progress // nil between builds
}

func (o *terminalObserver) Step(name string) {
	switch {
	case name != "" && o.progress == nil:
		o.progress = newProgress(o.stderr)
		fallthrough
	case name != "":
		o.progress.show(name)
	case o.progress != nil:
		o.progress.clear()
		o.progress = nil
	}
}

func (o *terminalObserver) Report(report diag.Report) error {
	return o.reportAside(report)
}

// A heldOutput passes on what a runner prints. For one package among several, it holds that until the package's turn.
type heldOutput struct {
	live.Observer
	holds bool

	mutex  sync.Mutex
	prints []func()
}

func (h *heldOutput) do(output func()) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if h.holds {
		h.prints = append(h.prints, output)
	} else {
		output()
	}
}

// release is for when the runner has finished.
func (h *heldOutput) release() {
	for _, output := range h.prints {
		output()
	}
}

// observe returns a runner that prints through h.
func (h *heldOutput) observe(runner live.Runner) live.Runner {
	log, trace := runner.Settings.Log, runner.Settings.Trace
	runner.Observer, runner.Settings.Log = h, func(line sandbox.Line) { h.do(func() { log(line) }) }
	if trace != nil {
		runner.Settings.Trace = func(call sandbox.HostCall) { h.do(func() { trace(call) }) }
	}
	return runner
}

func (h *heldOutput) Step(name string) {
	if !h.holds {
		h.Observer.Step(name)
	}
}

func (h *heldOutput) Report(report diag.Report) error {
	h.do(func() { _ = h.Observer.Report(report) }) // the verdict cannot wait for the printing
	if !report.OK() {
		return errReported
	}
	return nil
}
