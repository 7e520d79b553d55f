package project

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
	"neuralis/internal/vfs"
)

// Find returns the packages that a command's DIR arguments stand for, each once. Every command finds its packages here.
// Without arguments it takes the nearest package or workspace, or else the packages below the working directory.
func Find(files *vfs.Files, workDir vfs.WorkDir, args []string) (*Selection, error) {
	s := &Selection{WorkDir: workDir, Several: len(args) > 1, unlisted: map[string]bool{}}
	if len(args) == 0 {
		root, found := nearestRoot(files, workDir.Abs("."))
		if !found {
			return nil, errors.New("no package is at or above this folder; name one, or start one with `neuralis init`")
		}
		args = []string{root}
	}
	seen, listed := map[string]bool{}, map[string]bool{}
	for _, arg := range args {
		root, err := Folder(workDir, arg)
		if err != nil {
			return nil, err
		}
		dirs, members, err := search(files, root)
		if err != nil {
			return nil, err
		}
		isWorkspace, isAlone := isWorkspaceRoot(files, root), slices.Equal(dirs, []string{root})
		if isWorkspace && isAlone && !hasOwnContent(files, root) {
			return nil, fmt.Errorf(`%s is the root of a workspace, and no member is a Neuralis package; check its patterns, or add "neuralis": {} to a member's %s`,
				diag.QuotePath(s.Shown(root)), kernel.NPMManifest)
		}
		s.Roots, s.Several = append(s.Roots, root), s.Several || !isAlone
		for _, dir := range members {
			listed[vfs.RealPath(dir)] = true
		}
		for _, dir := range dirs {
			resolved := vfs.RealPath(dir)
			if !seen[resolved] {
				s.Dirs = append(s.Dirs, dir)
			}
			seen[resolved], listed[resolved] = true, listed[resolved] || !isWorkspace || dir == root
		}
	}
	for _, dir := range s.Dirs {
		s.unlisted[dir] = !listed[vfs.RealPath(dir)]
	}
	return s, nil
}

// Hidden returns the packages that lie within one of Dirs, or are its workspace's members, and were not named.
func (s *Selection) Hidden(files *vfs.Files) (hidden []string) {
	named := map[string]bool{}
	for _, dir := range s.Dirs {
		named[vfs.RealPath(dir)] = true
	}
	for _, dir := range s.Dirs {
		hidden = append(hidden, slices.DeleteFunc(NestedPackages(files, dir), func(inner string) bool { return named[vfs.RealPath(inner)] })...)
	}
	return hidden
}

// NestedPackages returns the packages that a manifest in dir keeps a search from, other than deployed copies.
func NestedPackages(files *vfs.Files, dir string) []string {
	if !kernel.HasManifest(files, dir) {
		return nil
	}
	nested, _ := workspacePackages(files, dir) // npm reports a broken list
	// The folders of content may be large, and hold no package.
	nested = append(nested, packagesBelow(files, dir, false, SearchDepth, slices.Concat(contributions, otherContent)...)...)
	return slices.Compact(slices.Sorted(slices.Values(slices.DeleteFunc(nested, IsDeployed))))
}

// DeployMark is the file by which `deploy` knows a folder that it wrote.
const DeployMark = ".neuralis-deploy.json"

// IsDeployed reports whether `deploy` wrote a folder.
func IsDeployed(dir string) bool { return vfs.Exists(filepath.Join(dir, DeployMark)) }

// Folder returns the absolute path of a DIR argument, which must be a folder.
func Folder(workDir vfs.WorkDir, arg string) (string, error) {
	switch info, err := vfs.Disk.Stat(workDir.Path(arg)); {
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("the folder %s does not exist", diag.QuotePath(arg))
	case err != nil:
		return "", err
	case !info.IsDir():
		return "", fmt.Errorf("%s is a file; name the package's folder", diag.QuotePath(arg))
	}
	return workDir.Abs(arg), nil
}

func nearestRoot(files *vfs.Files, start string) (string, bool) {
	dir, _ := kernel.Find(files, start)
	holdsPackages := func(dir string) bool { return !slices.Equal(Search(files, dir), []string{dir}) }
	for above := range vfs.Upwards(start) { // pnpm's root needs no package.json, so kernel.Find may pass it by
		if isWorkspaceRoot(files, above) {
			return above, true
		}
		if above == dir {
			// A stray AGENTS.md or skills/ above does not make the projects beside this one part of it.
			if dir == start || kernel.IsRepository(files, dir) || !holdsPackages(dir) {
				return dir, true
			}
			break
		}
		if dir == "" && kernel.IsRepository(files, above) {
			break
		}
	}
	return start, holdsPackages(start) || HasContributions(files, start)
}

// hasOwnContent reports whether a host would load anything from a folder that has no manifest.
func hasOwnContent(files *vfs.Files, dir string) bool {
	return HasContributions(files, dir) || slices.ContainsFunc(otherContent, func(name string) bool {
		return files.IsFolder(filepath.Join(dir, name))
	})
}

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

// packagesBelow searches dir, except the folders named. With byMarker, a folder without a manifest may be a package too.
func packagesBelow(files *vfs.Files, dir string, byMarker bool, depth int, except ...string) []string {
	if depth == 0 {
		return nil
	}
	byMarker = byMarker || filepath.Base(dir) == kernel.DropFolder
	entries, _ := files.ReadDir(dir) // a folder that cannot be listed holds nothing to check
	var found []string
	for _, entry := range entries {
		name, child := entry.Name(), filepath.Join(dir, entry.Name())
		if name[0] == '.' || name == "node_modules" || slices.Contains(except, name) || entry.Type().IsRegular() || !files.IsFolder(child) {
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

var (
	contributions = []string{"SKILL.md", "skills", "agents", "rules", "commands"}
	otherContent  = []string{"tools", "workflows", "instructions"}
)

// HasContributions reports whether a folder holds skills, agents, rules or commands.
func HasContributions(files *vfs.Files, dir string) bool {
	return slices.ContainsFunc(contributions, func(name string) bool { return files.Exists(filepath.Join(dir, name)) })
}

// hasHostContent is hasOwnContent for a workspace's member, which may be a library with a commands/ or a tools/ of code.
func hasHostContent(files *vfs.Files, dir string) bool {
	for path := range files.Walk(filepath.Join(dir, "tools")) {
		if filepath.Ext(path) == ".json" && document.ReadJSON(files, path, new(diag.List)).Get("x-neuralis") != nil {
			return true
		}
	}
	for _, name := range contributions[1:] {
		for path := range files.Walk(filepath.Join(dir, name)) {
			if filepath.Ext(path) == ".md" && filepath.Base(path) != "README.md" {
				return true
			}
		}
	}
	return files.Exists(filepath.Join(dir, contributions[0]))
}
