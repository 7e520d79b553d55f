// Package cache keeps what is slow to make and safe to lose.
//
// A cache that is missing, damaged or unwritable only costs
// time. Any number of processes may use it at once.
package cache

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"neuralis/internal/safewrite"
	"neuralis/internal/self"
)

// Variable names the environment variable that replaces the folder.
const Variable = "NEURALIS_CACHE"

// maxEntries is how many entries of one kind are kept.
const maxEntries = 48

// abandonedAfter is the age at which an unfinished write must be that of a killed process.
const abandonedAfter = time.Hour

// folder gives the place for one kind of entry, or false if the user has no cache.
func folder(kind string) (string, bool) {
	if root := os.Getenv(Variable); root != "" {
		return filepath.Join(root, kind), true
	}
	root, err := os.UserCacheDir()
	return filepath.Join(root, "neuralis", kind), err == nil
}

// Read gives what Write stored, if it is there and whole. The key is a hash in hex.
func Read(kind, key string) ([]byte, bool) {
	dir, ok := folder(kind)
	if !ok {
		return nil, false
	}
	stored, err := os.ReadFile(filepath.Join(dir, key))
	if err != nil || len(stored) < crc32.Size {
		return nil, false
	}
	data := stored[crc32.Size:]
	return data, bytes.Equal(stored[:crc32.Size], checksum(crc32.ChecksumIEEE(data)))
}

// Write stores data, if it can.
func Write(kind, key string, data []byte) {
	dir, ok := folder(kind)
	if !ok || os.MkdirAll(dir, 0o700) != nil {
		return
	}
	_ = safewrite.Write(filepath.Join(dir, key), append(checksum(crc32.ChecksumIEEE(data)), data...), 0o600)
	prune(dir)
}

// Derive gives what produce gives, from the cache if it has been made before.
// The input must name all that decides the outcome, apart from the build of neuralis.
func Derive(kind, input string, produce func() ([]byte, error)) ([]byte, error) {
	key := Key([]byte(self.Identity), []byte(input))
	if data, ok := Read(kind, key); ok {
		return data, nil
	}
	data, err := produce()
	if err == nil {
		Write(kind, key, data)
	}
	return data, err
}

func checksum(sum uint32) []byte { return binary.BigEndian.AppendUint32(nil, sum) }

// prune removes the oldest entries beyond maxEntries, and abandoned writes.
// It leaves alone any other name, since the folder may be one that the user chose.
func prune(dir string) {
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
	for _, old := range infos[min(maxEntries, len(infos)):] {
		_ = os.RemoveAll(filepath.Join(dir, old.Name()))
	}
}
