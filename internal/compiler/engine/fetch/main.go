// Fetch puts the JavaScript engine and its licence where the build tag
// embedengine finds them. Run it from the root of the repository.
package main

import (
	"context"
	"log"
	"os"
	"path/filepath"

	"neuralis/internal/compiler/engine"
	"neuralis/internal/files/atomicfile"
)

const folder = "internal/compiler/engine/fetched"

func main() {
	log.SetFlags(0)
	if err := fetch(); err != nil {
		log.Fatalf("cannot put %s in %s: %v", engine.Package, folder, err)
	}
}

func fetch() error {
	if err := os.Mkdir(folder, 0o755); err != nil && !os.IsExist(err) {
		return err
	}
	files, err := engine.Fetch(context.Background())
	if err != nil {
		return err
	}
	for name, data := range files {
		if err := atomicfile.Write(filepath.Join(folder, name), data, 0o644); err != nil {
			return err
		}
	}
	return nil
}
