package lint

import (
	"maps"
	"slices"

	"neuralis/internal/kernel"
	"neuralis/internal/project"
	"neuralis/internal/vfs"
)

// LinkedFiles returns, by absolute path, the package's files and folders that a skill's links lead to.
func LinkedFiles(pkg *project.Package, skill *kernel.Markdown) []kernel.Named {
	s := &subject{Package: pkg}
	s.checkLinks(skill)
	return slices.DeleteFunc(s.linkTargets, func(target kernel.Named) bool {
		return !vfs.Within(pkg.Dir, target.Name) || !pkg.Files.Exists(target.Name)
	})
}

// PageAssets returns the files that the package's pages and dock entries load, by path within the package.
func PageAssets(pkg *project.Package) []string {
	s := &subject{Package: pkg}
	s.checkAssets()
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.referencedAssets)), func(name string) bool { return !pkg.Files.Exists(pkg.Abs(name)) })
}
