package build

import (
	"math"
	"path/filepath"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/vfs"
)

// portableLicences is the path, within a package, of the licence texts that ship beside portable source.
const portableLicences = PortableFolder + "/" + sharedName + ".LICENSE.txt"

// hasPortableSource reports whether the code of the package in dir is portable source.
func hasPortableSource(files *vfs.Files, dir string) bool {
	text, _ := files.ReadFile(filepath.Join(dir, PortableFolder, sharedName), math.MaxInt32) // most packages have no such file
	return strings.HasPrefix(strings.TrimPrefix(text, diag.BOM), strings.TrimSpace(header))
}
