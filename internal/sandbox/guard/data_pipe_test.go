//go:build unix

package guard

import (
	"path/filepath"
	"syscall"
	"testing"

	"neuralis/internal/build/abi"
)

func TestANamedPipeIsRefusedUnopened(t *testing.T) {
	dir := DataDir{Path: t.TempDir()}
	if err := syscall.Mkfifo(filepath.Join(dir.Path, "pipe"), 0o600); err != nil {
		t.Fatal(err)
	}
	var got [4]error
	_, got[0] = dir.Read("pipe")
	_, got[1] = dir.List("pipe")
	_, got[2] = dir.Read("pipe/below")
	got[3] = dir.Write("pipe", "x")
	if want := [4]error{abi.NotFile, abi.NotDirectory, abi.NotDirectory, abi.NotFile}; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
