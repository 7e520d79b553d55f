package cli

import (
	"sync"

	"neuralis/internal/diag"
	"neuralis/internal/live"
	"neuralis/internal/sandbox"
)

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
