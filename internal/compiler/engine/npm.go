package engine

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// The files that Fetch gives.
const (
	ModuleFile  = "quickjs.wasm"
	LicenceFile = "LICENSE"
)

const (
	fetchTimeout = 3 * time.Minute
	maxUnpacked  = 16 << 20 // bytes; the package has under 2 MB
)

// Fetch downloads the package with the user's own npm, so that their mirror,
// proxy and login apply. It gives the module, whose hash it checks, and the licence.
func Fetch(ctx context.Context) (map[string][]byte, error) {
	npm, err := exec.LookPath("npm")
	if err != nil {
		return nil, errors.New("npm is not on the PATH; it comes with Node.js")
	}
	dir, err := os.MkdirTemp("", "neuralis-engine-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()

	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	// The flags undo settings that an enclosing npm script passes down.
	cmd := exec.CommandContext(ctx, npm, "pack", Package, "--pack-destination", ".", "--dry-run=false", "--loglevel=error")
	cmd.Dir = dir
	cmd.WaitDelay = time.Second
	if output, err := cmd.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("npm pack failed: %w\n%s", errors.Join(err, ctx.Err()), bytes.TrimSpace(output))
	}
	tarball, err := os.ReadFile(filepath.Join(dir, strings.Replace(Package, "@", "-", 1)+".tgz"))
	if err != nil {
		return nil, errors.New("npm pack wrote no tarball")
	}
	return unpack(tarball)
}

func unpack(tarball []byte) (map[string][]byte, error) {
	stream, err := gzip.NewReader(bytes.NewReader(tarball))
	if err != nil {
		return nil, fmt.Errorf("the tarball is damaged: %w", err)
	}
	files := map[string][]byte{}
	archive := tar.NewReader(io.LimitReader(stream, maxUnpacked))
	for len(files) < 2 {
		entry, err := archive.Next()
		if err == nil {
			if name := strings.TrimPrefix(entry.Name, "package/"); name == ModuleFile || name == LicenceFile {
				files[name], err = io.ReadAll(archive)
			}
		}
		if err != nil {
			return nil, fmt.Errorf("the tarball is damaged: %w", err)
		}
	}
	if !isPinned(files[ModuleFile]) {
		return nil, errors.New("the hash of its " + ModuleFile + " is not the pinned one")
	}
	return files, nil
}
