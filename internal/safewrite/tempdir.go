package safewrite

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

// A temporary folder holds a lock file, which its process keeps locked, and the folder that the caller gets.
const (
	lockFile   = "lock"
	workFolder = "work"
)

// TempDir returns an empty folder for one kind of work, and a function that removes it.
func TempDir(kind string) (dir string, remove func(), err error) {
	prefix := "neuralis-" + kind + "-"
	removeAbandoned(prefix)
	root, err := os.MkdirTemp("", prefix)
	if err != nil {
		return "", nil, err
	}
	lock := flock.New(filepath.Join(root, lockFile))
	remove = func() {
		_ = lock.Unlock()
		_ = os.RemoveAll(root) // if this fails, a later TempDir does it
	}
	dir = filepath.Join(root, workFolder)
	if err = lock.Lock(); err == nil {
		err = os.Mkdir(dir, 0o700)
	}
	if err != nil {
		remove()
		return "", nil, err
	}
	return dir, remove, nil
}

func removeAbandoned(prefix string) {
	entries, _ := os.ReadDir(os.TempDir()) // MkdirTemp reports a folder that cannot be used
	for _, entry := range entries {
		root := filepath.Join(os.TempDir(), entry.Name())
		if entry.IsDir() && strings.HasPrefix(entry.Name(), prefix) && isAbandoned(root) {
			_ = os.RemoveAll(root) // it may be another user's
		}
	}
}

func isAbandoned(root string) bool {
	// Without its work folder, the owner may be about to take the lock.
	if _, err := os.Lstat(filepath.Join(root, workFolder)); err != nil {
		return false
	}
	path := filepath.Join(root, lockFile)
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	lock := flock.New(path, flock.SetFlag(os.O_RDWR))
	defer func() { _ = lock.Unlock() }()
	free, _ := lock.TryLock() // a lock that cannot be tried counts as held
	return free
}
