// Package safewrite writes files so that a failure or a kill leaves the old state or the new.
package safewrite

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"neuralis/internal/vfs"
)

// Write creates or replaces a file. One that exists keeps its permissions and its owner, and a link is written through.
func Write(path string, data []byte, perm fs.FileMode) error {
	return WriteFrom(path, perm, writeAll(data))
}

// WriteWithin is Write for a file of the package in dir, out of which it follows no link.
func WriteWithin(dir, path string, data []byte, perm fs.FileMode) error {
	if err := vfs.CheckStaysIn(dir, path); err != nil {
		return err
	}
	return Write(path, data, perm)
}

// WriteFrom is Write for content that is produced as a stream.
func WriteFrom(path string, perm fs.FileMode, produce func(io.Writer) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return stage(path, perm, produce, func(staged string) error {
		if old, err := os.Stat(path); err == nil {
			// Renaming over /dev/null, say, would replace the device.
			if !old.Mode().IsRegular() {
				return errors.New("it is not an ordinary file")
			}
			KeepOwner(os.Chown, staged, old)
			if err := os.Chmod(staged, old.Mode().Perm()); err != nil {
				return err
			}
		}
		return os.Rename(staged, path)
	})
}

// Create writes a new file. If the name is taken, its error is fs.ErrExist and nothing changes.
func Create(path string, data []byte, perm fs.FileMode) error {
	return stage(path, perm, writeAll(data), func(staged string) error {
		err := os.Link(staged, path)
		if err == nil || errors.Is(err, fs.ErrExist) {
			return err
		}
		// The file system has no hard links, so looking and renaming are two steps.
		if _, err := os.Lstat(path); err == nil {
			return fs.ErrExist
		}
		return os.Rename(staged, path)
	})
}

// TempName gives an unused dot-name beside path. The host's watcher ignores dot-names.
func TempName(path string) string {
	return filepath.Join(filepath.Dir(path), ".neuralis-"+rand.Text()[:12]+".tmp")
}

// IsTempName recognises the file of a write that is under way, or was killed.
func IsTempName(name string) bool {
	return strings.HasPrefix(name, ".neuralis-") && strings.HasSuffix(name, ".tmp")
}

func writeAll(data []byte) func(io.Writer) error {
	return func(out io.Writer) error {
		_, err := out.Write(data)
		return err
	}
}

func stage(path string, perm fs.FileMode, produce func(io.Writer) error, commit func(staged string) error) error {
	staged := TempName(path)
	file, err := os.OpenFile(staged, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return writeError(path, staged, err)
	}
	defer func() { _ = os.Remove(staged) }() // gone already after a rename
	if err = produce(file); err == nil {
		err = file.Sync()
	}
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	if err == nil {
		err = commit(staged)
	}
	return writeError(path, staged, err)
}

// writeError names the file that the user asked for, not the temporary one.
func writeError(path, staged string, err error) error {
	if err == nil {
		return nil
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok && pathError.Path == staged {
		err = pathError.Err
	} else if linkError, ok := errors.AsType[*os.LinkError](err); ok {
		err = linkError.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
