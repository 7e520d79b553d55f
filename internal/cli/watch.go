package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"neuralis/internal/diag"
	"neuralis/internal/live"
	"neuralis/internal/vfs"
)

func addWatchFlag(command *cobra.Command, watching *bool) {
	command.Flags().BoolVarP(watching, "watch", "w", false, "build again at each change, until interrupted")
}

// watched says what to watch for a package that runs under these flags.
func (f *sandboxFlags) watched(dir string) live.WatchOptions {
	options := live.WatchOptions{Dir: dir, Siblings: f.with}
	if f.dataDir != "" {
		options.Ignored = []string{f.dataDir}
	}
	return options
}

// A round is one pass of a command over the package in dir. It prints its own outcome.
type round func(ctx context.Context, files *vfs.Files, dir string) error

// onceOrWatch runs a round for the package that a command's optional DIR argument stands for.
func (a *app) onceOrWatch(ctx context.Context, args []string, watching bool, run round) error {
	files := vfs.New(nil)
	dir, err := packageDir(files, args)
	switch {
	case err != nil:
		return err
	case watching:
		return a.watch(ctx, live.WatchOptions{Dir: dir}, run)
	default:
		return run(ctx, files, dir)
	}
}

// watch repeats a round until the user interrupts it, which is its ordinary end. A fault of the environment
// ends it only in the first round: later ones come and go, as when a checkout takes the folder away for a moment.
func (a *app) watch(ctx context.Context, options live.WatchOptions, run round) error {
	for _, stream := range []io.Writer{a.stdout, a.stderr} {
		if file, ok := stream.(*os.File); ok {
			if info, err := file.Stat(); err == nil {
				options.Streams = append(options.Streams, info)
			}
		}
	}
	style, first := styleFor(a.stderr), true
	err := live.Watch(ctx, options, func(ctx context.Context, files *vfs.Files) error {
		err := run(ctx, files, options.Dir)
		if err != nil && !errors.Is(err, errReported) {
			if first || ctx.Err() != nil {
				return err
			}
			fmt.Fprintln(a.stderr, style.Severity(diag.Error, "error:"), diag.PrintableLines(err.Error()))
		}
		if first {
			fmt.Fprintln(a.stderr, style.Faint("Watching for changes. Ctrl-C stops."))
		}
		first = false
		return nil
	})
	if ctx.Err() != nil {
		return nil
	}
	return err
}
