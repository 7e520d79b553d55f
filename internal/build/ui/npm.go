package ui

import (
	"os"
	"path/filepath"
	"strings"

	"neuralis/internal/bundler"
	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/files/fspath"
	"neuralis/internal/files/vfs"
)

// An npmPackage is a package's folder.
type npmPackage struct {
	dir      string // with links followed
	name     string
	manifest *document.Value
}

// readPackage gives nil for a folder without a readable package.json. Other packages' faults are not this one's findings.
func readPackage(dir string) *npmPackage {
	manifest := document.ReadJSON(vfs.Disk, filepath.Join(dir, "package.json"), new(diag.List))
	if manifest == nil {
		return nil
	}
	return &npmPackage{fspath.Real(dir), manifest.Get("name").Str(), manifest}
}

// installed finds a package as Node would from dir, or gives nil.
func installed(dir, name string) *npmPackage {
	if folder := bundler.Installed(dir, name); folder != "" {
		return readPackage(folder)
	}
	return nil
}

// owner finds the package that a folder is part of, or gives nil. A package.json without a name only sets the module type,
// and in node_modules a folder needs none.
func owner(dir string) *npmPackage {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if found := readPackage(dir); found != nil && found.name != "" {
			return found
		}
		if filepath.Base(filepath.Dir(dir)) == "node_modules" {
			return &npmPackage{dir: dir, name: filepath.Base(dir)}
		}
	}
	return nil
}

// siblings lists the packages in the folders beside dir.
func siblings(dir string) []*npmPackage {
	var found []*npmPackage
	entries, _ := os.ReadDir(filepath.Dir(dir)) // a parent that cannot be listed shows no siblings
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") || entry.Type().IsRegular() {
			continue
		}
		if sibling := readPackage(filepath.Join(filepath.Dir(dir), entry.Name())); sibling != nil {
			found = append(found, sibling)
		}
	}
	return found
}
