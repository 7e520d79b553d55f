// Package filetree adds a set of new files to a folder: all of them or none, and never over a file that is there.
package filetree

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/files/atomicfile"
)

// A File is a file's name and content.
type File struct {
	Path       string // below the folder, with forward slashes
	Data       []byte
	Executable bool
}

// Mode is the file's permissions, before the umask.
func (f File) Mode() fs.FileMode {
	if f.Executable {
		return 0o755
	}
	return 0o644
}

// An ExistsError lists the paths that are in the way.
type ExistsError struct {
	Paths []string
}

func (e *ExistsError) Error() string {
	const named = 5
	switch {
	case len(e.Paths) == 1:
		return e.Paths[0] + " already exists"
	case len(e.Paths) > named:
		return fmt.Sprintf("%s and %d more already exist", strings.Join(e.Paths[:named], ", "), len(e.Paths)-named)
	default:
		return strings.Join(e.Paths, ", ") + " already exist"
	}
}

// Create writes the files below dir, which it makes if need be. It follows no link out of dir.
// The undo function takes away what was made, for a caller whose next step fails.
func Create(dir string, files []File) (undo func(), err error) {
	dir = filepath.Clean(dir)
	var made creation
	if _, err = os.Lstat(dir); errors.Is(err, fs.ErrNotExist) {
		err = made.newFolder(dir, files)
	} else {
		err = made.files(dir, files)
	}
	if err != nil {
		made.undo()
		return nil, err
	}
	return made.undo, nil
}

// A creation is the paths made so far, parents first.
type creation struct {
	paths []string
}

func (c *creation) undo() {
	for _, path := range slices.Backward(c.paths) {
		_ = os.Remove(path) // a folder that someone else has filled since stays
	}
}

// newFolder fills a folder under a dot-name, so that a watching host never sees half a package.
func (c *creation) newFolder(dir string, files []File) error {
	staged := atomicfile.TempName(dir)
	if err := c.folder(staged); err != nil {
		return fmt.Errorf("cannot make %s: %w", dir, errors.Unwrap(err))
	}
	if err := c.files(staged, files); err != nil {
		return err
	}
	if err := os.Rename(staged, dir); err != nil {
		return fmt.Errorf("cannot make %s: %w", dir, errors.Unwrap(err))
	}
	for i, path := range c.paths {
		if rest, moved := strings.CutPrefix(path, staged); moved {
			c.paths[i] = dir + rest
		}
	}
	return nil
}

func (c *creation) files(dir string, files []File) error {
	if err := checkFree(dir, files); err != nil {
		return err
	}
	for _, file := range files {
		path := filepath.Join(dir, filepath.FromSlash(file.Path))
		if err := c.folder(filepath.Dir(path)); err != nil {
			return err
		}
		if err := atomicfile.Create(path, file.Data, file.Mode()); err != nil {
			return err
		}
		c.paths = append(c.paths, path)
	}
	return nil
}

func (c *creation) folder(path string) error {
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) || path == filepath.Dir(path) {
		return err
	}
	if err := c.folder(filepath.Dir(path)); err != nil {
		return err
	}
	err := os.Mkdir(path, 0o755)
	if err == nil {
		c.paths = append(c.paths, path)
	} else if info, statErr := os.Stat(path); statErr == nil && info.IsDir() {
		return nil // another process made it meanwhile
	}
	return err
}

func checkFree(dir string, files []File) error {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return fmt.Errorf("%s is a file, where a folder is needed", dir)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	var taken []string
	for _, file := range files {
		name, err := filepath.Localize(file.Path)
		if err != nil {
			return fmt.Errorf("%q cannot be a file's name on this system", file.Path)
		}
		if _, err := root.Lstat(name); err == nil {
			taken = append(taken, filepath.Join(dir, name))
		} else if !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("cannot write %s: %w", filepath.Join(dir, name), errors.Unwrap(err))
		}
	}
	if len(taken) > 0 {
		return &ExistsError{Paths: taken}
	}
	return nil
}
