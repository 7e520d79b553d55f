package safewrite

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"neuralis/internal/vfs"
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
	Whole bool // every file is there, just as it would be written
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

// CreateAll writes the files below dir, which it makes if need be. It follows no link out of dir.
// If some are there already, byte for byte, as a killed run leaves them, it adds the rest.
// The undo function takes away what was made, for a caller whose next step fails.
func CreateAll(dir string, files []File) (undo func(), err error) {
	return CreateAllContext(context.Background(), dir, files)
}

// CreateAllContext is CreateAll, and takes away what it has made if the context ends first.
func CreateAllContext(ctx context.Context, dir string, files []File) (undo func(), err error) {
	dir = filepath.Clean(dir)
	made := creation{interrupted: ctx.Err}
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
	paths       []string
	interrupted func() error
}

func (c *creation) undo() {
	for _, path := range slices.Backward(c.paths) {
		_ = os.Remove(path) // a folder that someone else has filled since stays
	}
}

// newFolder fills a folder under a dot-name, so that a watching host never sees half a package.
func (c *creation) newFolder(dir string, files []File) error {
	staged := TempName(dir)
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
	missing, err := findMissing(dir, files)
	if err != nil {
		return err
	}
	for _, file := range missing {
		path := filepath.Join(dir, filepath.FromSlash(file.Path))
		if err := cmp.Or(c.interrupted(), c.folder(filepath.Dir(path))); err != nil {
			return err
		}
		if err := Create(path, file.Data, file.Mode()); err == nil {
			c.paths = append(c.paths, path)
		} else if !file.IsAt(path) || c.madeSameFile(path) {
			return err // otherwise a second run of the same command was first
		}
	}
	if len(missing) < len(files) {
		removeStaged(dir, missing)
	}
	return nil
}

// madeSameFile reports whether path is another spelling of a file that was just made, as it can be on macOS.
func (c *creation) madeSameFile(path string) bool {
	return slices.ContainsFunc(c.paths, func(made string) bool { return vfs.FoldPath(made) == vfs.FoldPath(path) })
}

// removeStaged removes the temporary file of the write at which a run was killed.
func removeStaged(dir string, missing []File) {
	folder := filepath.Dir(filepath.Join(dir, missing[0].Path))
	entries, _ := os.ReadDir(folder) // a leftover does no harm
	for _, entry := range entries {
		if IsTempName(entry.Name()) && entry.Type().IsRegular() {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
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

// findMissing returns the files that are yet to be written, or an error if anything else is in the way.
func findMissing(dir string, files []File) (missing []File, err error) {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is a file, where a folder is needed", dir)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()
	taken := &ExistsError{Whole: true}
	for _, file := range files {
		name, err := filepath.Localize(file.Path)
		if err != nil {
			return nil, fmt.Errorf("%q cannot be a file's name on this system", file.Path)
		}
		path := filepath.Join(dir, name)
		switch _, err := root.Lstat(name); {
		case err == nil:
			taken.Paths, taken.Whole = append(taken.Paths, path), taken.Whole && file.IsAt(path)
		case errors.Is(err, fs.ErrNotExist):
			missing = append(missing, file)
		default:
			return nil, fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
		}
	}
	if len(taken.Paths) > 0 && (!taken.Whole || len(missing) == 0) {
		return nil, taken
	}
	return missing, nil
}

// IsAt reports whether path is an ordinary file with this content and run bit.
func (f File) IsAt(path string) bool {
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() != int64(len(f.Data)) {
		return false
	}
	return (runtime.GOOS == "windows" || info.Mode()&0o100 == f.Mode()&0o100) && holds(path, f.Data)
}

// holds compares piece by piece: a module has megabytes, and fresh memory for them costs more than reading does.
func holds(path string, data []byte) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	piece := make([]byte, min(len(data)+1, 64<<10))
	for {
		n, err := file.Read(piece)
		if !bytes.HasPrefix(data, piece[:n]) {
			return false
		} else if data = data[n:]; err != nil {
			return errors.Is(err, io.EOF) && len(data) == 0
		}
	}
}
