package lint

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/files/fspath"
	"neuralis/internal/kernel"
)

// searchDepth is how many folders down a search for packages goes.
const searchDepth = 6

// Discover gives the packages that a folder stands for: itself, or the packages that it holds.
func Discover(dir string) []string {
	return discover(dir, searchDepth)
}

func discover(dir string, depth int) []string {
	if kernel.HasManifest(dir) {
		return []string{dir}
	}
	isPackage := kernel.IsPackage(dir)
	held := packagesBelow(dir, !isPackage, depth)
	// A repository's root often has a package.json or an AGENTS.md, and is no package for that.
	if len(held) == 0 || isPackage && hasContributions(dir) {
		return append([]string{dir}, held...)
	}
	return held
}

// packagesBelow searches dir. With byMarker, a folder without a manifest may be a package too.
func packagesBelow(dir string, byMarker bool, depth int) []string {
	if depth == 0 {
		return nil
	}
	byMarker = byMarker || filepath.Base(dir) == kernel.DropFolder
	entries, _ := os.ReadDir(dir) // a folder that cannot be listed holds nothing to check
	var found []string
	for _, entry := range entries {
		child := filepath.Join(dir, entry.Name())
		if !fspath.IsFolder(child) || strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules" {
			continue
		}
		switch {
		case !kernel.HasManifest(child) && (!byMarker || !kernel.IsPackage(child)):
			if entry.IsDir() {
				found = append(found, packagesBelow(child, byMarker, depth-1)...)
			}
		case entry.IsDir():
			found = append(found, discover(child, depth-1)...)
		default: // a link may be a package, but is not searched: it could loop
			found = append(found, child)
		}
	}
	return found
}

func hasContributions(dir string) bool {
	return slices.ContainsFunc([]string{"SKILL.md", "skills", "agents", "rules", "commands"}, func(name string) bool {
		return fspath.Exists(filepath.Join(dir, name))
	})
}
