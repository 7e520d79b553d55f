package vfs

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"neuralis/internal/secret"
)

// A WithheldError is the refusal of a file that a package refers to and may not read.
type WithheldError struct{ Reason, Hint string }

func (e *WithheldError) Error() string { return e.Reason }

// A Use is what becomes of a file that a package refers to.
type Use bool

const (
	// AsCode parses the file as what its name says. Code and its settings may lie outside the boundary.
	AsCode Use = false
	// AsData hands the content to the package as it is.
	AsData Use = true
)

// maxJudgedSize is the most, in bytes, of a file that is searched for keys and logins. It is the limit on an import.
const maxJudgedSize = 256 << 20

// A boundary holds the folders from which a package may take data.
type boundary struct {
	dir, root string // root has its links resolved
	// Most packages read nothing outside their own folder, so these are found on demand.
	projects, dependencies func() []string
	linked                 sync.Map // by folder: whether the way to it has a link
}

// Confined returns a source that shares this one's cache, and judges links and references for the package in dir.
// A source that is not confined refuses only a link to a private file.
func (f *Files) Confined(dir string) *Files {
	var confined Files
	if f != nil {
		confined = *f
	}
	if confined.boundary == nil || confined.boundary.dir != dir {
		root := RealPath(dir)
		confined.boundary = &boundary{
			dir: dir, root: root,
			projects:     sync.OnceValue(func() []string { return projectsAround(root) }),
			dependencies: sync.OnceValue(func() []string { return linkedDependencies(root, nil) }),
		}
	}
	return &confined
}

// ReadReferenced is ReadFile for a path that comes from a package's text, such as an import or a source map.
func (f *Files) ReadReferenced(path string, limit int64) (string, error) {
	if withheld := f.CheckReference(path, AsCode); withheld != nil {
		f.Expect(path)
		return "", refusal(path, withheld)
	}
	return f.read(path, limit)
}

// CheckReference is the rule for what an import or a link may read. It returns nil for a path that leads to no file.
func (f *Files) CheckReference(file string, use Use) *WithheldError {
	const privateHint = secret.Advice + "; move anything else to a file of another name"
	// esbuild opens any zip archive as a folder.
	if _, name, isZipped := splitZip(WithoutVirtual(file)); isZipped && !strings.HasPrefix(name, "node_modules/") {
		return &WithheldError{"it lies in a zip archive that is not one of Yarn's", "unpack it into the package"}
	}
	if info, err := stat(file); err != nil || info.IsDir() {
		return nil
	}
	target, root := RealPath(file), RealPath(filepath.Dir(file))
	if f.isConfined() {
		root = f.boundary.root
	}
	name := nameFrom(root, target)
	isCode := use == AsCode && codeName().MatchString(path.Base(name))
	// A dependency's files are published already, and its folder may have any name.
	if strings.Contains("/"+name, "/node_modules/") {
		if reason := WhyPrivate(path.Base(name)); reason != "" && !isCode {
			return &WithheldError{reason, privateHint}
		}
		return nil
	}
	if reason := WhyPrivate(name); reason != "" {
		return &WithheldError{reason, privateHint}
	}
	// Programs keep their settings under dot-names, some of them as code.
	isHidden := strings.Contains("/"+strings.ReplaceAll(name, "../", ""), "/.")
	if f.isConfined() && (!isCode || isHidden) && !f.boundary.holds(target) {
		return &WithheldError{"it lies outside the package, its workspace or repository, and its dependencies",
			"copy it into the package, or install its folder as a dependency"}
	}
	// A key in the author's own code is an error only if that code ships, which a test does not.
	if !isCode {
		text, _ := f.read(file, maxJudgedSize) // the caller's read reports a failure
		if reason := secret.ByContent(name, []byte(text)); reason != "" {
			return &WithheldError{reason, secret.Advice + "; write a made-up one for a test in the test's code"}
		}
	}
	return nil
}

var codeName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\.(?:[cm]?[jt]s|[jt]sx|css)(?:\.map)?$|^(?:package|[jt]sconfig.*)\.json$`)
})

// WhyPrivate says why no import or link may name a path from the package's folder, or returns "".
func WhyPrivate(name string) string {
	switch folders := "/" + strings.ToLower(name); {
	case path.Ext(name) == ".pub": // no archive takes one, but it is there to be handed out
		return secret.ByPath(path.Dir(name))
	case strings.Contains(folders, "/.git/") || strings.Contains(folders, "/.hg/") || strings.Contains(folders, "/.svn/"):
		return "it is one of the repository's own files"
	case strings.Contains(folders, "/.neuralis/") && !strings.Contains(folders, "/.neuralis/types/"):
		return "it belongs to local runs, whose data may hold keys"
	default:
		return secret.ByPath(name)
	}
}

func nameFrom(root, file string) string {
	relative, _ := filepath.Rel(root, file) // there is none to another drive
	return filepath.ToSlash(cmp.Or(relative, file))
}

func (f *Files) isConfined() bool {
	return f != nil && f.boundary != nil
}

// isLinked reports whether a file is a link, or the way to it from the package's folder has one.
func (f *Files) isLinked(file string) bool {
	return isLink(file) || f.isConfined() && f.boundary.isLinked(filepath.Dir(file))
}

func (b *boundary) isLinked(folder string) bool {
	linked, known := b.linked.Load(folder)
	if !known {
		linked = !Within(folder, b.dir) && folder != filepath.Dir(folder) && (isLink(folder) || b.isLinked(filepath.Dir(folder)))
		b.linked.Store(folder, linked)
	}
	return linked.(bool)
}

// holds reports whether a real path is within the boundary.
func (b *boundary) holds(file string) bool {
	if Within(b.root, file) {
		return true
	}
	home, _ := os.UserHomeDir() // without one, there is none to protect
	home = RealPath(cmp.Or(home, string(filepath.Separator)))
	grants := func(folder string) bool {
		if !Within(folder, file) || !Within(folder, home) || !Within(home, file) {
			return Within(folder, file)
		}
		// A home folder that is a repository, as for dotfiles, is no project. One that is a workspace is, but for its dot-names.
		return isWorkspace(folder) && !strings.HasPrefix(nameFrom(home, file), ".")
	}
	return slices.ContainsFunc(b.projects(), grants) || slices.ContainsFunc(b.dependencies(), grants)
}

// projectsAround returns the nearest repository and the nearest workspace at or above a folder.
func projectsAround(dir string) (roots []string) {
	folders := slices.Collect(Upwards(dir))
	for _, isRoot := range []func(string) bool{isRepository, isWorkspace} {
		if i := slices.IndexFunc(folders[:len(folders)-1], isRoot); i >= 0 {
			roots = append(roots, folders[i])
		}
	}
	return roots
}

func isRepository(dir string) bool {
	return holdsAny(dir, ".git", ".hg", ".jj", ".svn")
}

func isWorkspace(dir string) bool {
	var manifest struct{ Workspaces any }
	text, _ := Disk.read(filepath.Join(dir, "package.json"), maxJudgedSize)
	_ = json.Unmarshal([]byte(strings.TrimPrefix(text, "\uFEFF")), &manifest) // a missing or broken file lists none
	return manifest.Workspaces != nil || holdsAny(dir, "pnpm-workspace.yaml", "lerna.json", "nx.json", "rush.json")
}

func holdsAny(dir string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return Exists(filepath.Join(dir, name)) })
}

// linkedDependencies adds to found the npm packages that dir can import and that lie in no node_modules,
// as `npm link`, "file:" and Yarn's "portal:" leave them, and then theirs.
func linkedDependencies(dir string, found []string) []string {
	folders := slices.Collect(maps.Values(YarnDependencies(dir)))
	for above := range Upwards(dir) {
		folders = append(folders, installedIn(filepath.Join(above, "node_modules"))...)
	}
	for _, folder := range folders {
		folder = RealPath(folder)
		if !strings.Contains(filepath.ToSlash(folder), "/node_modules/") && !slices.Contains(found, folder) && holdsAny(folder, "package.json") {
			found = linkedDependencies(folder, append(found, folder))
		}
	}
	return found
}

func installedIn(modules string) (folders []string) {
	entries, _ := Disk.ReadDir(modules) // most folders have none
	for _, entry := range entries {
		if folder := filepath.Join(modules, entry.Name()); entry.Name()[0] == '@' && filepath.Base(modules) == "node_modules" {
			folders = append(folders, installedIn(folder)...)
		} else {
			folders = append(folders, folder)
		}
	}
	return folders
}
