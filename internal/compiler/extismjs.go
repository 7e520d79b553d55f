package compiler

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"neuralis/internal/compiler/wasm"
	"neuralis/internal/process"
)

// extismJS is the back end that runs the extism-js program.
type extismJS struct{ settings }

const (
	interfaceName = "plugin-interface.d.ts"
	moduleName    = "package.wasm"
	// extismFileName is what its stack traces call the source, before which it puts a line of its own.
	extismFileName = "eval_script"
)

func (extismJS) Name() string { return ExtismJS }

func (extismJS) Warm(context.Context) {}

func (c extismJS) Compile(ctx context.Context, program Program) (Result, error) {
	executable, err := exec.LookPath(ExtismJS)
	if err != nil {
		return Result{}, errors.New("extism-js is not on the PATH: install it with Binaryen's wasm-merge and wasm-opt, or use --compiler embedded, which needs none of them")
	}
	staging, err := os.MkdirTemp("", "neuralis-extism-js-")
	if err != nil {
		return Result{}, err
	}
	defer func() { _ = os.RemoveAll(staging) }()
	err = errors.Join(
		os.WriteFile(filepath.Join(staging, SourceName), program.Source, 0o600),
		os.WriteFile(filepath.Join(staging, interfaceName), program.Interface, 0o600),
	)
	if err != nil {
		return Result{}, err
	}
	output, err := c.run(ctx, executable, staging)
	if err != nil {
		return Result{}, err
	}
	module, err := os.ReadFile(filepath.Join(staging, moduleName))
	if err != nil || !wasm.IsModule(module) {
		return Result{}, errors.New(withOutput(executable+" reported success but wrote no WebAssembly module; reinstall it, or use --compiler embedded", output))
	}
	if _, isOurs := wasm.CustomSection(module, wasm.SnapshotSection); isOurs {
		warning := executable + " is the compiler of neuralis under another name, so this shows nothing about the real extism-js"
		return Result{Module: module, Logs: []Log{{Level: "warn", Text: warning}}}, nil
	}
	// It is a snapshot too, so the sandbox can keep its machine code from one build to the next.
	return Result{Module: wasm.AppendCustomSection(module, wasm.SnapshotSection, []byte(ExtismJS))}, nil
}

// run gives what the program printed. Nothing that it started outlives it.
func (c extismJS) run(ctx context.Context, executable, staging string) (string, error) {
	capped, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	var output bytes.Buffer
	cmd := exec.CommandContext(capped, executable, SourceName, "-i", interfaceName, "-o", moduleName)
	if c.skipOptimizer {
		cmd.Args = append(cmd.Args, "--skip-opt")
	}
	cmd.Dir = staging
	cmd.Stdout, cmd.Stderr = &output, &output
	cmd.WaitDelay = time.Second // a stray child may hold the pipe open
	err := process.RunGroup(cmd)

	var exit *exec.ExitError
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return output.String(), nil
	case ctx.Err() != nil:
		return "", ctx.Err()
	case capped.Err() != nil:
		return "", &ProgramError{
			Fault:   TimedOut,
			Message: withOutput(fmt.Sprintf("extism-js timed out after %s", c.timeout), output.String()),
			Hint:    "look for an endless loop at the top level, or a very large dependency",
		}
	case errors.As(err, &exit):
		return "", &ProgramError{Fault: Rejected, Message: withOutput(fmt.Sprintf("extism-js failed (%s)", exit), output.String())}
	}
	return "", fmt.Errorf("cannot run %s: %w", executable, err)
}

func withOutput(message, output string) string {
	if output = strings.TrimSpace(output); output == "" {
		return message
	}
	return message + ":\n" + output
}
