// Package safewrite writes files so that a failure or a kill leaves the old state or the new.
package safewrite

import (
	"cmp"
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
	return inParent(path, func(root *os.Root, name string) error {
		return stage(root, name, perm, Durable, produce, replace)
	})
}

// Durability is whether a write must outlast a power cut, which takes milliseconds.
type Durability bool

// The two choices.
const (
	Durable    Durability = true
	Disposable Durability = false
)

// WriteIn is Write within a root, out of which no link leads. It makes the file's folder, and replaces a link at name.
func WriteIn(root *os.Root, name string, data []byte, perm fs.FileMode, durability Durability) error {
	if err := root.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	return stage(root, name, perm, durability, writeAll(data), replace)
}

// Create writes a new file. If the name is taken, its error is fs.ErrExist and nothing changes.
func Create(path string, data []byte, perm fs.FileMode) error {
	return inParent(path, func(root *os.Root, name string) error {
		return stage(root, name, perm, Durable, writeAll(data), add)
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

// stage writes a file under a temporary name, and then has commit give it its own. Every write of one file comes here.
func stage(root *os.Root, name string, perm fs.FileMode, durability Durability, produce func(io.Writer) error,
	commit func(root *os.Root, staged, name string) error,
) error {
	staged := TempName(name)
	file, err := root.OpenFile(staged, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	defer func() { _ = root.Remove(staged) }() // gone already after a rename
	if err = produce(file); err == nil && durability == Durable {
		err = file.Sync()
	}
	if err = cmp.Or(err, file.Close()); err != nil {
		return err
	}
	return commit(root, staged, name)
}

func replace(root *os.Root, staged, name string) error {
	if old, err := root.Stat(name); err == nil {
		// Renaming over /dev/null, say, would replace the device.
		if !old.Mode().IsRegular() {
			return errors.New("it is not an ordinary file")
		}
		keepOwner(root.Chown, staged, old)
		if err := root.Chmod(staged, old.Mode().Perm()); err != nil {
			return err
		}
	}
	return root.Rename(staged, name)
}

func add(root *os.Root, staged, name string) error {
	if err := root.Link(staged, name); err == nil || errors.Is(err, fs.ErrExist) {
		return err
	}
	// The file system has no hard links, so looking and renaming are two steps.
	if _, err := root.Lstat(name); err == nil {
		return fs.ErrExist
	}
	return root.Rename(staged, name)
}

// inParent calls write with the folder of path. Its error names that path, not the folder or a temporary file.
func inParent(path string, write func(root *os.Root, name string) error) error {
	dir, name := filepath.Split(path)
	root, err := os.OpenRoot(dir + ".") // with the dot, opening a named pipe fails and does not wait
	if err == nil {
		err = cmp.Or(write(root, cmp.Or(name, ".")), root.Close())
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok && (root == nil || IsTempName(filepath.Base(pathError.Path))) {
		err = pathError.Err
	} else if linkError, ok := errors.AsType[*os.LinkError](err); ok {
		err = linkError.Err
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}
