package compiler

import (
	"embed"
	"fmt"
	"io/fs"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"neuralis/guest"
	"neuralis/internal/compiler/engine"
	"neuralis/internal/compiler/wasm"
	"neuralis/internal/files/cachedir"
)

// ownSource is hashed, so that no change to the compiler can leave its fingerprint as it was.
//
//go:embed *.go glue.wasm
var ownSource embed.FS

// shapingLibraries decide what a prelude holds.
var shapingLibraries = []string{"github.com/evanw/esbuild", "github.com/tdewolff/parse/v2"}

// fingerprint hashes all that goes into a module, apart from the program.
var fingerprint = sync.OnceValue(func() string { return cachedir.Key(ingredients()...) })

func ingredients() [][]byte {
	parts := slices.Concat(sourcesIn(ownSource, "."), sourcesIn(wasm.Source, "."))
	for _, folder := range preludeFolders {
		parts = append(parts, sourcesIn(guest.FS, folder)...)
	}
	return append(parts, fmt.Append(nil, engine.Hash, libraryVersions()))
}

// sourcesIn gives the name and the content of each file below a folder, except tests.
func sourcesIn(files fs.FS, folder string) (parts [][]byte) {
	// The files are part of the binary, so reading them cannot fail.
	_ = fs.WalkDir(files, folder, func(name string, _ fs.DirEntry, _ error) error {
		if !strings.HasSuffix(name, "_test.go") {
			content, _ := fs.ReadFile(files, name)
			parts = append(parts, []byte(name), content)
		}
		return nil
	})
	return parts
}

func libraryVersions() (versions []string) {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, dependency := range info.Deps {
			if slices.Contains(shapingLibraries, dependency.Path) {
				versions = append(versions, dependency.Version)
			}
		}
	}
	return versions
}
