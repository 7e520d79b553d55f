package build

import (
	"path/filepath"

	"neuralis/internal/kernel"
	"neuralis/internal/vfs"
)

// DeployMark is the file by which `deploy` knows a folder that it wrote.
const DeployMark = ".neuralis-deploy.json"

// IsShipped reports whether the package in dir was written by `deploy`, or extracted from an archive of portable source.
func IsShipped(files *vfs.Files, dir string) bool {
	return vfs.Exists(filepath.Join(dir, DeployMark)) || hasPortableSource(files, dir)
}

// InDropFolder reports whether dir lies in a _packages/, by its own path or through a link.
func InDropFolder(dir string) bool {
	for _, path := range []string{dir, vfs.RealPath(dir)} {
		for above := range vfs.Upwards(filepath.Dir(path)) {
			if filepath.Base(above) == kernel.DropFolder {
				return true
			}
		}
	}
	return false
}
