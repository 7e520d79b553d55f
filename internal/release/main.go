// Release makes what GoReleaser cannot: the licences, completions and other names in an archive, the npm packages
// and the VS Code extension. GoReleaser runs it from the root of the repository.
package main

import (
	"errors"
	"log"
	"os"
	"path/filepath"

	"neuralis/internal/safewrite"
)

const (
	folder       = "bin/release"
	portable     = folder + "/portable" // the packages that are the same on every platform
	output       = "dist"
	licencesFile = "THIRD_PARTY_LICENSES.txt"
)

func main() {
	log.SetFlags(0)
	var err error
	switch args := os.Args[1:]; {
	case len(args) == 2 && args[0] == "prepare":
		err = prepare(args[1])
	case len(args) == 4 && args[0] == "package":
		err = packageBinary(args[1], args[2], args[3])
	default:
		err = errors.New("usage: release prepare VERSION | release package VERSION OS_ARCH BINARY")
	}
	if err != nil {
		log.Fatal(err)
	}
}

// prepare runs once, before the builds.
func prepare(version string) error {
	if err := writeArchiveFiles(); err != nil {
		return err
	}
	if err := os.Mkdir(portable, 0o755); err != nil {
		return err
	}
	if err := packLauncher(version, portable); err != nil {
		return err
	}
	return packExtension(version, portable)
}

// packageBinary runs after each build, perhaps several at once.
func packageBinary(version, target, binary string) error {
	if err := packPlatform(version, target, binary, filepath.Join(folder, licencesFile), output); err != nil {
		return err
	}
	// GoReleaser wants dist/ empty after prepare, and has no later hook that runs only once.
	entries, err := os.ReadDir(portable)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		data, err := os.ReadFile(filepath.Join(portable, entry.Name()))
		if err != nil {
			return err
		}
		if err := safewrite.Write(filepath.Join(output, entry.Name()), data, 0o644); err != nil {
			return err
		}
	}
	return nil
}
