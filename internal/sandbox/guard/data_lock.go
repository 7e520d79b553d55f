package guard

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"neuralis/internal/diag"
	"neuralis/internal/vfs"
)

const (
	quietWait    = 2 * time.Second
	lockPatience = 5 * time.Minute
)

// windowsLock stands in for the folder, which Windows cannot lock. List hides it, as it does every temporary name.
const windowsLock = ".neuralis-lock.tmp"

// create makes the folder, for its user alone. One that the user named and made keeps its permissions.
func (d DataDir) create() error {
	path := filepath.Clean(d.Path)
	if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o777), os.MkdirAll(path, 0o700)); err != nil {
		return err
	}
	if info, err := os.Lstat(path); err == nil && info.IsDir() && d.Package != "" && info.Mode().Perm()&0o077 != 0 {
		_ = os.Chmod(path, info.Mode().Perm()&0o700) // it may be another user's
	}
	return nil
}

// LockAll waits until no other process uses any of the folders, and keeps others out until unlock.
// All processes lock in one order, so two cannot wait for each other. The system releases the locks of one that dies.
func LockAll(ctx context.Context, dirs []DataDir) (unlock func(), err error) {
	// Where the folder cannot be made, nothing can be written either.
	dirs = slices.DeleteFunc(slices.Clone(dirs), func(d DataDir) bool { return d.Scratch || d.leadsElsewhere() || d.create() != nil })
	order := func(d DataDir) string { return vfs.FoldPath(vfs.RealPath(d.Path)) }
	slices.SortFunc(dirs, func(a, b DataDir) int { return cmp.Compare(order(a), order(b)) })
	var held []*flock.Flock
	var seen []fs.FileInfo
	unlock = func() {
		for _, lock := range held {
			_ = lock.Unlock()
		}
	}
	for _, dir := range dirs {
		info, err := os.Stat(dir.Path)
		if err != nil || slices.ContainsFunc(seen, func(other fs.FileInfo) bool { return os.SameFile(info, other) }) {
			continue
		}
		lock, err := dir.lock(ctx)
		if err != nil {
			unlock()
			return nil, fmt.Errorf("cannot lock the data directory %s: %w", diag.QuotePath(dir.Path), err)
		}
		held, seen = append(held, lock), append(seen, info)
	}
	return unlock, nil
}

// lock locks the folder itself, so that it holds only the package's files.
func (d DataDir) lock(ctx context.Context) (*flock.Flock, error) {
	lock := flock.New(d.Path, flock.SetFlag(os.O_RDONLY))
	if runtime.GOOS == "windows" {
		lock = flock.New(filepath.Join(d.Path, windowsLock))
	}
	// It blocks, and does not poll: a poll would seldom hit the gap between the calls of a busy server.
	locked, abandoned := make(chan error), make(chan struct{})
	defer close(abandoned)
	go func() {
		select {
		case locked <- lock.Lock():
		case <-abandoned:
			_ = lock.Unlock()
		}
	}()
	for notice, limit := time.After(quietWait), time.After(lockPatience); ; {
		select {
		case err := <-locked:
			return lock, err
		case <-notice:
			d.Ledger.warnOnce("waiting for another neuralis process, whose call uses %s", diag.QuotePath(d.Path))
		case <-limit:
			return nil, fmt.Errorf("another neuralis process has held it for %s; stop that one, or give this one its own --data-dir", lockPatience)
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}
