// Package baseline opens an earlier release for reading: a folder, an archive or a git revision. It writes no file.
package baseline

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"

	"neuralis/internal/archive"
	"neuralis/internal/diag"
	"neuralis/internal/files/fspath"
	"neuralis/internal/files/vfs"
)

// A Tree is the earlier state of a folder.
type Tree struct {
	Files *vfs.Files
	Dir   string
	// FromGit means that it is the same folder at another time. Any other tree may hold anything.
	FromGit bool
}

// Open returns the folder or archive of that name or, if there is none, dir as it is in the git revision of that name.
func Open(ctx context.Context, name, dir string) (Tree, error) {
	info, err := os.Stat(name)
	switch {
	case err != nil:
		files, err := readRevision(ctx, name, dir)
		tree := inMemory(filepath.Base(dir), files)
		tree.FromGit = true
		return tree, err
	case info.IsDir():
		absolute, err := filepath.Abs(name)
		return Tree{Files: vfs.New(nil), Dir: absolute}, err
	case !info.Mode().IsRegular():
		return Tree{}, fmt.Errorf("%s is neither a folder nor an ordinary file", diag.Quote(name))
	}
	file, err := os.Open(name)
	if err != nil {
		return Tree{}, err
	}
	defer func() { _ = file.Close() }()
	files, err := archive.ReadUnverified(file)
	if err != nil {
		return Tree{}, fmt.Errorf("%s: %w", diag.Quote(name), err)
	}
	return inMemory(filepath.Base(dir), files), nil
}

// inMemory puts files in a folder that exists only in an overlay. Its name is the id of a package without a manifest.
func inMemory(name string, files []archive.File) Tree {
	dir := fspath.Real(filepath.Join(string(filepath.Separator), "neuralis-"+rand.Text(), name))
	overlay := vfs.Overlay{filepath.Join(dir, ".neuralis-baseline"): ""} // keeps the folder, even if it is empty
	for _, file := range files {
		if filepath.IsLocal(file.Path) {
			overlay[filepath.Join(dir, file.Path)] = string(file.Data)
		}
	}
	return Tree{Files: vfs.New(overlay), Dir: dir}
}
