package project

import (
	"bytes"
	"cmp"
	"io/fs"
	"os"
	"path"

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
		if err != nil || !entry.Type().IsRegular() || safewrite.IsTempName(entry.Name()) { // another build may be writing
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
		err = cmp.Or(err, safewrite.WriteIn(root, name, file.Data, file.Mode(), safewrite.Disposable))
	}
	return err
}
