package plugin

import (
	"context"
	"time"

	extism "github.com/extism/go-sdk"

	"neuralis/internal/compiler/wasm"
)

// SampleInterval is how much of a guest's running time one sample stands for.
const SampleInterval = 500 * time.Microsecond

// samplingFuel makes ticks far more frequent than samples. The clock then picks the samples, and not the
// count of loop turns, of which some take much longer than others.
const samplingFuel = 2039

// WaitTimer is what a guest waits for while it sleeps.
const WaitTimer = "a timer"

// A Watcher is told where an instance is during a call. Its functions may call Stack and Suspended, and either may be nil.
type Watcher struct {
	// Sample gets each stretch of the call's time as it ends. The wait is what the host did, or "" if the guest ran.
	Sample func(wait string, length time.Duration)
	// Stopped is called when a call has run out of time.
	Stopped func(wait string)
}

type instanceKey struct{}

func tickFunction() Function {
	number := []extism.ValueType{extism.ValueTypeI32}
	tick := extism.NewHostFunctionWithStack(wasm.TickName, func(ctx context.Context, _ *extism.CurrentPlugin, stack []uint64) {
		pc := uint32(stack[0])
		stack[0] = wasm.FuelPerTick
		i, isCall := ctx.Value(instanceKey{}).(*Instance)
		if !isCall {
			wasm.Tick(ctx)
			return
		}
		i.pc = pc
		wasm.Tick(ctx)
		if i.Watcher.Sample != nil {
			if stack[0] = samplingFuel; time.Since(i.sampled) >= SampleInterval {
				i.Watcher.Sample("", time.Since(i.sampled))
				i.sampled = time.Now()
			}
		}
		i.pc = 0
	}, number, number)
	tick.SetNamespace(wasm.TickNamespace)
	return tick
}

// Waited notes that the guest has been waiting for the host since then. It is called before the guest goes on.
func (i *Instance) Waited(wait string, since time.Time) {
	select {
	case <-i.callEnded:
		i.lastWait = wait
	default:
	}
	if i.Watcher.Sample != nil {
		i.Watcher.Sample(wait, time.Since(since))
		i.sampled = i.sampled.Add(time.Since(since))
	}
}

// endWatch reports the end of a call, while the instance still has its memory.
func (i *Instance) endWatch(isStopped bool) {
	if i.Watcher.Sample != nil {
		i.Watcher.Sample("", time.Since(i.sampled))
	}
	if isStopped && i.Watcher.Stopped != nil {
		i.Watcher.Stopped(i.lastWait)
	}
}
