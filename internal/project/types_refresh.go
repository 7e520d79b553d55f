package project

import (
	"bytes"
	"cmp"
	"context"
	"io/fs"
	"os"
	"path"

	"neuralis/internal/kernel"
	"neuralis/internal/safewrite"
	"neuralis/internal/vfs"
)

const editorFilesLock = ".neuralis/types.lock"

// WithEditorFiles calls write while no other process writes the package's types, schemas or tsconfig.json.
// It loads the package again for write, so that a slow process cannot put older types over newer ones.
func WithEditorFiles(ctx context.Context, pkg *kernel.Package, write func(current *kernel.Package) error) error {
	unlock, err := safewrite.LockWithin(ctx, pkg.Dir, pkg.Abs(editorFilesLock))
	if err != nil {
		return err
	}
	defer unlock()
	current, err := kernel.Load(ctx, vfs.New(nil), pkg.Dir, pkg.Trust)
	if err != nil {
		return err
	}
	return write(current)
}

// refreshTypes brings an existing TypesFolder up to date, unless the package has TypeFaults. It writes only the files that differ.
func refreshTypes(ctx context.Context, pkg *kernel.Package) (err error) {
	if info, err := os.Lstat(pkg.Abs(TypesFolder)); err != nil || !info.IsDir() {
		return nil
	}
	// Through a root, no link can lead a write out of the package.
	root, err := os.OpenRoot(pkg.Dir)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, root.Close()) }()

	// Most builds change no type, and need neither the lock nor a second load.
	if outdated, unwanted, err := compareTypes(root, pkg); err == nil && len(outdated)+len(unwanted) == 0 {
		return nil
	}
	return WithEditorFiles(ctx, pkg, func(current *kernel.Package) error {
		outdated, unwanted, err := compareTypes(root, current)
		for _, name := range unwanted {
			err = cmp.Or(err, root.Remove(name))
		}
		for name, file := range outdated {
			err = cmp.Or(err, safewrite.WriteIn(root, name, file.Data, file.Mode(), safewrite.Disposable))
		}
		return err
	})
}

// compareTypes returns the declarations to write, by path, and the generated files to remove. A package with TypeFaults has neither.
func compareTypes(root *os.Root, pkg *kernel.Package) (outdated map[string]safewrite.File, unwanted []string, err error) {
	if len(TypeFaults(pkg)) > 0 {
		return nil, nil, nil
	}
	outdated = map[string]safewrite.File{}
	for _, file := range Declarations(pkg) {
		outdated[path.Join(TypesFolder, file.Path)] = file
	}
	err = fs.WalkDir(root.FS(), TypesFolder, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, _ := root.ReadFile(name) // an unreadable file counts as different
		wanted, isWanted := outdated[name]
		if isWanted && bytes.Equal(content, wanted.Data) {
			delete(outdated, name)
		} else if !isWanted && bytes.HasPrefix(content, []byte(generatedMark)) {
			unwanted = append(unwanted, name)
		}
		return nil
	})
	return outdated, unwanted, err
}
