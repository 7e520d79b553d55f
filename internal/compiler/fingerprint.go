package compiler

import (
	"fmt"
	"io/fs"
	"runtime/debug"
	"sync"

	"neuralis/guest"
	"neuralis/internal/cachedir"
	"neuralis/internal/compiler/engine"
)

// revision stands for the Go code of this package and of internal/wasm.
// Raise it when a change there alters the modules that they write.
const revision = 1

// fingerprint hashes all that goes into a module, apart from the program.
var fingerprint = sync.OnceValue(func() string {
	parts := [][]byte{fmt.Append(nil, revision, engine.Hash, HeapLimit, stackLimit, pinnedBuiltins, esbuildVersion()), glueBinary}
	for _, folder := range preludeFolders {
		// The files are part of the binary, so reading them cannot fail.
		_ = fs.WalkDir(guest.FS, folder, func(name string, _ fs.DirEntry, _ error) error {
			content, _ := fs.ReadFile(guest.FS, name)
			parts = append(parts, []byte(name), content)
			return nil
		})
	}
	return cachedir.Key(parts...)
})

func esbuildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, dependency := range info.Deps {
			if dependency.Path == "github.com/evanw/esbuild" {
				return dependency.Version
			}
		}
	}
	return ""
}
