package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"neuralis/internal/diag"
	"neuralis/internal/live"
	"neuralis/internal/vfs"
)

// runOn runs a round once, or at each change in the packages.
func (a *app) runOn(ctx context.Context, dirs []string, watching bool, run live.Round) error {
	if watching {
		return a.watch(ctx, live.WatchOptions{Dir: dirs[0], Siblings: dirs[1:]}, run)
	}
	return run(ctx, vfs.New(nil))
}

// watched says what to watch for a package that a server runs.
func watched(runner live.Runner, dir string) live.WatchOptions {
	options := live.WatchOptions{Dir: dir, Siblings: runner.With}
	if runner.Settings.DataDir != "" {
		options.Ignored = []string{runner.Settings.DataDir}
	}
	return options
}

// watch repeats a round until the user interrupts it, which is its ordinary end. A fault of the environment
// ends it only in the first round: later ones come and go, as when a checkout takes the folder away for a moment.
func (a *app) watch(ctx context.Context, options live.WatchOptions, run live.Round) error {
	for _, stream := range []io.Writer{a.stdout, a.stderr} {
		if file, ok := stream.(*os.File); ok {
			if info, err := file.Stat(); err == nil {
				options.Streams = append(options.Streams, info)
			}
		}
	}
	first := true
	err := live.Watch(ctx, options, func(ctx context.Context, files *vfs.Files) error {
		err := run(ctx, files)
		if err != nil && !errors.Is(err, errReported) {
			if first || ctx.Err() != nil {
				return err
			}
			a.complain(diag.Error, err.Error())
		}
		if first {
			fmt.Fprintln(a.stderr, styleFor(a.stderr).Faint("Watching for changes. Ctrl-C stops."))
		}
		first = false
		return nil
	})
	if ctx.Err() != nil {
		return nil
	}
	return err
}
