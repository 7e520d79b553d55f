// Package hostkit finds the host's own @neuralis/package-system, where an author has installed it, and reads its facts.
package hostkit

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"neuralis/internal/bundler"
	"neuralis/internal/diag"
	"neuralis/internal/vfs"
)

const (
	// Name is the kernel's npm name.
	Name = "@neuralis/package-system"
	// Variable names the kernel's folder in the environment. It is the default of --kernel.
	Variable = "NEURALIS_KERNEL"

	maxManifestBytes = 1 << 20
)

// A Kit is an installed copy of the kernel. Finding it runs none of its code.
type Kit struct {
	Dir     string // absolute, with links followed
	Version string // "" if its package.json has none
}

type folderKey struct{}

// WithFolder returns a context under which every package has the kernel in folder. "" names none.
func WithFolder(ctx context.Context, folder string) context.Context {
	return context.WithValue(ctx, folderKey{}, folder)
}

// Find returns the kernel that WithFolder named, or else the one that Node would resolve from the package in dir, or nil.
// An error means that the named folder holds something else.
func Find(ctx context.Context, files *vfs.Files, dir string) (*Kit, error) {
	if named, _ := ctx.Value(folderKey{}).(string); named != "" {
		kernel, name := read(files, named)
		if name != Name {
			return nil, fmt.Errorf("%s is not the folder of %s; give --kernel or %s the folder that holds its package.json", diag.QuotePath(named), Name, Variable)
		}
		return kernel, nil
	}
	if folder := bundler.InNodeModules(vfs.RealPath(dir), Name); folder != "" {
		// A folder of type declarations alone has no package.json. An alias may have another name.
		if kernel, name := read(files, folder); name != "" {
			return kernel, nil
		}
	}
	return nil, nil
}

// read gives the npm package in a folder and its name, which is "" if there is none.
func read(files *vfs.Files, folder string) (*Kit, string) {
	folder = vfs.RealPath(folder)
	var manifest struct{ Name, Version string }
	text, err := files.ReadFile(filepath.Join(folder, "package.json"), maxManifestBytes)
	if cmp.Or(err, json.Unmarshal([]byte(strings.TrimPrefix(text, diag.BOM)), &manifest)) != nil {
		return nil, ""
	}
	return &Kit{Dir: folder, Version: manifest.Version}, manifest.Name
}

// Path gives the place of one of the kernel's files, from its slash-separated name.
func (k *Kit) Path(name string) string {
	return filepath.Join(k.Dir, filepath.FromSlash(name))
}

// String gives the kernel's name and version.
func (k *Kit) String() string {
	return strings.TrimSpace(Name + " " + diag.Printable(k.Version))
}
