package cli

import (
	"os"

	"neuralis/internal/archive"
	"neuralis/internal/diag"
)

// checkArchivePath keeps a slip such as `-o release.key` from costing a file.
func checkArchivePath(path string) error {
	info, err := os.Stat(path)
	switch {
	case path == "-":
		return usageErrorf("the archive cannot go to standard output; -o takes its name, such as notes.tgz")
	case err == nil && info.IsDir() || os.IsPathSeparator(path[len(path)-1]):
		return usageErrorf("%s is a folder; -o takes the archive's name, such as notes.tgz", diag.Quote(path))
	case err != nil: // nothing is there, or the write will say what is wrong
		return nil
	case info.Mode().IsRegular() && (info.Size() == 0 || isSignedArchive(path)):
		return nil
	default:
		return usageErrorf("%s already exists, and only an earlier signed archive is replaced; remove it, or choose another name with -o", diag.Quote(path))
	}
}

func isSignedArchive(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	return archive.IsSigned(file)
}
