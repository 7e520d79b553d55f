package cli

import (
	"context"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"
)

// graceAfterSignal is how long an interrupted command has to clean up.
const graceAfterSignal = 2 * time.Second

// Main runs the process's own command line and exits.
func Main() {
	// Most commands are over in milliseconds, of which the default collector would take a third.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(400)
	}
	ctx, cancel := context.WithCancel(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		<-signals
		cancel()
		select {
		case <-signals:
		case <-time.After(graceAfterSignal):
		}
		os.Exit(exitInterrupted)
	}()
	os.Exit(Run(ctx, os.Args, os.Stdin, os.Stdout, os.Stderr))
}
