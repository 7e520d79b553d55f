package lint

import (
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/kernel"
	"neuralis/internal/project"
	"neuralis/internal/vfs"
)

// SearchDepth is how many folders down a search for packages goes.
const SearchDepth = 6

// Discover gives the packages that a folder stands for: itself, or the packages that it holds.
func Discover(files *vfs.Files, dir string) []string {
	found := discover(files, dir, SearchDepth)
	// A workspace may list packages that the search passes by. If its list is unreadable, the search stands.
	members, _ := project.Packages(files, dir)
	if len(members) == 0 {
		return found
	}
	if found[0] == dir && !HasContributions(files, dir) {
		found = found[1:]
	}
	known := map[string]bool{}
	for _, dir := range found {
		known[dir] = true
	}
	return append(found, slices.DeleteFunc(members, func(dir string) bool { return known[dir] })...)
}

func discover(files *vfs.Files, dir string, depth int) []string {
	if kernel.HasManifest(files, dir) {
		return []string{dir}
	}
	isPackage := kernel.IsPackage(files, dir)
	held := packagesBelow(files, dir, !isPackage, depth)
	// A repository's root often has a package.json or an AGENTS.md, and is no package for that.
	if len(held) == 0 || isPackage && HasContributions(files, dir) {
		return append([]string{dir}, held...)
	}
	return held
}

// packagesBelow searches dir. With byMarker, a folder without a manifest may be a package too.
func packagesBelow(files *vfs.Files, dir string, byMarker bool, depth int) []string {
	if depth == 0 {
		return nil
	}
	byMarker = byMarker || filepath.Base(dir) == kernel.DropFolder
	entries, _ := files.ReadDir(dir) // a folder that cannot be listed holds nothing to check
	var found []string
	for _, entry := range entries {
		child := filepath.Join(dir, entry.Name())
		if !files.IsFolder(child) || strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules" {
			continue
		}
		switch {
		case !kernel.HasManifest(files, child) && (!byMarker || !kernel.IsPackage(files, child)):
			if entry.IsDir() {
				found = append(found, packagesBelow(files, child, byMarker, depth-1)...)
			}
		case entry.IsDir():
			found = append(found, discover(files, child, depth-1)...)
		default: // a link may be a package, but is not searched: it could loop
			found = append(found, child)
		}
	}
	return found
}

// HasContributions reports whether a folder holds skills, agents, rules or commands.
func HasContributions(files *vfs.Files, dir string) bool {
	return slices.ContainsFunc([]string{"SKILL.md", "skills", "agents", "rules", "commands"}, func(name string) bool {
		return files.Exists(filepath.Join(dir, name))
	})
}
