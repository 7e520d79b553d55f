package lint

import (
	"slices"

	"neuralis/internal/files/fspath"
	"neuralis/internal/kernel"
	"neuralis/internal/load"
)

// LinkedFiles returns, by absolute path, the package's files and folders that a skill's links lead to.
func LinkedFiles(pkg *load.Package, skill *kernel.Markdown) []kernel.Named {
	s := &subject{Package: pkg}
	s.checkLinks(skill)
	return slices.DeleteFunc(s.linkTargets, func(target kernel.Named) bool {
		return !fspath.Within(pkg.Dir, target.Name) || !pkg.Files.Exists(target.Name)
	})
}
