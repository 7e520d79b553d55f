package compare

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"

	"neuralis/internal/archive"
	"neuralis/internal/diag"
	"neuralis/internal/vfs"
)

// A baselineTree is the earlier state of a folder.
type baselineTree struct {
	Files *vfs.Files
	Dir   string
	// FromGit means that it is the same folder at another time. Any other tree may hold anything.
	FromGit bool
}

// openBaseline returns the folder or archive at path or, if there is none, dir as it is in the git revision of that name.
func openBaseline(ctx context.Context, name, path, dir string) (baselineTree, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		files, err := readRevision(ctx, name, dir)
		tree := inMemory(filepath.Base(dir), files)
		tree.FromGit = true
		return tree, err
	case info.IsDir():
		return baselineTree{Files: vfs.New(nil), Dir: path}, nil
	case !info.Mode().IsRegular():
		return baselineTree{}, fmt.Errorf("%s is neither a folder nor an ordinary file", diag.Quote(name))
	}
	file, err := os.Open(path)
	if err != nil {
		return baselineTree{}, err
	}
	defer func() { _ = file.Close() }()
	files, err := archive.ReadUnverified(file)
	if err != nil {
		return baselineTree{}, fmt.Errorf("%s: %w", diag.Quote(name), err)
	}
	return inMemory(filepath.Base(dir), files), nil
}

// inMemory puts files in a folder that exists only in an overlay. Its name is the id of a package without a manifest.
func inMemory(name string, files []archive.File) baselineTree {
	dir := vfs.RealPath(filepath.Join(string(filepath.Separator), "neuralis-"+rand.Text(), name))
	overlay := vfs.Overlay{filepath.Join(dir, ".neuralis-baseline"): ""} // keeps the folder, even if it is empty
	for _, file := range files {
		if filepath.IsLocal(file.Path) {
			overlay[filepath.Join(dir, file.Path)] = string(file.Data)
		}
	}
	return baselineTree{Files: vfs.New(overlay), Dir: dir}
}
