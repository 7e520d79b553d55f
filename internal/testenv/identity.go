package testenv

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"neuralis/internal/self"
)

// identityVariable hands the identity to a test binary that a test starts. The real neuralis never reads it.
const identityVariable = "NEURALIS_TEST_IDENTITY"

// The test binaries of one checkout share an identity, and so a warm cache.
func init() {
	if inherited := os.Getenv(identityVariable); inherited != "" {
		self.Identity = inherited
	} else if sum, err := hashCheckout(); err == nil {
		self.Identity = sum
	}
}

// hashCheckout hashes all that goes into neuralis. It fails if a file has changed since this binary was linked.
func hashCheckout() (string, error) {
	executable, _ := os.Executable() // if it fails, so does Stat
	linked, err := os.Stat(executable)
	if err != nil {
		return "", err
	}
	hash, checkout := sha256.New(), os.DirFS(Root())
	add := func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasSuffix(name, "_test.go") || strings.Contains(name, "/testdata/") {
			return err
		}
		text, err := fs.ReadFile(checkout, name)
		if info, err := entry.Info(); err != nil || info.ModTime().After(linked.ModTime()) {
			return errors.New(name + " has changed")
		}
		_, _ = fmt.Fprintf(hash, "%s %d %s", name, len(text), text)
		return err
	}
	for _, top := range []string{"go.mod", "guest", "internal", "templates"} {
		if err := fs.WalkDir(checkout, top, add); err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil)), nil
}
