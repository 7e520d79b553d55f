package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"charm.land/lipgloss/v2"
	"github.com/spf13/cobra"

	"neuralis/internal/archive"
	"neuralis/internal/capability/registry"
	"neuralis/internal/diag"
	"neuralis/internal/live"
)

// graceAfterSignal is how long an interrupted command has to clean up.
const graceAfterSignal = 2 * time.Second

// signalEcho is how long a repeated signal counts as the same one. Under npm, one Ctrl-C arrives from the terminal,
// and again from each launcher that passes it on.
const signalEcho = 200 * time.Millisecond

// Main runs the process's own command line and exits.
func Main() {
	lipgloss.EnableLegacyWindowsANSI(os.Stdout)
	lipgloss.EnableLegacyWindowsANSI(os.Stderr)
	ctx, cancel := context.WithCancel(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		<-signals
		cancel()
		time.Sleep(signalEcho)
		if len(signals) > 0 {
			<-signals
		}
		select {
		case <-signals:
		case <-time.After(graceAfterSignal - signalEcho):
		}
		os.Exit(exitInterrupted)
	}()
	os.Exit(Run(ctx, os.Args, os.Stdin, os.Stdout, os.Stderr))
}

const (
	exitPackageFault = 1
	exitOtherFault   = 2 // wrong usage, or the environment
	exitInterrupted  = 130
)

// errReported ends a command with status 1 after it has printed what is wrong with the package.
var errReported = errors.New("the package is at fault")

// A packageFault is printed and ends a command with status 1. Any other error ends it with status 2.
type packageFault struct{ error }

// A usageError is printed with a pointer to the command's help.
type usageError struct{ error }

func usageErrorf(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}

func (a *app) exitStatus(ctx context.Context, command *cobra.Command, err error) int {
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		return exitInterrupted
	case errors.Is(err, errReported):
		return exitPackageFault
	}
	a.complain(diag.Error, err.Error())
	if _, ok := errors.AsType[packageFault](err); ok {
		return exitPackageFault
	}
	_, isUsage := errors.AsType[usageError](err)
	if _, isOption := errors.AsType[live.OptionError](err); isUsage || isOption {
		fmt.Fprintf(a.stderr, "Run `%s --help` for usage.\n", command.CommandPath())
	}
	return exitOtherFault
}

// markUsageErrors makes wrong arguments a usage error throughout the tree. Left alone,
// cobra answers a mistyped subcommand of a group with its help and status 0.
func markUsageErrors(command *cobra.Command) {
	if !command.Runnable() && command.HasParent() {
		command.RunE = func(group *cobra.Command, args []string) error {
			var names []string
			for _, child := range group.Commands() {
				names = append(names, child.Name())
			}
			if len(args) == 0 {
				return usageErrorf("%s needs a command: %s", group.Name(), diag.OneOf(names))
			}
			return usageErrorf("unknown command %s; %suse %s", diag.Quote(args[0]), diag.DidYouMean(args[0], names), diag.OneOf(names))
		}
	}
	if check := command.Args; check != nil {
		command.Args = func(command *cobra.Command, args []string) error {
			if err := check(command, args); err != nil {
				return usageError{err}
			}
			return nil
		}
	}
	for _, child := range command.Commands() {
		markUsageErrors(child)
	}
}

// blameRefusal gives status 1 to the errors with which a registry or an archive refuses a request.
func blameRefusal(err error) error {
	_, byRegistry := errors.AsType[*registry.Refusal](err)
	_, byArchive := errors.AsType[*archive.Refusal](err)
	if byRegistry || byArchive {
		return packageFault{err}
	}
	return err
}
