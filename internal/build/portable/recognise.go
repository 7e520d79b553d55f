package portable

import (
	"math"
	"path/filepath"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/files/vfs"
)

// IsIn reports whether the code of the package in dir is portable source.
func IsIn(files *vfs.Files, dir string) bool {
	text, _ := files.ReadFile(filepath.Join(dir, Folder, sharedName), math.MaxInt32) // most packages have no such file
	return strings.HasPrefix(strings.TrimPrefix(text, diag.BOM), strings.TrimSpace(header))
}
