package ship

import (
	"path"
	"path/filepath"
	"slices"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
	"neuralis/internal/project"
	"neuralis/internal/vfs"
)

// An outerIgnoreFile lies above a package, in its workspace.
type outerIgnoreFile struct {
	toMember string // the package's path from there
	lines    []string
}

// workspaceIgnores returns the ignore files from a workspace's root down to the folder above its member.
func workspaceIgnores(member string, lists func(files *vfs.Files, root, member string) bool) ([]outerIgnoreFile, error) {
	folders := slices.Collect(vfs.Upwards(filepath.Dir(member)))
	root := slices.IndexFunc(folders, func(folder string) bool { return lists(vfs.Disk, folder, member) })
	var files []outerIgnoreFile
	for _, folder := range slices.Backward(folders[:root+1]) {
		lines, err := readIgnoreFile(folder)
		if err != nil {
			return nil, err
		}
		relative, _ := vfs.Relative(folder, member)
		files = append(files, outerIgnoreFile{filepath.ToSlash(relative), lines})
	}
	return files, nil
}

// A scopedIgnores is an ignore file as git reads it: its paths start at its own folder.
type scopedIgnores struct {
	toMember string
	patterns patterns
}

// workspacePaths are the lines of a workspace's ignore files that npm misses, and then the package's own "!" lines.
// It misses those with a path, and all of a pnpm workspace's.
type workspacePaths []scopedIgnores

// readWorkspacePaths gives none for a package with "files", whose author has chosen what ships.
func readWorkspacePaths(member string, npm *document.Value) (workspacePaths, error) {
	outer, err := workspaceIgnores(member, project.NPMLists)
	npmReads := outer != nil
	if err == nil && !npmReads {
		outer, err = workspaceIgnores(member, project.PNPMLists)
	}
	if err != nil || outer == nil || npm.Get("files").Is(document.Array) {
		return nil, err
	}
	var all workspacePaths
	for _, file := range outer {
		list, err := parsePatterns(file.lines...)
		if err != nil {
			return nil, err
		}
		scoped := scopedIgnores{file.toMember, slices.DeleteFunc(list, func(p pattern) bool { return npmReads && p.loose && !p.keeps })}
		// A file that ignores the whole package says nothing of what should ship.
		if !(workspacePaths{scoped}).ignores(kernel.NPMManifest, false) {
			all = append(all, scoped)
		}
	}
	lines, err := readIgnoreFile(member)
	if err != nil {
		return nil, err
	}
	own, err := parsePatterns(lines...)
	return append(all, scopedIgnores{".", slices.DeleteFunc(own, func(p pattern) bool { return !p.keeps })}), err
}

// ignores reports whether the last line that names a path, or a folder on the way to it, leaves it out.
func (w workspacePaths) ignores(name string, isFolder bool) bool {
	for ; name != "."; name, isFolder = path.Dir(name), true {
		ignored, alone := false, newSubject(path.Base(name), isFolder)
		for _, file := range w {
			subject := newSubject(path.Join(file.toMember, name), isFolder)
			for _, p := range file.patterns {
				if p.names(subject) || p.loose && p.names(alone) {
					ignored = !p.keeps
				}
			}
		}
		if ignored {
			return true
		}
	}
	return false
}

func (s *fileSelection) noteIgnoredAbove(pkg *kernel.Package) (findings diag.List) {
	for _, name := range s.IgnoredAbove {
		findings.Add(rulePackIgnoredAbove.At(diag.InFile(pkg.Abs(name)), "left out of the archive: the workspace ignores it, though npm would pack it").
			WithHint(`to ship it, list it in "files"; to keep it from npm too, list it in the package's own ignore file`))
	}
	return findings
}

var rulePackIgnoredAbove = diag.Define(diag.Rule{
	ID: "pack/ignored-above", Basis: diag.Advice, Validate: diag.Note, Check: diag.Note, Command: example.PackDryRun + " notes",
	Summary: "A file that the workspace ignores stays out, though npm would pack it",
	Explanation: "npm reads a workspace's ignore file as if it lay in the package, so a line such as notes/secrets.json " +
		"keeps the file out of git and out of our archive, but not out of `npm publish`.",
	Failing: exampleWorkspace.And(example.File(".gitignore", "notes/secrets.json")),
	Passing: exampleWorkspace.And(example.File(".gitignore", "secrets.json")),
})

var exampleWorkspace = example.File("package.json", `{"workspaces": ["notes"]}`).
	And(example.File("notes/package.json", `{"name": "notes", "neuralis": {}}`)).
	And(example.File("notes/secrets.json", "{}"))
