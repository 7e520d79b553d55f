package main

import (
	"archive/zip"
	"errors"
	"os"
	"path/filepath"
)

const (
	firstReleaseCommit = "65a06f5"
	firstReleaseName   = "the first release"
)

// buildFirstRelease builds it from this repository's history, and returns the binary's path.
func (b *bench) buildFirstRelease() string {
	source, binary := filepath.Join(b.scratch, "first-release"), filepath.Join(b.scratch, "first-release.exe")
	b.output(filepath.Dir(b.home), "git", "archive", "--format=zip", "--output", source+".zip", firstReleaseCommit)
	files, err := zip.OpenReader(source + ".zip")
	if b.check(err); err == nil {
		b.check(errors.Join(os.CopyFS(source, files), files.Close()))
	}
	// With -trimpath, the Go cache serves although the folder is new in each run.
	b.output(source, "go", "build", "-trimpath", "-o", binary, "./cmd/neuralis")
	return binary
}
