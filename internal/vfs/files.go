// Package vfs is the one source of an author's files: the disk, under an overlay of unsaved text.
package vfs

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"sync"
)

// Files reads each file once, so that every stage of a command sees the same text.
// Make a new one for each command, rebuild or edit. It is safe for concurrent use.
type Files struct {
	unsaved Overlay
	overlay *overlay
	*cache
	boundary *boundary // nil unless Confined
}

type cache struct {
	mutex  sync.Mutex
	texts  map[string]func() (string, error)
	inputs map[string]bool
}

// Disk reads straight from the disk and caches nothing. It is for files that the command itself may rewrite, such as dist/.
var Disk *Files

// New returns a source with an empty cache. The overlay may be nil.
func New(unsaved Overlay) *Files {
	return &Files{unsaved, indexOverlay(unsaved), &cache{texts: map[string]func() (string, error){}, inputs: map[string]bool{}}, nil}
}

// With returns a source that shares this one's cache, and has more unsaved files.
func (f *Files) With(more Overlay) *Files {
	if !f.caches() {
		return New(more)
	}
	unsaved := Overlay{}
	maps.Copy(unsaved, f.unsaved)
	maps.Copy(unsaved, more)
	return &Files{unsaved, indexOverlay(unsaved), f.cache, f.boundary}
}

func (f *Files) caches() bool {
	return f != nil && f.cache != nil
}

// The errors of ReadFile for a path that is not a regular file.
var (
	ErrFolder  = errors.New("it is a folder")
	ErrSpecial = errors.New("it is a pipe, a socket or a device")
)

// A TooLargeError is ReadFile's error for a file over the caller's limit. Both numbers count bytes.
type TooLargeError struct{ Size, Limit int64 }

func (e *TooLargeError) Error() string {
	return fmt.Sprintf("it has %d bytes, and the limit is %d", e.Size, e.Limit)
}

// ReadFile returns the content of a regular file of at most limit bytes. It follows a link only as far as ReadReferenced would.
func (f *Files) ReadFile(path string, limit int64) (string, error) {
	if f.isLinked(WithoutVirtual(path)) {
		return f.ReadReferenced(path, limit)
	}
	return f.read(path, limit)
}

func (f *Files) read(path string, limit int64) (string, error) {
	f.Expect(path)
	text, found := f.Unsaved(path)
	if !found {
		read, err := f.reader(path, limit)
		if err == nil {
			text, err = read()
		}
		if err != nil {
			return "", err
		}
	}
	if size := int64(len(text)); size > limit {
		return "", refusal(path, &TooLargeError{size, limit})
	}
	return text, nil
}

// reader returns the function that reads the file. Concurrent callers share one read.
func (f *Files) reader(path string, limit int64) (func() (string, error), error) {
	if read := f.cached(path, nil); read != nil {
		return read, nil
	}
	// Stat comes first: opening a named pipe would wait for a writer.
	switch info, err := stat(path); {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, refusal(path, ErrFolder)
	case !info.Mode().IsRegular():
		return nil, refusal(path, ErrSpecial)
	case info.Size() > limit:
		return nil, refusal(path, &TooLargeError{info.Size(), limit})
	default:
		return f.cached(path, sync.OnceValues(func() (string, error) { return readAtMost(path, info.Size()) })), nil
	}
}

// cached returns the path's cached reader. If there is none, it caches and returns read.
func (f *Files) cached(path string, read func() (string, error)) func() (string, error) {
	if !f.caches() {
		return read
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.texts[path] == nil && read != nil {
		f.texts[path] = read
	}
	return f.texts[path]
}

func refusal(path string, cause error) error {
	return &fs.PathError{Op: "read", Path: path, Err: cause}
}

func readAtMost(path string, size int64) (string, error) {
	file, err := open(path)
	if err != nil {
		return "", err
	}
	buffer := make([]byte, size)
	n, err := io.ReadFull(file, buffer)
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		err = nil // an editor is rewriting the file
	}
	return string(buffer[:n]), errors.Join(err, file.Close())
}

// Expect adds to Inputs a file that is not read here: one that esbuild opens itself, or one that is missing.
// A file in Yarn's cache is left out: it never changes, and cannot be watched.
func (f *Files) Expect(path string) {
	path = WithoutVirtual(path)
	if _, _, isZipped := splitZip(path); f.caches() && !isZipped {
		f.mutex.Lock()
		defer f.mutex.Unlock()
		f.inputs[path] = true
	}
}

// Inputs lists the files that were read, or wanted and missing. A change to any of them can change the result.
func (f *Files) Inputs() []string {
	if !f.caches() {
		return nil
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return slices.Sorted(maps.Keys(f.inputs))
}

// HasInput reports whether Inputs lists the path.
func (f *Files) HasInput(path string) bool {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.inputs[path]
}
