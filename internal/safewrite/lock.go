package safewrite

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"neuralis/internal/vfs"

	"github.com/gofrs/flock"
)

const (
	lockRetry    = 5 * time.Millisecond
	lockPatience = time.Minute
)

// Lock waits for the lock on a file, which it creates with its folder, and leaves behind.
// The system releases the lock of a process that dies.
func Lock(ctx context.Context, path string) (unlock func(), err error) {
	// Opening a named pipe would wait for a writer.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("cannot lock %s: it is not an ordinary file; remove it", path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	lock := flock.New(path, flock.SetPermissions(0o666))
	if _, err := lock.TryLockContext(ctx, lockRetry); errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("another neuralis process still holds %s; let it finish, or stop it", path)
	} else if err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w", path, err)
	}
	return func() { _ = lock.Unlock() }, nil
}

// LockWithin is Lock for a file of the package in dir, out of which it follows no link.
func LockWithin(ctx context.Context, dir, path string) (unlock func(), err error) {
	if err := vfs.CheckStaysIn(dir, path); err != nil {
		return nil, err
	}
	return Lock(ctx, path)
}
