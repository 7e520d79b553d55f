package guard

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"neuralis/internal/build/abi"
	"neuralis/internal/safewrite"
)

// MaxRead is the largest file that can be read, in bytes.
const MaxRead = 5 << 20

// A DataDir confines paths to one folder, which the first write or lock creates. Its methods take
// slash-separated paths, fail only with an abi.Code, and are safe for concurrent use.
type DataDir struct {
	Path string
	// Scratch says that the folder will be thrown away, so a write need not wait for the disk.
	Scratch bool
	// Package is the folder that Path lies in, unless the user named Path. No link may lead from it to anywhere else.
	Package string
	Ledger  *Ledger // nil sets no limit, and warns of nothing
}

// Read gives a file's content.
func (d DataDir) Read(name string) (content string, err error) {
	err = d.at(name, func(root *os.Root, name string) error {
		// Stat comes first: opening a named pipe would wait for a writer.
		switch info, err := root.Stat(name); {
		case err != nil:
			return err
		case !info.Mode().IsRegular():
			return abi.NotFile
		case info.Size() > MaxRead:
			return abi.TooLarge
		}
		content, err = readFile(root, name)
		return err
	})
	return content, err
}

func readFile(root *os.Root, name string) (string, error) {
	inPlace.RLock()
	defer inPlace.RUnlock()
	file, err := root.Open(name)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	var content strings.Builder
	if _, err := io.Copy(&content, io.LimitReader(file, MaxRead+1)); err != nil {
		return "", err
	}
	if content.Len() > MaxRead {
		return "", abi.TooLarge
	}
	return content.String(), nil
}

// List gives a folder's entries by name. The path "" is the data directory itself.
func (d DataDir) List(name string) ([]abi.Entry, error) {
	if name == "" {
		name = "."
	}
	entries := []abi.Entry{}
	err := d.at(name, func(root *os.Root, name string) error {
		if info, err := root.Stat(name); err != nil {
			return err
		} else if !info.IsDir() {
			return abi.NotDirectory
		}
		folder, err := root.Open(name)
		if err != nil {
			return err
		}
		defer func() { _ = folder.Close() }()
		found, err := folder.ReadDir(-1)
		for _, entry := range found {
			if !safewrite.IsTempName(entry.Name()) {
				entries = append(entries, abi.Entry{Name: entry.Name(), IsDirectory: entry.IsDir()})
			}
		}
		return err
	})
	if errors.Is(err, abi.NotFound) && path.Clean(name) == "." {
		return entries, nil // nothing has been written yet
	}
	slices.SortFunc(entries, func(a, b abi.Entry) int { return strings.Compare(a.Name, b.Name) })
	return entries, err
}

// Write creates or replaces a file, and the folders above it. A reader sees the old content or the new.
func (d DataDir) Write(name, content string) error {
	if err := CheckDataPath(name); err != nil {
		return err
	}
	if strings.HasSuffix(name, "/") {
		return abi.NotFile
	}
	if d.isMisplaced() {
		return abi.Escape
	}
	if d.create() != nil {
		return abi.IOError
	}
	err := d.at(name, func(root *os.Root, name string) error {
		old, err := root.Stat(name)
		switch {
		case err == nil && !old.Mode().IsRegular():
			return abi.NotFile
		case err != nil && !errors.Is(err, fs.ErrNotExist):
			return err
		case !d.Ledger.reserve(root, name, len(content), old):
			return abi.TooLarge
		case d.Scratch:
			return overwrite(root, filepath.FromSlash(name), content)
		}
		return safewrite.WriteIn(root, filepath.FromSlash(name), []byte(content), 0o600, safewrite.Durable)
	})
	if errors.Is(err, abi.NotFound) { // this system cannot hold the name beside one in another letter case
		return abi.IOError
	}
	return err
}

// inPlace keeps a reader from seeing half of what overwrite writes. No other process uses a scratch folder.
var inPlace sync.RWMutex

// overwrite writes a scratch file in place. Renaming over a file, or emptying it first, makes ext4 wait for the disk.
func overwrite(root *os.Root, name, content string) error {
	inPlace.Lock()
	defer inPlace.Unlock()
	if err := root.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	return errors.Join(err, file.Truncate(int64(len(content))), file.Close())
}

// at runs an operation on a path whose links have been followed, and turns its error into an abi.Code.
func (d DataDir) at(name string, operate func(root *os.Root, name string) error) error {
	if err := CheckDataPath(name); err != nil {
		return err
	}
	if d.isMisplaced() {
		return abi.Escape
	}
	root, err := os.OpenRoot(d.Path)
	if err != nil {
		return codeOf(err)
	}
	defer func() { _ = root.Close() }()
	if d.Ledger.checkName(root, name) {
		return abi.NotFound
	}
	if name, err = followLinks(root, name); err == nil {
		err = operate(root, name)
	}
	return codeOf(err)
}

// codeOf keeps only the kind of a failure: the system's own messages name real paths.
func codeOf(err error) error {
	if code, ok := errors.AsType[abi.Code](err); ok {
		return code
	}
	switch {
	case err == nil:
		return nil
	case errors.Is(err, fs.ErrNotExist):
		return abi.NotFound
	case errors.Is(err, syscall.ENOTDIR):
		return abi.NotDirectory
	case errors.Is(err, syscall.ENAMETOOLONG):
		return abi.InvalidPath
	default:
		return abi.IOError
	}
}
