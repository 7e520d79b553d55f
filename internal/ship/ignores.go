package ship

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/build"
	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
	"neuralis/internal/project"
	"neuralis/internal/vfs"
)

const gitIgnoreName, npmIgnoreName = ".gitignore", ".npmignore"

// gitIgnores reads ignore files as git does. npm misses most of those above a package, and a .gitignore beside
// an .npmignore or "files".
type gitIgnores struct {
	root     string
	byFolder map[string][]scopedIgnores // those below the root are read on demand
	named    []string                   // the paths that the author asks to ship, in lower case
}

// A scopedIgnores is one ignore file.
type scopedIgnores struct {
	path string
	// The patterns start at a folder at or above the package, or at one below it.
	toRoot   string // the path from the former to the package
	below    string // the path from the package to the latter, with a last slash
	patterns patterns
}

// readGitIgnores reads the ignore files that hold for the package in root, which has its links resolved.
func readGitIgnores(root string, npm *document.Value) (*gitIgnores, error) {
	g := &gitIgnores{root: root, byFolder: map[string][]scopedIgnores{}}
	folders := slices.Collect(vfs.Upwards(root))
	repository := slices.IndexFunc(folders, func(dir string) bool { return kernel.IsRepository(vfs.Disk, dir) })
	workspace := slices.IndexFunc(folders, func(dir string) bool {
		return dir != root && (project.NPMLists(vfs.Disk, dir, root) || project.PNPMLists(vfs.Disk, dir, root))
	})
	for i, folder := range slices.Backward(folders[:max(repository, workspace, 0)+1]) {
		var paths []string
		if i == repository {
			paths = append(paths, excludeFile(folder))
		}
		paths = append(paths, filepath.Join(folder, gitIgnoreName))
		if 0 < i && i <= workspace && !npm.Get("files").Is(document.Array) {
			paths = append(paths, filepath.Join(folder, npmIgnoreName))
		}
		toRoot, _ := vfs.Relative(folder, root)
		for _, path := range paths {
			file, err := scopedIgnores{path: path, toRoot: filepath.ToSlash(toRoot)}.read()
			if err != nil {
				return nil, err
			}
			g.byFolder["."] = append(g.byFolder["."], file)
		}
	}
	var err error
	g.named, err = namedToShip(root, npm)
	return g, err
}

// GitIgnored returns a function that reports whether git's ignore files keep one of a package's files from shipping.
// A file counts as ignored if they cannot be read.
func GitIgnored(pkg *kernel.Package) func(name string) bool {
	g, unread := readGitIgnores(vfs.RealPath(pkg.Dir), pkg.NPM)
	return func(name string) bool {
		if unread != nil {
			return true
		}
		file, err := g.ignorer(name, false)
		return file != "" || err != nil
	}
}

// excludeFile returns the path of a repository's info/exclude. In a worktree or a submodule, .git is a file that leads there.
func excludeFile(repository string) string {
	follow := func(from, pointer, prefix string) string {
		text, _ := vfs.Disk.ReadFile(pointer, document.MaxFileSize) // a plain repository has neither pointer
		target := strings.TrimSpace(strings.TrimPrefix(text, prefix))
		if target == "" || filepath.IsAbs(target) {
			return target
		}
		return filepath.Join(from, target)
	}
	dir := filepath.Join(repository, ".git")
	dir = cmp.Or(follow(repository, dir, "gitdir:"), dir)
	return filepath.Join(cmp.Or(follow(dir, filepath.Join(dir, "commondir"), ""), dir), "info", "exclude")
}

// read returns the file with its patterns.
func (s scopedIgnores) read() (scopedIgnores, error) {
	lines, err := readLines(s.path)
	if err != nil {
		return scopedIgnores{}, err
	}
	for i, line := range lines {
		if line = strings.TrimSpace(line); strings.HasSuffix(line, "/**") {
			lines[i] = line + "/*" // to git, that is what lies in the folder, and not the folder
		}
	}
	s.patterns, err = parsePatterns(lines...)
	// A line that ignores the whole package says nothing of what should ship.
	if last := s.lastMatch(kernel.NPMManifest, false); s.below == "" && last != nil && !last.keeps {
		s.patterns = slices.DeleteFunc(s.patterns, func(p pattern) bool { return !p.keeps && s.only(p).lastMatch(kernel.NPMManifest, false) != nil })
	}
	return s, err
}

func (s scopedIgnores) only(p pattern) scopedIgnores {
	s.patterns = patterns{p}
	return s
}

// lastMatch returns the line that decides on a path from the package, or nil.
func (s scopedIgnores) lastMatch(name string, isFolder bool) *pattern {
	name, within := strings.CutPrefix(name, s.below)
	if !within || len(s.patterns) == 0 {
		return nil
	}
	whole, alone := newSubject(path.Join(s.toRoot, name), isFolder), newSubject(path.Base(name), isFolder)
	for _, p := range slices.Backward(s.patterns) {
		if p.names(whole) || p.loose && p.names(alone) {
			return &p
		}
	}
	return nil
}

// namedToShip returns the paths in "files", in the "!" lines of the package's .npmignore, and of its programs.
// A wildcard names only the folder before it, since it may match a private file by chance.
func namedToShip(root string, npm *document.Value) (named []string, err error) {
	entries := slices.Concat(npm.Get("files").Strings(), programs(npm))
	lines, err := readLines(filepath.Join(root, npmIgnoreName))
	for _, line := range lines {
		if entry, keeps := strings.CutPrefix(strings.TrimSpace(line), "!"); keeps {
			entries = append(entries, entry)
		}
	}
	for _, entry := range entries {
		choices, _ := vfs.ExpandBraces(entry) // rootFilter refuses too many
		for _, name := range choices {
			name = path.Join("/", name)
			for !vfs.IsPlainGlob(name) && !vfs.Exists(filepath.Join(root, name)) {
				name = path.Dir(name)
			}
			named = append(named, strings.ToLower(name[1:]))
		}
	}
	return named, err
}

func (g *gitIgnores) isNamed(name string) bool {
	return slices.Contains(g.named, strings.ToLower(name))
}

// holdsNamed reports whether the author asks for something within a folder.
func (g *gitIgnores) holdsNamed(folder string) bool {
	return slices.ContainsFunc(g.named, func(name string) bool { return strings.HasPrefix(name, strings.ToLower(folder)+"/") })
}

// ignorer returns the path of the ignore file that leaves out a path or a folder on the way to it, or else "".
func (g *gitIgnores) ignorer(name string, isFolder bool) (file string, err error) {
	// Every repository ignores what is built.
	if top, _, _ := strings.Cut(name, "/"); top == build.DistFolder {
		return "", nil
	}
	for ; name != "." && !g.isNamed(name) && file == "" && err == nil; name, isFolder = path.Dir(name), true {
		file, err = g.ignorerOfEntry(name, isFolder)
	}
	return file, err
}

// ignorerOfEntry is ignorer, whatever holds for the entry's folder. The nearest file that has a line for it decides.
func (g *gitIgnores) ignorerOfEntry(name string, isFolder bool) (string, error) {
	files, err := g.filesFor(path.Dir(name))
	for _, file := range slices.Backward(files) {
		if p := file.lastMatch(name, isFolder); p != nil && (p.keeps || g.namesFolderOf(file.only(*p), name)) {
			break
		} else if p != nil {
			return file.path, err
		}
	}
	return "", err
}

// namesFolderOf reports whether a line such as lib/* or lib/** empties a folder that the author has named.
func (g *gitIgnores) namesFolderOf(line scopedIgnores, name string) bool {
	for line.patterns[0].isWholeFolder && name != "." {
		if name = path.Dir(name); line.lastMatch(name, true) == nil {
			return g.isNamed(name)
		}
	}
	return false
}

// filesFor returns the ignore files that hold in a folder, the outermost first.
func (g *gitIgnores) filesFor(folder string) ([]scopedIgnores, error) {
	if files, known := g.byFolder[folder]; known {
		return files, nil
	}
	above, err := g.filesFor(path.Dir(folder))
	if err != nil {
		return nil, err
	}
	own, err := scopedIgnores{path: filepath.Join(g.root, folder, gitIgnoreName), below: folder + "/"}.read()
	g.byFolder[folder] = append(slices.Clip(above), own)
	return g.byFolder[folder], err
}

// shown returns an ignore file's path from the package, in quotes.
func (g *gitIgnores) shown(file string) string {
	return diag.QuotePath(diag.Printer{Dir: g.root}.Relative(file))
}

func (s *fileSelection) noteIgnored(pkg *kernel.Package) (findings diag.List) {
	for _, ignored := range s.Ignored {
		findings.Add(rulePackIgnoredAbove.At(diag.InFile(pkg.Abs(ignored.Path)), "left out of the archive: %s, though npm would pack it", ignored.Reason).
			WithHint(`to ship it, name it in "files"; to keep it from npm too, exclude it there or in the package's own ignore file`))
	}
	return findings
}

var rulePackIgnoredAbove = diag.Define(diag.Rule{
	ID: "pack/ignored-above", Basis: diag.Advice, Validate: diag.Note, Check: diag.Note, NeverFolded: true, Command: example.PackDryRun + " notes",
	Summary: "A file that the repository ignores stays out, though npm would pack it",
	Explanation: "npm misses most ignore files above a package, info/exclude, and a .gitignore beside an .npmignore or \"files\". " +
		"What those list stays out of git and out of our archive, but not out of `npm publish`.",
	Failing: exampleWorkspace.And(example.File(".gitignore", "notes/clients.json")),
	Passing: exampleWorkspace.And(example.File(".gitignore", "clients.json")),
})

var exampleWorkspace = example.File("package.json", `{"workspaces": ["notes"]}`).
	And(example.File("notes/package.json", `{"name": "notes", "neuralis": {}}`)).
	And(example.File("notes/clients.json", "{}"))
