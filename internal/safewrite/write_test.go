package safewrite

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"neuralis/internal/testenv"
)

func TestAFailedWriteLeavesTheOldFileAndNothingElse(t *testing.T) {
	dir := testenv.Dir(t, map[string]string{"a": "old"})
	failure := errors.New("stand-in for a full disk")
	err := WriteFrom(filepath.Join(dir, "a"), 0o644, func(out io.Writer) error {
		_, _ = io.WriteString(out, "half")
		return failure
	})
	entries, _ := os.ReadDir(dir)
	if !errors.Is(err, failure) || testenv.Read(t, dir, "a") != "old" || len(entries) != 1 {
		t.Errorf("error %v, files %v", err, entries)
	}
}

func TestWriteKeepsPermissionsAndLinks(t *testing.T) {
	dir := testenv.Dir(t, map[string]string{"a": "old"})
	target, link := filepath.Join(dir, "a"), filepath.Join(dir, "link")
	if err := errors.Join(os.Chmod(target, 0o750), os.Symlink("a", link), Write(link, []byte("new"), 0o644)); err != nil {
		t.Fatal(err)
	}
	if info, _ := os.Stat(target); testenv.Read(t, target) != "new" || info.Mode().Perm() != 0o750 {
		t.Errorf("the target holds %q with mode %v", testenv.Read(t, target), info.Mode())
	}
}

func TestCreateNeverOverwrites(t *testing.T) {
	path := filepath.Join(t.TempDir(), "key")
	if err := Create(path, []byte("first"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := Create(path, []byte("second"), 0o600); !errors.Is(err, fs.ErrExist) || testenv.Read(t, path) != "first" {
		t.Errorf("error %v, text %q", err, testenv.Read(t, path))
	}
}

func TestLockKeepsOthersOutUntilReleased(t *testing.T) {
	path := filepath.Join(t.TempDir(), ".lock")
	unlock, err := Lock(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	impatient, cancel := context.WithTimeout(t.Context(), 4*lockRetry)
	defer cancel()
	if _, err := Lock(impatient, path); err == nil {
		t.Fatal("a held lock was given out again")
	}
	unlock()
	if unlock, err = Lock(t.Context(), path); err != nil {
		t.Fatal(err)
	}
	unlock()
}
