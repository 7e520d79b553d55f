package project

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/kernel"
	"neuralis/internal/vfs"
)

// workspacePackages returns the Neuralis packages among the members of a workspace at root, by path, and none for any other folder.
func workspacePackages(files *vfs.Files, root string) ([]string, error) {
	var packages []string
	seen := map[string]bool{vfs.RealPath(root): true}
	for roots := []string{root}; len(roots) > 0; roots = roots[1:] {
		members, err := members(files, roots[0])
		if err != nil {
			return nil, err
		}
		for _, dir := range members {
			resolved := vfs.RealPath(dir)
			switch {
			case seen[resolved]:
			case kernel.HasManifest(files, dir), filepath.Base(filepath.Dir(dir)) == kernel.DropFolder && kernel.IsPackage(files, dir):
				packages = append(packages, dir)
			case files.Exists(filepath.Join(dir, kernel.NPMManifest)):
				roots = append(roots, dir) // Yarn lets a member have workspaces of its own
				fallthrough
			default:
				// With **, a pattern also matches each skill of a package.
				if hasHostContent(files, dir) && !slices.ContainsFunc(packages, func(outer string) bool { return vfs.Within(outer, dir) }) {
					packages = append(packages, dir)
				}
			}
			seen[resolved] = true
		}
	}
	slices.Sort(packages)
	return packages, nil
}

// members returns the folders that root's patterns name, sorted.
func members(files *vfs.Files, root string) ([]string, error) {
	patterns, err := readPatterns(files, root)
	if err != nil {
		return nil, err
	}
	found := map[string]bool{}
	for _, p := range patterns {
		switch {
		case !p.excludes:
			for _, dir := range expand(files, root, p.text) {
				found[dir] = true
			}
		case vfs.IsPlainGlob(p.text):
			delete(found, filepath.Join(root, p.text))
		default:
			matches := p.matcher()
			maps.DeleteFunc(found, func(dir string, _ bool) bool {
				relative, _ := filepath.Rel(root, dir)
				return matches(relative)
			})
		}
	}
	return slices.Sorted(maps.Keys(found)), nil
}

// expand returns the folders that a pattern names. It lists a folder only where the pattern has a wildcard.
func expand(files *vfs.Files, root, text string) []string {
	dirs := []string{root}
	for segment := range strings.SplitSeq(text, "/") {
		next := map[string]bool{}
		name := vfs.NewGlob(segment)
		for _, dir := range dirs {
			switch {
			case segment == "**":
				addTree(files, dir, next)
			case vfs.IsPlainGlob(segment):
				if child := filepath.Join(dir, segment); files.IsFolder(child) {
					next[child] = true
				}
			default:
				eachFolder(files, dir, segment[0] == '.', func(child string, _ bool) {
					if name.Matches([]string{strings.ToLower(filepath.Base(child))}) {
						next[child] = true
					}
				})
			}
		}
		dirs = slices.Sorted(maps.Keys(next))
	}
	return dirs
}

// addTree adds dir and the folders below it. A link is added but not entered, since it could loop.
func addTree(files *vfs.Files, dir string, found map[string]bool) {
	if found[dir] {
		return
	}
	found[dir] = true
	eachFolder(files, dir, false, func(child string, isLink bool) {
		if isLink {
			found[child] = true
		} else {
			addTree(files, child, found)
		}
	})
}

// eachFolder visits the folders in dir that a wildcard may match.
func eachFolder(files *vfs.Files, dir string, withDotNames bool, visit func(child string, isLink bool)) {
	entries, _ := files.ReadDir(dir) // a folder that cannot be listed has no members
	for _, entry := range entries {
		child := filepath.Join(dir, entry.Name())
		if entry.Name() != "node_modules" && (withDotNames || entry.Name()[0] != '.') && (entry.IsDir() || files.IsFolder(child)) {
			visit(child, !entry.IsDir())
		}
	}
}
