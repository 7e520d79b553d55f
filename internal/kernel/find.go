package kernel

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/vfs"
)

// The files that may hold a package's definition.
const (
	NPMManifest  = "package.json"
	FlatManifest = "neuralis.package.json"
)

// Any of these at a folder's top level makes the host take it for a package.
var packageMarkers = []string{
	NPMManifest, FlatManifest, "skills", "agents", "rules", "commands", "hooks", "guidances",
	".claude", ".gemini", ".cursor", "SKILL.md", "AGENTS.md", "CLAUDE.md",
}

// IsMarker reports whether a file or folder of this name makes the host take its parent for a package.
// Letter case does not count, since it does not on every file system.
func IsMarker(name string) bool {
	return slices.ContainsFunc(packageMarkers, func(marker string) bool { return strings.EqualFold(marker, name) })
}

// IsPackage reports whether the host would take the folder for a package.
func IsPackage(files *vfs.Files, dir string) bool {
	return slices.ContainsFunc(packageMarkers, func(marker string) bool { return files.Present(filepath.Join(dir, marker)) })
}

// HasManifest reports whether the folder has a manifest that is meant for the host, sound or not.
// An ordinary npm project has none.
func HasManifest(files *vfs.Files, dir string) bool {
	if files.Present(filepath.Join(dir, FlatManifest)) {
		return true
	}
	path := filepath.Join(dir, NPMManifest)
	if files.Expect(path); !files.Exists(path) { // as in most folders; wording why is slow
		return false
	}
	var ignored diag.List
	source := document.Read(files, path, &ignored)
	if source == nil || !strings.Contains(source.Text, `"neuralis"`) {
		return false
	}
	npm := document.ParseJSON(source, &ignored)
	return npm == nil || npm.Get("neuralis") != nil
}

// Find gives the nearest package at or above start, as an absolute path.
//
// A folder such as skills/x or src may hold a marker and yet be part of a package, so a folder
// without a manifest counts only if no manifest, and no package that holds it as content, lies above it.
func Find(files *vfs.Files, start string) (string, bool) {
	start, err := filepath.Abs(start)
	if err != nil {
		return "", false
	}
	home, _ := os.UserHomeDir()
	found, leftRepository := "", false
	for dir := range vfs.Upwards(start) {
		switch {
		case filepath.Base(dir) == DropFolder && found != "":
			return found, true // each child of that folder stands alone
		case HasManifest(files, dir):
			return dir, true
		case dir == home && dir != start:
			return found, found != "" // ~/.claude holds settings; it does not make the home folder a package
		case leftRepository: // beyond it, only a manifest counts
		case found == "" && IsPackage(files, dir), found != "" && IsPackage(files, dir) && holdsAsContent(files, dir, found):
			found = dir
		}
		if leftRepository = leftRepository || IsRepository(files, dir); leftRepository && found != "" {
			break
		}
	}
	return found, found != ""
}

// IsRepository reports whether the folder is the root of a git repository.
func IsRepository(files *vfs.Files, dir string) bool {
	return files.Present(filepath.Join(dir, ".git"))
}

// holdsAsContent reports whether inner is a skill or a marker folder of outer, as outer/skills/x and outer/.claude are.
func holdsAsContent(files *vfs.Files, outer, inner string) bool {
	relative, _ := filepath.Rel(outer, inner)
	first, _, _ := strings.Cut(filepath.ToSlash(relative), "/")
	return slices.Contains(packageMarkers, first) && !files.Present(filepath.Join(inner, NPMManifest))
}
