package cli

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"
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
