package pack

import (
	"path"
	"path/filepath"
	"slices"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
	"neuralis/internal/files/fspath"
	"neuralis/internal/files/vfs"
	"neuralis/internal/kernel"
	"neuralis/internal/workspace"
)

// An outerIgnoreFile lies above a package, in its workspace.
type outerIgnoreFile struct {
	toMember string // the package's path from there
	lines    []string
}

// workspaceIgnores returns the ignore files from a workspace's root down to the folder above its member.
func workspaceIgnores(member string) ([]outerIgnoreFile, error) {
	folders := slices.Collect(fspath.Upwards(filepath.Dir(member)))
	root := slices.IndexFunc(folders, func(folder string) bool { return workspace.NPMLists(vfs.Disk, folder, member) })
	var files []outerIgnoreFile
	for _, folder := range slices.Backward(folders[:root+1]) {
		lines, err := readIgnoreFile(folder)
		if err != nil {
			return nil, err
		}
		relative, _ := fspath.Relative(folder, member)
		files = append(files, outerIgnoreFile{filepath.ToSlash(relative), lines})
	}
	return files, nil
}

// checkWorkspaceIgnores reports what the workspace ignores by a path from its own folder, which npm packs all the same.
// With "files", the author has chosen what ships.
func (s *Selection) checkWorkspaceIgnores(pkg *kernel.Package) diag.List {
	if pkg.NPM.Get("files").Is(document.Array) {
		return nil
	}
	// The selection has read both, and reported their errors.
	outer, _ := workspaceIgnores(fspath.Real(pkg.Dir))
	required, _ := requiredFiles(pkg)
	var findings diag.List
	for _, ignoreFile := range outer {
		list, _ := parsePatterns(ignoreFile.lines...)
		list = slices.DeleteFunc(list, func(p pattern) bool { return p.loose && !p.keeps })
		seen := map[string]bool{}
		for _, file := range s.Files {
			for name := file.Path; name != "." && !seen[name]; name = path.Dir(name) {
				seen[name] = true
				isFolder := name != file.Path
				if list.ignores(path.Join(ignoreFile.toMember, name), isFolder) && !required.match(name, isFolder) {
					findings.Add(rulePackIgnoredAbove.At(diag.InFile(pkg.Abs(name)), "the workspace ignores this, but npm's rules pack it").
						WithHint(`list it in the package's own ignore file, or say what ships in "files"`))
				}
			}
		}
	}
	return findings
}

var rulePackIgnoredAbove = diag.Define(diag.Rule{
	ID: "pack/ignored-above", Basis: diag.Advice, Validate: diag.Warning, Check: diag.Warning, Command: example.PackDryRun + " notes",
	Summary: "A file that the workspace ignores is packed",
	Explanation: "npm reads a workspace's ignore file as if it lay in the package, so a line such as notes/secrets.json " +
		"keeps the file out of git and not out of the archive.",
	Failing: exampleWorkspace.And(example.File(".gitignore", "notes/secrets.json")),
	Passing: exampleWorkspace.And(example.File(".gitignore", "secrets.json")),
})

var exampleWorkspace = example.File("package.json", `{"workspaces": ["notes"]}`).
	And(example.File("notes/package.json", `{"name": "notes", "neuralis": {}}`)).
	And(example.File("notes/secrets.json", "{}"))
