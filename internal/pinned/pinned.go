// Package pinned finds the npm packages that neuralis itself builds with: the JavaScript engine, TypeScript, and the
// libraries of the runtime layer. Each is pinned by the hash of its content, and none is a committed file.
package pinned

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"neuralis/internal/cache"
	"neuralis/internal/process"
	"neuralis/internal/safewrite"
	"neuralis/internal/self"
)

// ErrAbsent says that a package has yet to be fetched.
var ErrAbsent = errors.New("it has not been fetched")

// A Package is one version of an npm package.
type Package struct {
	Name, Version string
	// Keep lists the files that are used, and the folders, which end in a slash. Licences are kept anyway.
	Keep []string
	// Digest is the hash of the files in Keep. TestDigestsAreThoseOfTheInstalledPackages prints the right one.
	Digest string
}

// Files has the content of a package's files, by slash-separated path.
type Files map[string][]byte

func (p Package) String() string { return p.Name + "@" + p.Version }

// Tarball is the name that `npm pack` gives the package.
func (p Package) Tarball() string {
	return strings.NewReplacer("@", "", "/", "-").Replace(p.Name) + "-" + p.Version + ".tgz"
}

// Local gives the copy in the folder that NEURALIS_PACKAGES names, else the one in this
// binary, else the one in the cache. It never uses the network.
func (p Package) Local(ctx context.Context) (Files, error) {
	if folder := self.PathsOf(ctx).Packages; folder != "" {
		files, err := p.readCopy(folder)
		if err == nil {
			return files, nil
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s: cannot use its copy of %s: %w", self.PackagesVariable, p, err)
		}
	}
	if tarball, err := embedded.ReadFile("fetched/" + p.Tarball()); err == nil {
		return p.read(tarball) // checked when it was fetched
	}
	if own, _ := TypeScript(); p.Name == own.Name && embeddedTypeScript != "" {
		return p.read([]byte(embeddedTypeScript))
	}
	if tarball, ok := cache.Read(ctx, p.Digest); ok {
		if files, err := p.Unpack(tarball); err == nil {
			return files, nil
		}
	}
	return nil, fmt.Errorf("%s: %w", p, ErrAbsent)
}

// Load is Local, but fetches an absent package and keeps it in the cache.
func (p Package) Load(ctx context.Context) (Files, error) {
	files, err := p.Local(ctx)
	if !errors.Is(err, ErrAbsent) {
		return files, err
	}
	if files, err = p.Fetch(ctx); err != nil {
		return nil, fmt.Errorf("cannot fetch %s: %w\nTo build without fetching, get it elsewhere with `npm pack %[1]s`, and set %[3]s to the folder of that file",
			p, err, self.PackagesVariable)
	}
	cache.Write(ctx, p.Digest, files.Pack())
	return files, nil
}

func (p Package) readCopy(folder string) (Files, error) {
	if tarball, err := os.ReadFile(filepath.Join(folder, p.Tarball())); err == nil {
		return p.Unpack(tarball)
	}
	files, err := p.readFolder(os.DirFS(filepath.Join(folder, p.Name)))
	if err != nil {
		return nil, err
	}
	return files, p.Check(files)
}

func (p Package) readFolder(folder fs.FS) (Files, error) {
	files := Files{}
	return files, fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && (p.uses(name) || IsLicence(name)) {
			files[name], err = fs.ReadFile(folder, name)
		}
		return err
	})
}

func (p Package) uses(name string) bool {
	return slices.ContainsFunc(p.Keep, func(kept string) bool {
		return name == kept || strings.HasSuffix(kept, "/") && strings.HasPrefix(name, kept)
	})
}

func (p Package) digestOf(files Files) string {
	var parts [][]byte
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if p.uses(name) {
			parts = append(parts, []byte(name), files[name])
		}
	}
	return cache.Key(parts...)
}

// Check gives an error unless the files are the pinned ones.
func (p Package) Check(files Files) error {
	if p.digestOf(files) != p.Digest {
		return errors.New("the hash of its files is not the pinned one")
	}
	return nil
}

// IsLicence reports whether a path within a work is that of a licence or a notice at its top.
func IsLicence(name string) bool {
	return !strings.Contains(name, "/") && slices.ContainsFunc([]string{"LICENSE", "LICENCE", "COPYING", "NOTICE", "ATTRIB"}, func(start string) bool {
		return strings.HasPrefix(strings.ToUpper(name), start)
	})
}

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
		"--fetch-retry-mintimeout=500", "--fetch-retry-maxtimeout=2000",
		// npm fails if it cannot write its cache, as in a read-only home. We keep the package in our own.
		"--cache", filepath.Join(dir, "npm-cache"), "--update-notifier=false")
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
