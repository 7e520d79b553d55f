package project

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls work for the folders in parallel, and passes each outcome to collect in the folders' order, on the
// caller's goroutine. The first error of collect cancels the rest, and is returned once no work is running.
func Each[T any](ctx context.Context, dirs []string, work func(ctx context.Context, dir string) T, collect func(dir string, outcome T) error) error {
	var workers sync.WaitGroup
	defer workers.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	outcomes := make([]chan T, len(dirs))
	for i := range outcomes {
		outcomes[i] = make(chan T, 1)
	}
	var started atomic.Int64
	for range min(runtime.GOMAXPROCS(0), len(dirs)) {
		workers.Go(func() {
			for i := started.Add(1) - 1; i < int64(len(dirs)) && ctx.Err() == nil; i = started.Add(1) - 1 {
				outcomes[i] <- work(ctx, dirs[i])
			}
		})
	}
	for i, dir := range dirs {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case outcome := <-outcomes[i]:
			if err := collect(dir, outcome); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}
