package compiler

import (
	_ "embed"
	"fmt"
	"io/fs"
	"os"
	"path"
	"runtime/debug"
	"slices"
	"sync"

	"neuralis/guest"
	"neuralis/internal/cache"
)

// sourceSum holds a digest of each Go file of the compiler, without its comments. A test keeps it current.
//
//go:generate go test -run TestSourceSumIsCurrent -update
//go:embed source.sum
var sourceSum []byte

// shapingLibraries decide what a prelude holds.
var shapingLibraries = []string{"github.com/evanw/esbuild"}

// fingerprint hashes all that goes into a module, apart from the program.
var fingerprint = sync.OnceValue(func() string { return fingerprintWith(guest.FS) })

func fingerprintWith(guestFiles fs.FS) string {
	return cache.Key(sourceSum, glueBinary, guestDigest(guestFiles), fmt.Append(nil, engineHash, libraryVersions()))
}

// cacheKey is the fingerprint and this very executable: one that was
// built after an edit, with source.sum out of date, must not get an older one's results.
var cacheKey = sync.OnceValue(func() string { return fingerprint() + ExecutableID() })

// ExecutableID tells this executable from any other, for the key of a cache entry.
func ExecutableID() string {
	executable, _ := os.Executable() // if it fails, so does Stat
	info, err := os.Stat(executable)
	if err != nil {
		return ""
	}
	return fmt.Sprintln(info.Size(), info.ModTime().UnixNano())
}

// guestDigest hashes the prelude's sources without their comments.
// That means parsing them all, so the result is cached under their exact text.
func guestDigest(files fs.FS) []byte {
	var names []string
	var texts [][]byte
	for _, folder := range preludeFolders {
		// The files are part of the binary, so reading them cannot fail.
		_ = fs.WalkDir(files, folder, func(name string, _ fs.DirEntry, _ error) error {
			if text, err := fs.ReadFile(files, name); err == nil {
				names, texts = append(names, name), append(texts, text)
			}
			return nil
		})
	}
	exact := fmt.Sprintln(names, cache.Key(texts...), cache.Key(sourceSum), libraryVersions(), ExecutableID())
	digest, _ := cache.Derive("guest", exact, func() ([]byte, error) {
		for i, name := range names {
			if path.Ext(name) != ".ts" {
				continue
			}
			// A file that does not parse is hashed as it is; bundling it reports the error.
			if code, err := guest.Code(files, name); err == nil {
				texts[i] = []byte(code)
			}
		}
		return []byte(cache.Key(append(texts, fmt.Append(nil, names))...)), nil
	})
	return digest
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
