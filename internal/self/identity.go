// Package self describes the running copy of neuralis: which build it is, and where it keeps and finds its own files.
package self

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"regexp"
	"runtime/debug"
	"strings"
)

// release is the version, which the linker sets in a release.
var release string

// Identity tells this build of neuralis from every other. It is in each module's stamp and in the keys of the cache.
// It is read at the start, because an upgrade can replace the executable of a running server. Only testenv assigns it.
var Identity = identify(release, os.Executable)

// Version returns the version for people to read. Two builds from source can have the same one.
func Version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "0.0.0-dev"
}

// identify hashes a release's version, which is the same on every platform, or else the executable's build ID.
func identify(release string, executable func() (string, error)) string {
	id := []byte(release)
	if release == "" || strings.Contains(release, "SNAPSHOT") { // a snapshot may have uncommitted changes
		path, _ := executable() // if it fails, so does buildID
		var err error
		if id, err = buildID(path); err != nil {
			id = []byte(rand.Text())
		}
	}
	sum := sha256.Sum256(id)
	return hex.EncodeToString(sum[:])
}

// buildID returns the hash of its own content that the Go linker writes near the start of an executable.
// If that was left out, it returns the whole file.
func buildID(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	head := make([]byte, 32<<10)
	n, _ := io.ReadFull(file, head)
	// The first prefix is that of an ELF note, and the second that of the other formats.
	if id := regexp.MustCompile(`Go(\x00\x00| build ID: ")[\w/-]{83}`).Find(head[:n]); id != nil {
		return id, nil
	}
	return os.ReadFile(path)
}
