package ship

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"neuralis/internal/build"
	"neuralis/internal/safewrite"
	"neuralis/internal/vfs"
)

// workFolder lies beside the target, on the same file system. The host ignores its dot-name.
const workFolder = ".neuralis-deploy"

// Write makes the target hold the plan's files, in one step. It touches nothing if the target holds them already.
func (p *Deployment) Write(ctx context.Context) (changed bool, err error) {
	work := filepath.Join(filepath.Dir(p.Target), workFolder)
	if err := os.MkdirAll(work, 0o777); err != nil {
		return false, fmt.Errorf("cannot write %s: %w", p.Target, err)
	}
	unlock, err := safewrite.Lock(ctx, filepath.Join(work, "lock"))
	if err != nil {
		return false, err
	}
	defer unlock()
	if err := p.checkReplaceable(); err != nil { // the build took time
		return false, err
	}
	// Staging happens under the lock, so whatever is there now was left by a deploy that was killed.
	staging := filepath.Join(work, "staging")
	if err := os.RemoveAll(staging); err != nil {
		return false, err
	}
	files := append(slices.Clone(p.Files), p.markFile())
	if p.holds(files) {
		return false, nil
	}
	defer func() { _ = os.RemoveAll(staging) }() // if this fails, the next deploy does it
	staged := filepath.Join(staging, "package")
	if _, err = safewrite.CreateAll(staged, files); err == nil {
		err = ctx.Err()
	}
	if err == nil {
		err = replace(p.Target, staged)
	}
	if err != nil {
		return false, fmt.Errorf("%s is as it was: %w", p.Target, err)
	}
	return true, nil
}

// replace puts staged in target's place, and leaves what was there beside staged or in its place.
func replace(target, staged string) error {
	if !vfs.Present(target) {
		return os.Rename(staged, target)
	}
	if exchange(staged, target) == nil {
		return nil
	}
	// The system cannot exchange two names, so for a moment there is no target.
	old := staged + ".old"
	if err := os.Rename(target, old); err != nil {
		return err
	}
	if err := os.Rename(staged, target); err != nil {
		return errors.Join(err, os.Rename(old, target))
	}
	return nil
}

// holds reports whether the target has the files and no others, apart from what the host built of them.
func (p *Deployment) holds(files []safewrite.File) bool {
	if info, err := os.Lstat(p.Target); err != nil || !info.IsDir() {
		return false
	}
	wanted := map[string]safewrite.File{}
	for _, file := range files {
		wanted[file.Path] = file
	}
	builtOnHost := p.NeedsBuild && build.MakerIn(p.Target) != build.LocalBuilder
	folder, differs := os.DirFS(p.Target), errors.New("differs")
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name == build.WorkFolder:
			return fs.SkipDir
		case entry.IsDir(), builtOnHost && build.IsArtifact(name):
			return nil
		}
		if file, ok := wanted[name]; !ok || !isSame(folder, entry, file) {
			return differs
		}
		delete(wanted, name)
		return nil
	})
	return err == nil && len(wanted) == 0
}

func isSame(folder fs.FS, entry fs.DirEntry, file safewrite.File) bool {
	info, err := entry.Info()
	if err != nil || !info.Mode().IsRegular() || info.Size() != int64(len(file.Data)) {
		return false
	}
	content, err := fs.ReadFile(folder, file.Path)
	return err == nil && bytes.Equal(content, file.Data) && (runtime.GOOS == "windows" || info.Mode()&0o100 == file.Mode()&0o100)
}
