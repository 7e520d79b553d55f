package project

import (
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/kernel"
	"neuralis/internal/vfs"
)

// SearchDepth is how many folders down a search for packages goes.
const SearchDepth = 6

// Search returns the packages that a folder stands for, by path: itself, or those that it holds.
// It goes on without a workspace's list that cannot be read, which Find reports.
func Search(files *vfs.Files, dir string) []string {
	dirs, _, _ := search(files, dir)
	return dirs
}

// search also returns those of the packages that a workspace at root lists.
func search(files *vfs.Files, root string) (dirs, members []string, err error) {
	if kernel.HasManifest(files, root) {
		return []string{root}, nil, nil
	}
	dirs = discover(files, root, SearchDepth)
	members, err = workspacePackages(files, root)
	if len(members) > 0 && dirs[0] == root && !HasContributions(files, root) {
		dirs = dirs[1:]
	}
	return slices.Compact(slices.Sorted(slices.Values(append(dirs, members...)))), members, err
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

var contributions = []string{"SKILL.md", "skills", "agents", "rules", "commands"}

// HasContributions reports whether a folder holds skills, agents, rules or commands.
func HasContributions(files *vfs.Files, dir string) bool {
	return slices.ContainsFunc(contributions, func(name string) bool { return files.Exists(filepath.Join(dir, name)) })
}

// hasMarkdownContributions is HasContributions for a workspace's member, which may be a library with a commands/ of code.
func hasMarkdownContributions(files *vfs.Files, dir string) bool {
	for _, name := range contributions[1:] {
		for path := range files.Walk(filepath.Join(dir, name)) {
			if filepath.Ext(path) == ".md" && filepath.Base(path) != "README.md" {
				return true
			}
		}
	}
	return files.Exists(filepath.Join(dir, contributions[0]))
}
