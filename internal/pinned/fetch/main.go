// Fetch puts the pinned packages, with their licences, where the build tag
// embedengine finds them. Run it from the root of the repository.
package main

import (
	"context"
	"log"
	"os"

	"neuralis/internal/pinned"
	"neuralis/internal/safewrite"
	"neuralis/internal/self"
)

const folder = "internal/pinned/fetched"

func main() {
	log.SetFlags(0)
	if err := fetch(); err != nil {
		log.Fatalf("cannot fill %s: %v", folder, err)
	}
}

func fetch() error {
	ctx := self.WithPaths(context.Background(), self.PathsFromEnv())
	var tarballs []safewrite.File
	for _, pkg := range pinned.All {
		files, err := pkg.Load(ctx)
		if err != nil {
			return err
		}
		tarballs = append(tarballs, safewrite.File{Path: pkg.Tarball(), Data: files.Pack()})
	}
	for _, pkg := range pinned.TypeScripts {
		files, err := pkg.Load(ctx)
		if err != nil {
			return err
		}
		tarballs = append(tarballs, safewrite.File{Path: "typescript/" + pkg.Tarball(), Data: files.Compress()})
	}
	if err := os.RemoveAll(folder); err != nil {
		return err
	}
	_, err := safewrite.CreateAll(folder, tarballs)
	return err
}
