package dist

import (
	"path/filepath"

	"neuralis/internal/build/portable"
	"neuralis/internal/files/fspath"
	"neuralis/internal/files/vfs"
	"neuralis/internal/kernel"
)

// DeployMark is the file by which `deploy` knows a folder that it wrote.
const DeployMark = ".neuralis-deploy.json"

// IsShipped reports whether the package in dir was written by `deploy`, or extracted from an archive of portable source.
func IsShipped(files *vfs.Files, dir string) bool {
	return fspath.Exists(filepath.Join(dir, DeployMark)) || portable.IsIn(files, dir)
}

// InDropFolder reports whether dir lies in a _packages/, by its own path or through a link.
func InDropFolder(dir string) bool {
	for _, path := range []string{dir, fspath.Real(dir)} {
		for above := range fspath.Upwards(filepath.Dir(path)) {
			if filepath.Base(above) == kernel.DropFolder {
				return true
			}
		}
	}
	return false
}
