package compare

import (
	"context"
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
		overlay, folder := archive.InMemory(filepath.Base(dir), files)
		return baselineTree{Files: overlay, Dir: folder, FromGit: true}, err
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
	overlay, folder := archive.InMemory(filepath.Base(dir), files)
	return baselineTree{Files: overlay, Dir: folder}, nil
}
