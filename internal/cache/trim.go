package cache

import (
	"crypto/sha256"
	"encoding/hex"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"neuralis/internal/safewrite"
)

const (
	// budget is the number of bytes to which trim cuts the cache.
	budget = 512 << 20
	// trimInterval spares most writes the walk through the folder. The time of trimMark is that of the last.
	trimInterval = time.Minute
	trimMark     = "trimmed"
	// abandonedAfter is the age at which an unfinished write must be that of a killed process.
	abandonedAfter = time.Hour
)

// trim removes abandoned writes, and the least recently used entries until the rest fit the budget.
// It leaves alone any other name, since the folder may be one that the user chose.
func trim(dir string, budget int64) {
	mark := filepath.Join(dir, trimMark)
	if info, err := os.Stat(mark); err == nil && time.Since(info.ModTime()).Abs() < trimInterval {
		return
	}
	_ = safewrite.Write(mark, nil, 0o600)
	entries, _ := os.ReadDir(dir)
	var infos []fs.FileInfo
	for _, entry := range entries {
		switch info, err := entry.Info(); {
		case err != nil:
		case isKey(entry.Name()):
			infos = append(infos, info)
		case safewrite.IsTempName(entry.Name()) && time.Since(info.ModTime()) > abandonedAfter:
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
	slices.SortFunc(infos, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, info := range infos {
		path := filepath.Join(dir, info.Name())
		if budget -= sizeOf(path); budget < 0 {
			_ = os.RemoveAll(path)
		}
	}
}

// sizeOf returns the bytes in a file, or in a folder of machine code.
func sizeOf(path string) (size int64) {
	_ = filepath.Walk(path, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			size += info.Size()
		}
		return nil
	})
	return size
}

func isKey(name string) bool {
	sum, err := hex.DecodeString(name)
	return err == nil && len(sum) == sha256.Size
}
