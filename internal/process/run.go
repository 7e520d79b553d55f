// Package process runs other programs with a time limit, so that nothing they start is left behind.
package process

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"
)

// A Failure is a program that started, and then timed out or ended with an error.
// Its text is a predicate, such as "failed (exit status 1)", for the caller to put after the program's name.
type Failure struct {
	TimedOut bool
	how      string
	output   string
}

func (f *Failure) Error() string { return WithOutput(f.how, f.output) }

// WithOutput adds what a program printed, if anything, to a message.
func WithOutput(message, output string) string {
	if output = strings.TrimSpace(output); output == "" {
		return message
	}
	return message + ":\n" + output
}

// Run runs a command from exec.Command for at most limit, or without one if that is 0. It returns what the program
// printed on the streams that cmd leaves unset. The error is the context's, a *Failure, or why it did not start.
func Run(ctx context.Context, limit time.Duration, cmd *exec.Cmd) (string, error) {
	if err := ctx.Err(); err != nil {
		return "", err
	}
	limited, cancel := context.WithCancel(ctx)
	defer cancel()
	if limit > 0 {
		defer time.AfterFunc(limit, cancel).Stop()
	}
	var output strings.Builder
	if cmd.Stdout == nil {
		cmd.Stdout = &output
	}
	if cmd.Stderr == nil {
		cmd.Stderr = &output
	}
	cmd.WaitDelay = cmp.Or(cmd.WaitDelay, time.Second) // a stray child may hold a pipe open
	err := runGroup(limited, cmd)
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return output.String(), nil
	case ctx.Err() != nil:
		return "", ctx.Err()
	case cmd.ProcessState == nil:
		return "", fmt.Errorf("cannot run %s: %w", cmd.Args[0], err)
	case limited.Err() != nil:
		return output.String(), &Failure{TimedOut: true, how: fmt.Sprintf("timed out after %s", limit), output: output.String()}
	}
	return output.String(), &Failure{how: fmt.Sprintf("failed (%s)", err), output: output.String()}
}
