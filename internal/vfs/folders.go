package vfs

import (
	"errors"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Stat is os.Stat, through the overlay and into Yarn's cache.
func (f *Files) Stat(path string) (fs.FileInfo, error) {
	if info, _ := f.find(path); info != nil {
		return info, nil
	}
	return stat(path)
}

// Exists is the function Exists, through the overlay.
func (f *Files) Exists(path string) bool {
	_, err := f.Stat(path)
	return err == nil
}

// Present is the function Present, through the overlay.
func (f *Files) Present(path string) bool {
	return Present(path) || f.HasOverlay() && f.Exists(path)
}

// IsFolder is the function IsFolder, through the overlay.
func (f *Files) IsFolder(path string) bool {
	info, err := f.Stat(path)
	return err == nil && info.IsDir()
}

// ReallyWithin is the function reallyWithin, through the overlay.
func (f *Files) ReallyWithin(dir, path string) bool {
	return f.Exists(path) && Within(RealPath(dir), RealPath(path))
}

// ReadDir lists a folder by name.
func (f *Files) ReadDir(dir string) ([]fs.DirEntry, error) {
	return f.ReadDirUpTo(dir, -1)
}

// ReadDirUpTo is ReadDir, but reads at most limit entries from the disk if that is positive.
func (f *Files) ReadDirUpTo(dir string, limit int) ([]fs.DirEntry, error) {
	entries, err := listDisk(dir, limit)
	if f.HasOverlay() {
		unsaved := f.overlay.folders[RealPath(dir)]
		if len(unsaved) > 0 && err != nil && !Exists(dir) {
			err = nil
		}
		entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return unsaved[entry.Name()] != nil })
		for _, info := range unsaved {
			entries = append(entries, fs.FileInfoToDirEntry(info))
		}
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, err
}

func listDisk(dir string, limit int) ([]fs.DirEntry, error) {
	dir = WithoutVirtual(dir)
	if archive, name := inYarnCache(dir); archive != nil {
		return fs.ReadDir(archive, name)
	}
	// With the separator, opening anything but a folder fails, and so a named pipe cannot block.
	folder, err := os.Open(strings.TrimSuffix(dir, string(filepath.Separator)) + string(filepath.Separator))
	if err != nil {
		return nil, err
	}
	entries, err := folder.ReadDir(limit)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return entries, errors.Join(err, folder.Close())
}

// Walk yields the path of each file and link below a folder, in order. It follows no link, and skips what it cannot list.
func (f *Files) Walk(dir string) iter.Seq[string] {
	return func(yield func(string) bool) { f.walk(dir, yield) }
}

func (f *Files) walk(dir string, yield func(string) bool) bool {
	entries, _ := f.ReadDir(dir)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if entry.IsDir() && !f.walk(path, yield) || !entry.IsDir() && !yield(path) {
			return false
		}
	}
	return true
}
