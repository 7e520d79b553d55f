package cachedir

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"os"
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

func isKey(name string) bool {
	sum, err := hex.DecodeString(name)
	return err == nil && len(sum) == sha256.Size
}

// Derive gives what produce gives, from the cache if this very binary has made
// it before from the same input. No upgrade can be served a stale entry.
func Derive(kind, input string, produce func() ([]byte, error)) ([]byte, error) {
	path, _ := os.Executable()
	info, err := os.Stat(path)
	if err != nil {
		return produce()
	}
	key := Key(fmt.Append(nil, info.Size(), info.ModTime().UnixNano()), []byte(input))
	if data, ok := Read(kind, key); ok {
		return data, nil
	}
	data, err := produce()
	if err == nil {
		Write(kind, key, data)
	}
	return data, err
}
