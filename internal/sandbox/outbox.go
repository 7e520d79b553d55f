package sandbox

import (
	"sync"
	"time"
)

// These bound how long output waits, and how much of it.
const (
	maxHoldTime    = time.Second
	maxHeldEntries = 1000
	maxHeldBytes   = 16 << 20
)

// An outbox delays a call's log and trace until the call ends. A handler reads or logs a key before it sends it,
// and only the request shows that the value is a key.
type outbox struct {
	mutex   sync.Mutex
	calls   int // how many are running; a test file's call holds those of the package
	timed   bool
	timer   *time.Timer
	entries []func()
	bytes   int
}

// hold delays what is posted until release is called.
func (o *outbox) hold() (release func()) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.calls++
	return func() {
		o.mutex.Lock()
		defer o.mutex.Unlock()
		o.calls--
		o.deliver()
	}
}

// post queues a function that masks and shows an entry of so many bytes. They run in order, and one at a time.
func (o *outbox) post(size int, show func()) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.entries, o.bytes = append(o.entries, show), o.bytes+size
	if o.calls == 0 || len(o.entries) >= maxHeldEntries || o.bytes >= maxHeldBytes {
		o.deliver()
	} else if o.timed && o.timer == nil {
		o.timer = time.AfterFunc(maxHoldTime, func() {
			o.mutex.Lock()
			defer o.mutex.Unlock()
			o.deliver()
		})
	}
}

func (o *outbox) deliver() {
	if o.timer != nil {
		o.timer.Stop()
	}
	for _, show := range o.entries {
		show()
	}
	o.entries, o.bytes, o.timer = nil, 0, nil
}
