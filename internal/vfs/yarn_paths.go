package vfs

// Under Yarn's Plug'n'Play, esbuild names files by paths that the system cannot open. This file opens them as esbuild does.

import (
	"archive/zip"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
)

// WithoutVirtual resolves DIR/__virtual__/HASH/N/REST, which is REST in the Nth folder above DIR.
// Yarn gives such a path to a package that has peer dependencies.
func WithoutVirtual(path string) string {
	if !strings.Contains(path, "virtual") {
		return path
	}
	const separator = string(filepath.Separator)
	parts := strings.Split(path, separator)
	for i := 0; i+2 < len(parts); i++ {
		if levels, err := strconv.Atoi(parts[i+2]); err == nil && (parts[i] == "__virtual__" || parts[i] == "$$virtual") {
			up := strings.Repeat(".."+separator, min(max(levels, 0), len(parts)))
			return filepath.Join(strings.Join(parts[:i], separator)+separator, up, filepath.Join(parts[i+3:]...))
		}
	}
	return path
}

// splitZip splits a path that runs through a zip archive.
func splitZip(path string) (archive, name string, ok bool) {
	before, name, found := strings.Cut(filepath.Clean(path), ".zip"+string(filepath.Separator))
	if !found {
		return "", "", false
	}
	info, err := os.Stat(before + ".zip")
	return before + ".zip", filepath.ToSlash(name), err == nil && info.Mode().IsRegular()
}

// inYarnCache returns the archive that holds a dependency's file, and the file's name there. It returns nil for any other path.
func inYarnCache(path string) (fs.FS, string) {
	if archive, name, ok := splitZip(path); ok && strings.HasPrefix(name, "node_modules/") {
		if reader := parseOnce(archive, func(size int64) *zip.Reader {
			reader, _ := zip.NewReader(reopenedFile(archive), size) // the system then says that it is no folder
			return reader
		}); reader != nil {
			return reader, name
		}
	}
	return nil, ""
}

func stat(path string) (fs.FileInfo, error) {
	path = WithoutVirtual(path)
	if archive, name := inYarnCache(path); archive != nil {
		return fs.Stat(archive, name)
	}
	return os.Stat(path)
}

func open(path string) (fs.File, error) {
	path = WithoutVirtual(path)
	if archive, name := inYarnCache(path); archive != nil {
		return archive.Open(name)
	}
	return os.Open(path)
}

// A reopenedFile holds no descriptor between reads, so it needs no closing.
type reopenedFile string

func (path reopenedFile) ReadAt(buffer []byte, offset int64) (int, error) {
	file, err := os.Open(string(path))
	if err != nil {
		return 0, err
	}
	n, err := file.ReadAt(buffer, offset)
	if closeErr := file.Close(); closeErr != nil {
		err = errors.Join(err, closeErr)
	}
	return n, err
}

type parsedFile struct {
	info  fs.FileInfo
	value func() any
}

var parsedFiles sync.Map // by path

// parseOnce returns what parse makes of a file, and calls it again only if the file has changed. A missing file gives nil.
func parseOnce[T any](path string, parse func(size int64) *T) *T {
	info, err := os.Stat(path)
	if err != nil {
		return nil
	}
	stored, _ := parsedFiles.Load(path)
	parsed, found := stored.(parsedFile)
	if !found || parsed.info.Size() != info.Size() || !parsed.info.ModTime().Equal(info.ModTime()) {
		parsed = parsedFile{info, sync.OnceValue(func() any { return parse(info.Size()) })}
		parsedFiles.Store(path, parsed)
	}
	return parsed.value().(*T)
}
