package compare

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"neuralis/internal/archive"
	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/project"
	"neuralis/internal/vfs"
)

// A baseline is the earlier state of a folder.
type baseline struct {
	dir      string
	packages []*kernel.Package
	// fromGit means that it is the same folder at another time. Any other baseline may hold anything.
	fromGit bool
}

// openBaseline loads the folder or archive at path or, if there is none, root as it is in the git revision of that name.
func openBaseline(ctx context.Context, name, path, root string) (*baseline, error) {
	var content []archive.File
	info, err := os.Stat(path)
	b, files := &baseline{dir: path, fromGit: err != nil}, vfs.New(nil)
	switch {
	case b.fromGit:
		content, err = readRevision(ctx, name, root)
	case info.Mode().IsRegular():
		content, err = readArchive(name, path)
	case !info.IsDir():
		err = fmt.Errorf("%s is neither a folder nor an ordinary file", diag.Quote(name))
	}
	if err != nil {
		return nil, err
	}
	if b.fromGit || !info.IsDir() {
		files, b.dir = archive.InMemory(filepath.Base(root), content)
	}
	for _, dir := range project.Search(files, b.dir) {
		if !kernel.IsPackage(files, dir) {
			continue
		}
		pkg, err := kernel.Load(ctx, files, dir, kernel.Declared)
		if err != nil {
			return nil, err
		}
		b.packages = append(b.packages, pkg)
	}
	return b, nil
}

func readArchive(name, path string) ([]archive.File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	files, err := archive.ReadUnverified(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", diag.Quote(name), err)
	}
	return files, nil
}
