package ui

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"neuralis/internal/bundler"
	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/vfs"
)

// An npmPackage is a package's folder.
type npmPackage struct {
	dir      string // with links followed
	name     string
	manifest *document.Value
}

// readPackage gives nil for a folder without a readable package.json. Other packages' faults are not this one's findings.
func readPackage(files *vfs.Files, dir string) *npmPackage {
	path := filepath.Join(dir, "package.json")
	if !files.Exists(path) {
		return nil // a read would have the watcher follow every folder that is tried
	}
	manifest := document.ReadJSON(files, path, new(diag.List))
	if manifest == nil {
		return nil
	}
	return &npmPackage{vfs.RealPath(dir), manifest.Get("name").Str(), manifest}
}

// installed finds a package as Node would from dir, or gives nil.
func installed(files *vfs.Files, dir, name string) *npmPackage {
	if folder := bundler.Installed(dir, name); folder != "" {
		return readPackage(files, folder)
	}
	return nil
}

// owner finds the package that a folder is part of, or gives nil. A package.json without a name only sets the module type,
// and in node_modules a folder needs none.
func owner(files *vfs.Files, dir string) *npmPackage {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if found := readPackage(files, dir); found != nil && found.name != "" {
			return found
		}
		if filepath.Base(filepath.Dir(dir)) == "node_modules" {
			return &npmPackage{dir: dir, name: filepath.Base(dir)}
		}
	}
	return nil
}

// siblings lists the packages in the folders beside dir.
func siblings(files *vfs.Files, dir string) []*npmPackage {
	var found []*npmPackage
	entries, _ := files.ReadDir(filepath.Dir(dir)) // a parent that cannot be listed shows no siblings
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") || entry.Type().IsRegular() {
			continue
		}
		if sibling := readPackage(files, filepath.Join(filepath.Dir(dir), entry.Name())); sibling != nil {
			found = append(found, sibling)
		}
	}
	return found
}

// providers finds the packages that publish shared ids to one package. It is safe for concurrent use.
type providers struct {
	files    *vfs.Files
	dir      string
	ownName  string
	siblings func() []*npmPackage

	mutex      sync.Mutex
	candidates map[string][]*npmPackage // by name: the installed package, then siblings
}

func newProviders(files *vfs.Files, dir, ownName string) *providers {
	return &providers{
		files: files, dir: dir, ownName: ownName, candidates: map[string][]*npmPackage{},
		siblings: sync.OnceValue(func() []*npmPackage { return siblings(files, dir) }),
	}
}

func (p *providers) isShared(id string) bool {
	return IsHostID(id) || p.of(id) != nil
}

// of gives the installed or sibling package that publishes id, or nil. What a package publishes itself, it bundles.
func (p *providers) of(id string) *npmPackage {
	name := bundler.PackageName(id)
	if name == "" || name == id || name == p.ownName || IsHostID(id) {
		return nil
	}
	for _, candidate := range p.named(name) {
		if slices.Contains(Provides(candidate.manifest), id) {
			return candidate
		}
	}
	return nil
}

func (p *providers) named(name string) []*npmPackage {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if _, known := p.candidates[name]; !known {
		all := append([]*npmPackage{installed(p.files, p.dir, name)}, p.siblings()...)
		p.candidates[name] = slices.DeleteFunc(all, func(pkg *npmPackage) bool { return pkg == nil || pkg.name != name })
	}
	return p.candidates[name]
}
