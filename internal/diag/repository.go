package diag

import (
	"os"
	"path/filepath"

	"neuralis/internal/files/fspath"
)

// fromRepository returns a path as GitHub resolves it: from the root of the file's repository. Outside one, it is Relative.
func (p Printer) fromRepository(path string) string {
	if !filepath.IsAbs(path) {
		return p.Relative(path)
	}
	workspace := os.Getenv("GITHUB_WORKSPACE") // a checkout made without git has no .git
	for folder := range fspath.Upwards(path) {
		if fspath.Exists(filepath.Join(folder, ".git")) || workspace != "" && fspath.Real(folder) == fspath.Real(workspace) {
			return Printer{Dir: folder}.Relative(path)
		}
	}
	return p.Relative(path)
}
