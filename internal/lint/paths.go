package lint

import (
	"os"
	"path/filepath"
)

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// within reports whether path is dir or lies below it.
func within(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

// reallyWithin is within, once links are followed.
func reallyWithin(dir, path string) bool {
	_, ok := realPathIn(dir, path)
	return ok
}

// realPathIn follows links, and gives the path relative to dir if it ends up there.
func realPathIn(dir, path string) (relative string, ok bool) {
	realDir, dirErr := filepath.EvalSymlinks(dir)
	realPath, pathErr := filepath.EvalSymlinks(path)
	relative, err := filepath.Rel(realDir, realPath)
	return relative, dirErr == nil && pathErr == nil && err == nil && filepath.IsLocal(relative)
}

func namesIn(dir string) []string {
	entries, _ := os.ReadDir(dir) // no folder, no suggestion
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}
