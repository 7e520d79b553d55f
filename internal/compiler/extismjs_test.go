//go:build unix

package compiler_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"neuralis/internal/compiler"
)

// withStandIn compiles with a shell script that stands in for extism-js.
func withStandIn(t *testing.T, script string, options ...compiler.Option) (compiler.Result, error) {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "extism-js"), []byte("#!/bin/sh\n"+script), 0o700))
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	c, err := compiler.New(compiler.ExtismJS, options...)
	must(t, err)
	return c.Compile(t.Context(), program("source", "interface"))
}

func TestExtismJSGetsTheSpecifiedArguments(t *testing.T) {
	result, err := withStandIn(t, `
		[ "$* $(cat "$1" "$3")" = "index.js -i plugin-interface.d.ts -o package.wasm sourceinterface" ] || exit 9
		printf '\0asm\1\0\0\0' > "$5"`)
	if err != nil || string(result.Module) != "\x00asm\x01\x00\x00\x00\x00\x12\bsnapshotextism-js" {
		t.Errorf("got %q, %v", result.Module, err)
	}
}

func TestExtismJSFailureShowsItsOutput(t *testing.T) {
	_, err := withStandIn(t, "echo 'wasm-merge is missing' >&2; exit 3")
	if fault := programError(t, err); fault.Fault != compiler.Rejected || !strings.Contains(fault.Message, "status 3):\nwasm-merge is missing") {
		t.Errorf("got %+v", fault)
	}
}

func TestExtismJSTroubleIsTheEnvironments(t *testing.T) {
	_, junk := withStandIn(t, `echo junk > "$5"`)
	t.Setenv("PATH", t.TempDir())
	c, _ := compiler.New(compiler.ExtismJS)
	_, missing := c.Compile(t.Context(), program("", ""))
	for _, err := range []error{junk, missing} {
		if _, atFault := errors.AsType[*compiler.ProgramError](err); err == nil || atFault || !strings.Contains(err.Error(), "--compiler embedded") {
			t.Errorf("got %v", err)
		}
	}
}

func TestExtismJSTimeoutEndsItsChildren(t *testing.T) {
	// The pipe gives end-of-file only when the child that holds it has ended.
	pipe := filepath.Join(t.TempDir(), "pipe")
	must(t, syscall.Mkfifo(pipe, 0o600))
	heard := make(chan string)
	go func() {
		file, _ := os.Open(pipe)
		text, _ := io.ReadAll(file)
		_ = file.Close()
		heard <- string(text)
	}()
	t.Setenv("PIPE", pipe)
	_, err := withStandIn(t, `(echo started; sleep 20; echo survived) > "$PIPE" & wait`, compiler.WithTimeout(2*time.Second))
	if programError(t, err).Fault != compiler.TimedOut {
		t.Errorf("got %v", err)
	}
	if text := <-heard; text != "started\n" {
		t.Errorf("the child wrote %q", text)
	}
}
