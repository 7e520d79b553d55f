package vfs

import (
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// An Overlay holds, by absolute path, texts that replace the files on disk. Neither a file nor its folder need exist.
type Overlay map[string]string

// overlay is an Overlay indexed by real path, because esbuild follows links and an editor does not.
type overlay struct {
	texts   map[string]string
	folders map[string]map[string]fs.FileInfo // the entries that the texts imply, by folder and name
	names   map[string]bool                   // the base names of both, which rule out most paths cheaply
}

func indexOverlay(unsaved Overlay) *overlay {
	if len(unsaved) == 0 {
		return nil
	}
	o := &overlay{texts: map[string]string{}, folders: map[string]map[string]fs.FileInfo{}, names: map[string]bool{}}
	for path, text := range unsaved {
		path = RealPath(path)
		o.texts[path] = text
		o.list(path, int64(len(text)), 0o644)
		for dir := filepath.Dir(path); !Exists(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			o.list(dir, 0, fs.ModeDir|0o755)
		}
	}
	return o
}

func (o *overlay) list(path string, size int64, mode fs.FileMode) {
	dir, name := filepath.Dir(path), filepath.Base(path)
	if o.folders[dir] == nil {
		o.folders[dir] = map[string]fs.FileInfo{}
	}
	o.folders[dir][name], o.names[name] = unsavedInfo{name, size, mode}, true
}

// find returns the overlay's entry for a path, or nil, and the entry's real path.
func (f *Files) find(path string) (info fs.FileInfo, realPath string) {
	if !f.HasOverlay() || !f.overlay.names[filepath.Base(path)] && !isLink(path) {
		return nil, ""
	}
	realPath = RealPath(path)
	return f.overlay.folders[filepath.Dir(realPath)][filepath.Base(realPath)], realPath
}

func isLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0 // a Windows junction is irregular
}

// HasOverlay reports whether any file is unsaved.
func (f *Files) HasOverlay() bool {
	return f != nil && f.overlay != nil
}

// Unsaved returns the overlay's text for a path, if it has one.
func (f *Files) Unsaved(path string) (string, bool) {
	info, realPath := f.find(path)
	if info == nil || info.IsDir() {
		return "", false
	}
	return f.overlay.texts[realPath], true
}

type unsavedInfo struct {
	name string
	size int64
	mode fs.FileMode
}

func (i unsavedInfo) Name() string      { return i.name }
func (i unsavedInfo) Size() int64       { return i.size }
func (i unsavedInfo) Mode() fs.FileMode { return i.mode }
func (i unsavedInfo) IsDir() bool       { return i.mode.IsDir() }
func (unsavedInfo) ModTime() time.Time  { return time.Time{} }
func (unsavedInfo) Sys() any            { return nil }
