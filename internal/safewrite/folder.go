package safewrite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"neuralis/internal/vfs"
)

// Fill writes files below a folder that nothing else reads yet, such as a temporary one. It takes no care of a crash.
func Fill(dir string, files []File) error {
	for _, file := range files {
		path := filepath.Join(dir, filepath.FromSlash(file.Path))
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, file.Data, file.Mode()|0o022)); err != nil {
			return err
		}
	}
	return nil
}

// parallelSyncs is how many files wait for the disk at once. A file system commits those together.
const parallelSyncs = 64

// fillDurably is Fill for files that must outlast a power cut. It refuses two names that this system takes for one.
func fillDurably(ctx context.Context, dir string, files []File) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelSyncs)
	for _, file := range files {
		group.Go(func() error {
			name, err := filepath.Localize(file.Path)
			if err != nil {
				return fmt.Errorf("%q cannot be a file's name on this system", file.Path)
			}
			path := filepath.Join(dir, name)
			if err := cmp.Or(ctx.Err(), os.MkdirAll(filepath.Dir(path), 0o755)); err != nil {
				return err
			}
			out, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, file.Mode())
			if err != nil {
				return err
			}
			_, err = out.Write(file.Data)
			return cmp.Or(err, out.Sync(), out.Close())
		})
	}
	return group.Wait()
}

// Staging takes a lock, and calls work with the path of a folder that does not exist and is removed afterwards.
// Whatever was at that path was left by a writer that was killed.
func Staging(ctx context.Context, lock, staging string, work func(staging string) error) error {
	unlock, err := Lock(ctx, lock)
	if err != nil {
		return err
	}
	defer unlock()
	if err := os.RemoveAll(staging); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(staging) }() // if this fails, the next writer does it
	return work(staging)
}

// ReplaceFolder makes target hold the files and no others, in one step where the system allows. It prepares them
// in staging, a new folder on the same file system, which it removes. A link at target is replaced, not followed.
func ReplaceFolder(ctx context.Context, target, staging string, files []File, durability Durability) (err error) {
	defer func() { _ = os.RemoveAll(staging) }() // a leftover does no harm
	staged, old := filepath.Join(staging, "new"), filepath.Join(staging, "old")
	if durability == Durable {
		err = fillDurably(ctx, staged, files)
	} else {
		err = Fill(staged, files)
	}
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	if !vfs.Present(target) {
		return os.Rename(staged, target)
	}
	if exchange(staged, target) == nil {
		return nil
	}
	// The system cannot exchange two names, so for a moment there is no target.
	if err := os.Rename(target, old); err != nil {
		return err
	}
	if err := os.Rename(staged, target); err != nil {
		return errors.Join(err, os.Rename(old, target))
	}
	return nil
}
