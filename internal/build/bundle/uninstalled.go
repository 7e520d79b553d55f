package bundle

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"neuralis/internal/bundler"
	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/vfs"
)

// DependencyKinds are the members of package.json that list dependencies.
var DependencyKinds = []string{"dependencies", "peerDependencies", "optionalDependencies", "devDependencies"}

// An Uninstalled is an import that `npm install` would fix.
type Uninstalled struct {
	Package string
	Place   diag.Place
}

// Finding is the error that a build reports.
func (u Uninstalled) Finding() diag.Finding {
	return bundler.RuleBuildUnresolvedImport.At(u.Place, "cannot find %s, which is not installed", diag.Quote(u.Package)).WithHint("run `npm install`")
}

// FindUninstalled returns the package whose absence a message reports, if a package.json above the importer lists it.
// The message is the error for an import, or the warning for what a tsconfig.json extends.
func FindUninstalled(files *vfs.Files, reporter *bundler.Reporter, message api.Message) (Uninstalled, bool) {
	specifier, unresolved := bundler.Unresolved(message)
	if base, ok := strings.CutPrefix(message.Text, "Cannot find base config file "); ok {
		specifier, unresolved = strings.Trim(base, `"`), true
	}
	name := bundler.PackageName(specifier)
	if !unresolved || name == "" || message.Location == nil {
		return Uninstalled{}, false
	}
	place := reporter.Place(message.Location)
	folder := filepath.Dir(place.Path())
	return Uninstalled{name, place}, bundler.Installed(folder, name) == "" && isDeclared(files, folder, name)
}

// isDeclared looks in every folder above too, because a workspace's root may list what its packages share.
func isDeclared(files *vfs.Files, folder, name string) bool {
	for dir := range vfs.Upwards(folder) {
		path := filepath.Join(dir, "package.json")
		if !files.Exists(path) {
			continue
		}
		manifest := document.ReadJSON(files, path, new(diag.List))
		if slices.ContainsFunc(DependencyKinds, func(kind string) bool { return manifest.Get(kind, name) != nil }) {
			return true
		}
	}
	return false
}
