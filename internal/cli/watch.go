package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"neuralis/internal/dev/watch"
	"neuralis/internal/diag"
)

func addWatchFlag(command *cobra.Command, watching *bool) {
	command.Flags().BoolVarP(watching, "watch", "w", false, "build again at each change, until interrupted")
}

// onceOrWatch runs a round that prints its own outcome.
func (a *app) onceOrWatch(ctx context.Context, dir string, watching bool, round watch.Round) error {
	if watching {
		return a.watch(ctx, watch.Options{Dir: dir}, round)
	}
	_, err := round(ctx)
	return err
}

// watch repeats a round until the user interrupts it, which is its ordinary end. A fault of the environment
// ends it only in the first round: later ones come and go, as when a checkout takes the folder away for a moment.
func (a *app) watch(ctx context.Context, options watch.Options, round watch.Round) error {
	for _, stream := range []io.Writer{a.stdout, a.stderr} {
		if file, ok := stream.(*os.File); ok {
			if info, err := file.Stat(); err == nil {
				options.Streams = append(options.Streams, info)
			}
		}
	}
	style, first := styleFor(a.stderr), true
	err := watch.Run(ctx, options, func(ctx context.Context) ([]string, error) {
		inputs, err := round(ctx)
		if err != nil && !errors.Is(err, errReported) {
			if first || ctx.Err() != nil {
				return nil, err
			}
			fmt.Fprintln(a.stderr, style.Severity(diag.Error, "error:"), diag.PrintableLines(err.Error()))
		}
		if first {
			fmt.Fprintln(a.stderr, style.Faint("Watching for changes. Ctrl-C stops."))
		}
		first = false
		return inputs, nil
	})
	if ctx.Err() != nil {
		return nil
	}
	return err
}
