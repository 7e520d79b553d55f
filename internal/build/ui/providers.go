package ui

import (
	"slices"
	"sync"

	"neuralis/internal/bundler"
	"neuralis/internal/vfs"
)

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
