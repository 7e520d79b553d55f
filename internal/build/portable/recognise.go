package portable

import (
	"math"
	"path/filepath"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/files/vfs"
)

// LicencesFile is the path, within a package, of the licence texts that ship beside portable source.
const LicencesFile = Folder + "/" + sharedName + ".LICENSE.txt"

// IsIn reports whether the code of the package in dir is portable source.
func IsIn(files *vfs.Files, dir string) bool {
	text, _ := files.ReadFile(filepath.Join(dir, Folder, sharedName), math.MaxInt32) // most packages have no such file
	return strings.HasPrefix(strings.TrimPrefix(text, diag.BOM), strings.TrimSpace(header))
}
