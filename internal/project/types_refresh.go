package project

import (
	"bytes"
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"neuralis/internal/kernel"
	"neuralis/internal/safewrite"
)

// refreshTypes brings an existing Folder up to date, unless the package has Faults. It writes only the files that differ,
// each by a rename, so two builds can run it at once without a lock.
func refreshTypes(pkg *kernel.Package) (err error) {
	if info, err := os.Lstat(pkg.Abs(TypesFolder)); err != nil || !info.IsDir() || len(TypeFaults(pkg)) > 0 {
		return nil
	}
	// Through a root, no link can lead a write out of the package.
	root, err := os.OpenRoot(pkg.Dir)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, root.Close()) }()

	outdated := map[string]safewrite.File{}
	for _, file := range Declarations(pkg) {
		outdated[path.Join(TypesFolder, file.Path)] = file
	}
	err = fs.WalkDir(root.FS(), TypesFolder, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !entry.Type().IsRegular() {
			return err
		}
		content, _ := root.ReadFile(name) // an unreadable file counts as different
		wanted, isWanted := outdated[name]
		if isWanted && bytes.Equal(content, wanted.Data) {
			delete(outdated, name)
		} else if !isWanted && bytes.HasPrefix(content, []byte(generatedMark)) {
			return root.RemoveAll(name) // unlike Remove, it passes if another build was first
		}
		return nil
	})
	for name, file := range outdated {
		err = cmp.Or(err, replace(root, name, file))
	}
	return err
}

func replace(root *os.Root, name string, file safewrite.File) error {
	// Staged beside Folder, where another build's walk cannot remove it.
	staged := safewrite.TempName(TypesFolder)
	defer func() { _ = root.Remove(staged) }() // gone already after the rename
	if err := cmp.Or(root.MkdirAll(filepath.Dir(name), 0o755), root.WriteFile(staged, file.Data, file.Mode())); err != nil {
		return err
	}
	return root.Rename(staged, name)
}
