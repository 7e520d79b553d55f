package compiler

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"

	"neuralis/internal/compiler/wasm"
	"neuralis/internal/process"
	"neuralis/internal/safewrite"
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
	staging, remove, err := safewrite.TempDir(ExtismJS)
	if err != nil {
		return Result{}, err
	}
	defer remove()
	if err := safewrite.Fill(staging, []safewrite.File{{Path: SourceName, Data: program.Source}, {Path: interfaceName, Data: program.Interface}}); err != nil {
		return Result{}, err
	}
	cmd := exec.Command(executable, SourceName, "-i", interfaceName, "-o", moduleName)
	cmd.Dir = staging
	if c.skipOptimizer {
		cmd.Args = append(cmd.Args, "--skip-opt")
	}
	output, err := process.Run(ctx, c.timeout, cmd)
	if failure, ok := errors.AsType[*process.Failure](err); ok {
		fault := &ProgramError{Fault: Rejected, Message: ExtismJS + " " + failure.Error()}
		if failure.TimedOut {
			fault.Fault, fault.Hint = TimedOut, "look for an endless loop at the top level, or a very large dependency"
		}
		return Result{}, fault
	} else if err != nil {
		return Result{}, err
	}
	module, err := os.ReadFile(filepath.Join(staging, moduleName))
	if err != nil || !wasm.IsModule(module) {
		return Result{}, errors.New(process.WithOutput(executable+" reported success but wrote no WebAssembly module; reinstall it, or use --compiler embedded", output))
	}
	if _, isOurs := wasm.CustomSection(module, wasm.SnapshotSection); isOurs {
		warning := executable + " is the compiler of neuralis under another name, so this shows nothing about the real extism-js"
		return Result{Module: module, Logs: []Log{{Level: "warn", Text: warning}}}, nil
	}
	// It is a snapshot too, so the sandbox can keep its machine code from one build to the next.
	return Result{Module: wasm.AppendCustomSection(module, wasm.SnapshotSection, []byte(ExtismJS))}, nil
}
