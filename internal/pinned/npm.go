package pinned

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"neuralis/internal/process"
	"neuralis/internal/safewrite"
)

const fetchTimeout = 3 * time.Minute

// Fetch downloads the package with the user's own npm, so that their mirror,
// proxy and login apply. It checks the hash of what it gives.
func (p Package) Fetch(ctx context.Context) (Files, error) {
	npm, err := exec.LookPath("npm")
	if err != nil {
		return nil, errors.New("npm is not on the PATH; it comes with Node.js")
	}
	dir, remove, err := safewrite.TempDir("fetch")
	if err != nil {
		return nil, err
	}
	defer remove()

	// The first flags undo settings that an enclosing npm script passes down. With no network, npm's own retries take over a minute.
	cmd := exec.Command(npm, "pack", p.String(), "--pack-destination", ".", "--dry-run=false", "--loglevel=error",
		"--fetch-retry-mintimeout=500", "--fetch-retry-maxtimeout=2000")
	cmd.Dir = dir
	if _, err := process.Run(ctx, fetchTimeout, cmd); err != nil {
		return nil, fmt.Errorf("npm pack: %w", err)
	}
	tarball, err := os.ReadFile(filepath.Join(dir, p.Tarball()))
	if err != nil {
		return nil, errors.New("npm pack wrote no tarball")
	}
	return p.Unpack(tarball)
}
