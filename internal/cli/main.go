package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"charm.land/lipgloss/v2"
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
