package layer

import (
	"io/fs"
	"sync"

	"neuralis/guest"
	"neuralis/internal/cache"
	"neuralis/internal/compiler"
)

// sourceNames lists the TypeScript of the layer and of the dispatcher.
func sourceNames(files fs.FS) (names []string) {
	// The files are part of the binary, so reading them cannot fail.
	for _, root := range []string{folder, "pdk", "web"} {
		_ = fs.WalkDir(files, root, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				names = append(names, name)
			}
			return nil
		})
	}
	return names
}

// exactKey changes with any byte of the layer's sources, and with the executable.
func exactKey(files fs.FS) string {
	if files == guest.FS {
		return embeddedKey()
	}
	return hashSources(files)
}

var embeddedKey = sync.OnceValue(func() string { return hashSources(guest.FS) })

func hashSources(files fs.FS) string {
	parts := [][]byte{[]byte(compiler.ExecutableID())}
	for _, name := range sourceNames(files) {
		text, _ := fs.ReadFile(files, name)
		parts = append(parts, []byte(name), text)
	}
	return cache.Key(parts...)
}

// codeDigest hashes the layer's sources without their comments. That means parsing them all, so it is cached.
func codeDigest(files fs.FS) []byte {
	digest, _ := cache.Derive("layer-digest", exactKey(files), func() ([]byte, error) {
		var parts [][]byte
		for _, name := range sourceNames(files) {
			code, _ := guest.Code(files, name) // bundling reports a file that does not parse
			parts = append(parts, []byte(name), []byte(code))
		}
		return []byte(cache.Key(parts...)), nil
	})
	return digest
}
