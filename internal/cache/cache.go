// Package cache keeps what is slow to make and safe to lose, in the folder that self.PathsOf gives for a context.
//
// A cache that is missing, damaged or unwritable only costs time. Any number of processes may use it at once.
package cache

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"hash/crc32"
	"os"
	"path/filepath"
	"time"

	"neuralis/internal/safewrite"
	"neuralis/internal/self"
)

// Key hashes everything that an entry depends on.
func Key(parts ...[]byte) string {
	hash := sha256.New()
	for _, part := range parts {
		hash.Write(binary.AppendUvarint(nil, uint64(len(part))))
		hash.Write(part)
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// locate returns the path of an entry, or "" if there is no cache, and marks the entry as used.
func locate(ctx context.Context, key string) string {
	root := self.PathsOf(ctx).Cache
	if root == "" {
		return ""
	}
	path := filepath.Join(root, "entries", key)
	_ = os.Chtimes(path, time.Time{}, time.Now()) // it may not exist yet
	return path
}

// Read returns what Write stored under a Key, if it is there and whole.
func Read(ctx context.Context, key string) ([]byte, bool) {
	stored, err := os.ReadFile(locate(ctx, key))
	if err != nil || len(stored) < crc32.Size {
		return nil, false
	}
	data := stored[crc32.Size:]
	return data, bytes.Equal(stored[:crc32.Size], checksum(data))
}

// Write stores data, if it can.
func Write(ctx context.Context, key string, data []byte) {
	if path := locate(ctx, key); path != "" && os.MkdirAll(filepath.Dir(path), 0o700) == nil {
		_ = safewrite.Write(path, append(checksum(data), data...), 0o600)
		trim(filepath.Dir(path), budget)
	}
}

// Derive returns what produce returns, from the cache if this build of neuralis has made it before.
// The kind names produce, and the input is all else that decides the outcome.
func Derive(ctx context.Context, kind, input string, produce func() ([]byte, error)) ([]byte, error) {
	key := Key([]byte(self.Identity), []byte(kind), []byte(input))
	if data, ok := Read(ctx, key); ok {
		return data, nil
	}
	data, err := produce()
	if err == nil {
		Write(ctx, key, data)
	}
	return data, err
}

// worthCaching is the size, in bytes, from which reading an entry is faster than parsing a script.
const worthCaching = 16 << 10

// Scan returns what scan finds in a text, from the cache if the text is long and has been scanned before.
// The kind names scan and all else that decides the outcome. T must survive JSON.
func Scan[T any](ctx context.Context, kind string, text []byte, scan func() T) (found T) {
	if len(text) < worthCaching {
		return scan()
	}
	key := Key([]byte(self.Identity), []byte(kind), text)
	if stored, ok := Read(ctx, key); ok && json.Unmarshal(stored, &found) == nil {
		return found
	}
	found = scan()
	if encoded, err := json.Marshal(found); err == nil {
		Write(ctx, key, encoded)
	}
	return found
}

func checksum(data []byte) []byte {
	return binary.BigEndian.AppendUint32(nil, crc32.ChecksumIEEE(data))
}
