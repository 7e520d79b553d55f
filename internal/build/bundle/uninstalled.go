package bundle

import (
	"path/filepath"
	"slices"

	"github.com/evanw/esbuild/pkg/api"

	"neuralis/internal/bundler"
	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/files/fspath"
)

// DependencyKinds are the members of package.json that list dependencies.
var DependencyKinds = []string{"dependencies", "peerDependencies", "optionalDependencies", "devDependencies"}

// An Uninstalled is an import that `npm install` would mend.
type Uninstalled struct {
	Package string
	Place   diag.Place
}

// uninstalled returns the package whose absence a message reports, if a package.json above the importer lists it.
func (p *Program) uninstalled(reporter *bundler.Reporter, message api.Message) (Uninstalled, bool) {
	specifier, unresolved := bundler.Unresolved(message)
	name := bundler.PackageName(specifier)
	if !unresolved || name == "" || message.Location == nil {
		return Uninstalled{}, false
	}
	place := reporter.Place(message.Location)
	folder := filepath.Dir(place.Path())
	return Uninstalled{name, place}, bundler.Installed(folder, name) == "" && p.isDeclared(folder, name)
}

// isDeclared looks in every folder above too, because a workspace's root may list what its packages share.
func (p *Program) isDeclared(folder, name string) bool {
	for dir := range fspath.Upwards(folder) {
		path := filepath.Join(dir, "package.json")
		if !p.files.Exists(path) {
			continue
		}
		manifest := document.ReadJSON(p.files, path, new(diag.List))
		if slices.ContainsFunc(DependencyKinds, func(kind string) bool { return manifest.Get(kind, name) != nil }) {
			return true
		}
	}
	return false
}
