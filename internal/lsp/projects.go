package lsp

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/capability"
	"neuralis/internal/kernel"
	"neuralis/internal/project"
	"neuralis/internal/vfs"
)

// A subject is what one check covers: a package or a capability workspace.
type subject struct {
	dir  string
	kind projectKind
}

type projectKind uint8

const (
	withManifest projectKind = iota
	withoutManifest
	capabilityWorkspace
)

// findProjects gives a run for each of the editor's folders, as `neuralis check FOLDER` would make,
// and one for each further project that holds an open file.
func findProjects(files *vfs.Files, editor editorState) (runs [][]subject) {
	seen := map[subject]bool{}
	addRun := func(found []subject) {
		var run []subject
		for _, member := range found {
			if resolved := (subject{vfs.RealPath(member.dir), member.kind}); !seen[resolved] {
				seen[resolved] = true
				run = append(run, member)
			}
		}
		if run != nil {
			runs = append(runs, run)
		}
	}
	// In this order a folder comes before those inside it.
	for _, folder := range slices.Sorted(slices.Values(editor.folders)) {
		addRun(slices.Concat(projectsAround(files, folder), packagesUnder(files, folder), workspacesUnder(files, folder, project.SearchDepth)))
	}
	for _, key := range slices.Sorted(maps.Keys(editor.buffers)) {
		if path := editor.buffers[key].path; !liesIn(path, "node_modules") {
			addRun(projectsAround(files, filepath.Dir(path)))
		}
	}
	return runs
}

func projectsAround(files *vfs.Files, start string) (found []subject) {
	if dir, ok := kernel.Find(files, start); ok && kernel.HasManifest(files, dir) {
		found = append(found, subject{dir, withManifest})
	}
	if dir, ok := capability.Find(files, start); ok {
		found = append(found, subject{dir, capabilityWorkspace})
	}
	return found
}

// packagesUnder leaves out what `check` takes for a package only because it was asked to, such as a plain npm project.
func packagesUnder(files *vfs.Files, folder string) (found []subject) {
	around := projectsAround(files, folder)
	for _, dir := range project.Search(files, folder) {
		switch {
		case kernel.HasManifest(files, dir):
			found = append(found, subject{dir, withManifest})
		case len(around) > 0: // a part of that project, such as one of its skills
		case project.HasContributions(files, dir) || filepath.Base(filepath.Dir(dir)) == kernel.DropFolder:
			found = append(found, subject{dir, withoutManifest})
		}
	}
	return found
}

func workspacesUnder(files *vfs.Files, dir string, depth int) (found []subject) {
	entries, _ := files.ReadDir(dir) // a folder that cannot be listed holds nothing to check
	for _, entry := range entries {
		switch name := entry.Name(); {
		case name == capability.ManifestFile:
			return []subject{{dir, capabilityWorkspace}}
		case entry.IsDir() && depth > 0 && !strings.HasPrefix(name, ".") && name != "node_modules":
			found = append(found, workspacesUnder(files, filepath.Join(dir, name), depth-1)...)
		}
	}
	return found
}
