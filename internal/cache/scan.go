package cache

import (
	"encoding/json"

	"neuralis/internal/self"
)

// worthCaching is the size, in bytes, from which reading a cache entry is faster than parsing a script.
const worthCaching = 16 << 10

// Scan returns what scan finds in a text, from the cache if the text is long and has been scanned before.
// The version must name all else that decides the outcome, apart from the build of neuralis. T must survive JSON.
func Scan[T any](kind, version string, text []byte, scan func() T) (found T) {
	if len(text) < worthCaching {
		return scan()
	}
	key := Key([]byte(self.Identity), []byte(version), text)
	if stored, ok := Read(kind, key); ok && json.Unmarshal(stored, &found) == nil {
		return found
	}
	found = scan()
	if encoded, err := json.Marshal(found); err == nil {
		Write(kind, key, encoded)
	}
	return found
}
