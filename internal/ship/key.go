package ship

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/document"
	"neuralis/internal/kernel"
	"neuralis/internal/safewrite"
	"neuralis/internal/vfs"
)

// KeepKeyOutOfGit lists a private key in the .gitignore beside it, if git would otherwise commit it, and reports whether it did.
func KeepKeyOutOfGit(key string) (bool, error) {
	dir, err := filepath.EvalSymlinks(filepath.Dir(key))
	if err != nil || !slices.ContainsFunc(slices.Collect(vfs.Upwards(dir)), func(dir string) bool { return kernel.IsRepository(vfs.Disk, dir) }) {
		return false, err
	}
	ignores, err := readGitIgnores(dir, nil)
	if err != nil {
		return false, err
	}
	name := filepath.Base(key)
	if file, err := ignores.ignorerOfEntry(name, false); file != "" || err != nil {
		return false, err
	}
	path := filepath.Join(dir, gitIgnoreName)
	text, err := vfs.Disk.ReadFile(path, document.MaxFileSize)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	pattern := strings.NewReplacer("*", "?", "[", "?", `\`, "?", "\n", "?", "\r", "?").Replace(name)
	return true, safewrite.WriteWithin(dir, path, []byte(text+"/"+pattern+"\n"), 0o644)
}
