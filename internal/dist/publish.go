package dist

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"neuralis/internal/atomicfile"
)

// The host's watcher ignores both, as it does every dot-name.
const (
	lockFile      = ".neuralis/build.lock"
	stagingFolder = ".staging"
)

// Publish puts the module and its companions in dist/, and leaves everything else there alone.
// Whenever it is stopped, dist/ holds the old set, the new set, or no routes.json, on which the host serves no route.
func (s Sources) Publish(ctx context.Context, dir string, module []byte) error {
	if err := publish(ctx, dir, append([]artifact{{ModuleFile, module}}, s.companions()...), os.Rename); err != nil {
		return fmt.Errorf("cannot write %s: %w", filepath.Join(dir, Folder), err)
	}
	return nil
}

// publish takes routes.json as the last artifact.
func publish(ctx context.Context, dir string, artifacts []artifact, rename func(from, to string) error) error {
	folder, lock := filepath.Join(dir, Folder), filepath.Join(dir, lockFile)
	if err := errors.Join(os.MkdirAll(folder, 0o777), os.MkdirAll(filepath.Dir(lock), 0o777)); err != nil {
		return err
	}
	unlock, err := atomicfile.Lock(ctx, lock)
	if err != nil {
		return err
	}
	defer unlock()

	// Staging happens under the lock, so whatever is there now was left by a build that was killed.
	staging := filepath.Join(folder, stagingFolder)
	if err := os.RemoveAll(staging); err != nil {
		return err
	}
	// New times on the same bytes would make the host reload the package for nothing.
	if !slices.ContainsFunc(artifacts, func(a artifact) bool { return !a.isIn(dir) }) {
		return nil
	}
	defer func() { _ = os.RemoveAll(staging) }() // if this fails, the next build does it
	if err := stage(staging, folder, artifacts); err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := os.Remove(filepath.Join(folder, RoutesFile)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, a := range artifacts {
		if err := rename(filepath.Join(staging, a.name), filepath.Join(folder, a.name)); err != nil {
			return err
		}
	}
	return nil
}

func (a artifact) isIn(dir string) bool {
	content, err := read(dir, a.name)
	return err == nil && bytes.Equal(content, a.content)
}

func stage(staging, folder string, artifacts []artifact) error {
	if err := os.Mkdir(staging, 0o777); err != nil {
		return err
	}
	for _, a := range artifacts {
		if info, err := os.Lstat(filepath.Join(folder, a.name)); err == nil && info.IsDir() {
			return fmt.Errorf("%s is a folder; move it away", a.name)
		}
		if err := os.WriteFile(filepath.Join(staging, a.name), a.content, 0o666); err != nil {
			return err
		}
	}
	return nil
}
