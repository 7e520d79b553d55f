package diag

import (
	"os"
	"path/filepath"

	"neuralis/internal/vfs"
)

// fromRepository returns a path as GitHub resolves it: from the root of the file's repository. Outside one, it is Relative.
func (p Printer) fromRepository(path string) string {
	if !filepath.IsAbs(path) {
		return p.Relative(path)
	}
	workspace := os.Getenv("GITHUB_WORKSPACE") // a checkout made without git has no .git
	for folder := range vfs.Upwards(path) {
		if vfs.Exists(filepath.Join(folder, ".git")) || workspace != "" && vfs.RealPath(folder) == vfs.RealPath(workspace) {
			return Printer{Dir: folder}.Relative(path)
		}
	}
	return p.Relative(path)
}
