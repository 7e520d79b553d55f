package cache

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"path/filepath"

	"neuralis/internal/safewrite"
)

// Folder returns a folder with the files that produce returns, for a program that must lie on the disk.
// Without a cache it is a temporary one. Call release when it is no longer needed.
func Folder(ctx context.Context, key string, produce func() ([]safewrite.File, error)) (dir string, release func(), err error) {
	dir = locate(ctx, key)
	if dir != "" && isWhole(dir) {
		return dir, func() {}, nil
	}
	files, err := produce()
	if err != nil {
		return "", nil, err
	}
	if dir != "" && storeFolder(ctx, dir, files) == nil {
		return dir, func() {}, nil
	}
	if dir, release, err = safewrite.TempDir("program"); err != nil {
		return "", nil, err
	}
	if err := safewrite.Fill(dir, files); err != nil {
		release()
		return "", nil, err
	}
	return dir, release, nil
}

func storeFolder(ctx context.Context, dir string, files []safewrite.File) error {
	if err := os.MkdirAll(filepath.Dir(dir), 0o700); err != nil {
		return err
	}
	unlock, err := safewrite.Lock(ctx, filepath.Join(filepath.Dir(dir), "folders.lock"))
	if err != nil {
		return err
	}
	defer unlock()
	if isWhole(dir) { // another process was first, and may be running the program
		return nil
	}
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	if err := safewrite.Fill(dir, files); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, sealSuffix), folderChecksum(dir), 0o600)
}

func isWhole(dir string) bool {
	seal, err := os.ReadFile(filepath.Join(dir, sealSuffix))
	return err == nil && bytes.Equal(seal, folderChecksum(dir))
}

func folderChecksum(dir string) (sums []byte) {
	_ = filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() && info.Name() != sealSuffix {
			sums = append(append(sums, info.Mode().String()...), fileChecksum(path)...)
		}
		return nil // a file that cannot be read changes the sum
	})
	return sums
}
