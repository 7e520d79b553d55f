package sandbox

import "slices"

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
