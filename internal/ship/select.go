package ship

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"neuralis/internal/archive"
	"neuralis/internal/build"
	"neuralis/internal/build/ui"
	"neuralis/internal/kernel"
	"neuralis/internal/openapi"
	"neuralis/internal/project"
	"neuralis/internal/secret"
	"neuralis/internal/vfs"
)

const routesFile = build.DistFolder + "/" + build.RoutesFile

// clutter is what no archive takes and nobody misses.
var clutter = sync.OnceValue(func() patterns {
	return builtIn("node_modules", ".git", ".neuralis", ".neuralis-*", ".svn", ".hg", "CVS", "/dist/.*", "/.vscode", ".idea", "*.cpuprofile", "/.authoring",
		"/package-lock.json", "/yarn.lock", "/pnpm-lock.yaml", "/bun.lockb", "/.yarn", "/.pnp.*")
})

func inClutter(name string) bool {
	for ; name != path.Dir(name); name = path.Dir(name) {
		if clutter().match(name, false) {
			return true
		}
	}
	return false
}

// A fileSelection is what goes into a package's archive.
type fileSelection struct {
	Files []archive.File
	// Withheld is what npm would have taken, but we do not.
	Withheld []withheldFile
	// Ignored is what npm would have taken, but git ignores.
	Ignored []withheldFile
	// Nested are the folders of other packages, which stay out.
	Nested []string

	notExcluded *filter
	git         *gitIgnores
}

// excludes reports whether the author has excluded a file, which is more than not listing it in "files".
func (s *fileSelection) excludes(name string) (bool, error) {
	admitted, npmErr := s.notExcluded.admitsFile(name)
	ignorer, gitErr := s.git.ignorer(name, false)
	return !admitted || ignorer != "", cmp.Or(npmErr, gitErr)
}

// withheldFile is a file or folder that stays out, and why.
type withheldFile struct {
	Path, Reason string
}

// covers reports whether a file stays out with it.
func (w withheldFile) covers(name string) bool {
	return name == w.Path || strings.HasPrefix(name, w.Path+"/")
}

// selectFiles reads the files of a package that npm would pack, and those that the host loads from dist/.
// It takes nothing private, nothing that git ignores, no other package, and none of the outputs.
// Too much for one archive gives an *archive.Refusal.
func selectFiles(pkg *kernel.Package, outputs ...string) (*fileSelection, error) {
	root, err := filepath.EvalSymlinks(pkg.Dir)
	if err != nil {
		return nil, err
	}
	s := &selector{source: pkg.Files, dir: pkg.Dir, root: root, packages: project.NestedPackages(pkg.Files, pkg.Dir)}
	for _, output := range outputs {
		if info, err := os.Stat(output); err == nil { // usually there is none yet
			s.outputs = append(s.outputs, info)
		}
	}
	if s.required, err = requiredFiles(pkg); err != nil {
		return nil, err
	}
	record, _, err := openapi.ReadRecord(pkg)
	if err != nil {
		return nil, err
	}
	s.apiSources = record.Sources()
	if s.notExcluded, err = rootFilter(root, pkg.NPM, false); err != nil {
		return nil, err
	}
	if s.git, err = readGitIgnores(root, pkg.NPM); err != nil {
		return nil, err
	}
	listed, err := rootFilter(root, pkg.NPM, true)
	if err != nil {
		return nil, err
	}
	if err := s.walk(".", listed, false); err != nil {
		return nil, err
	}
	return &s.fileSelection, nil
}

// requiredFiles are taken although "files" or an ignore file leaves them out: a .gitignore usually lists dist/.
func requiredFiles(pkg *kernel.Package) (patterns, error) {
	var lines []string
	named := append(programs(pkg.NPM), kernel.FlatManifest)
	switch pkg.Runtime.Type {
	case kernel.WASM:
		named = append(named, pkg.Runtime.Module, routesFile, build.DistFolder+"/"+build.SourceFile, build.DistFolder+"/"+build.InterfaceFile)
	case kernel.Node:
		lines = append(lines, "!/dist/src/**/*.js")
	}
	if pkg.AppModule != nil {
		lines = append(lines, "!/dist/app/**/*.{js,mjs,css}", "!/"+ui.RecordPath, "!/"+ui.LicencesPath)
	}
	for _, name := range named {
		lines = append(lines, "!"+vfs.LiteralGlob(path.Join("/", name)))
	}
	return parsePatterns(lines...)
}

type selector struct {
	source *vfs.Files
	dir    string // as the package was loaded
	fileSelection
	root       string // with its links resolved
	outputs    []fs.FileInfo
	required   patterns
	packages   []string // the folders of those within this one
	apiSources []string // what `add api` works from, which no host needs
	size       int64
}

func (s *selector) abs(name string) string {
	return filepath.Join(s.root, filepath.FromSlash(name))
}

// walk visits a folder's entries. linked says that it, or a folder above it, is a link.
func (s *selector) walk(folder string, in *filter, linked bool) error {
	entries, err := os.ReadDir(s.abs(folder))
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if err := s.visit(path.Join(folder, entry.Name()), entry, in, linked); err != nil {
			return err
		}
	}
	return nil
}

func (s *selector) visit(name string, entry fs.DirEntry, in *filter, linked bool) error {
	info, statErr := os.Stat(s.abs(name))
	isFolder := statErr == nil && info.IsDir()
	isRequired := s.required.match(name, isFolder)
	isOutput := slices.ContainsFunc(s.outputs, func(output fs.FileInfo) bool { return os.SameFile(info, output) })
	if !isRequired && !in.admits(entry.Name(), isFolder) || clutter().match(name, isFolder) || isOutput {
		return nil
	}
	if !isRequired {
		if ignorer, err := s.git.ignorer(name, isFolder); err != nil {
			return err
		} else if ignorer != "" && !s.git.holdsNamed(name) {
			s.Ignored = append(s.Ignored, withheldFile{name, s.git.shown(ignorer) + " lists it"})
			return nil
		}
		if slices.Contains(s.apiSources, name) && !s.git.holdsNamed(name) {
			return nil
		}
		if isFolder && s.isOtherPackage(name) {
			s.Nested = append(s.Nested, name)
			return nil
		}
	}

	isLink := entry.Type()&(fs.ModeSymlink|fs.ModeIrregular) != 0 // a Windows junction is irregular
	reason := secret.ByName(name)
	if reason == "" && isLink {
		reason = s.linkFault(name, isFolder && linked)
	}
	switch {
	case reason != "":
		s.withhold(name, reason)
	case statErr != nil:
		return statErr
	case strings.Contains(entry.Name(), "*"):
		s.withhold(name, "npm packs no name with a * in it")
	case isFolder:
		below, err := in.enter(entry.Name())
		if err != nil {
			return err
		}
		return s.walk(name, below, linked || isLink)
	case !info.Mode().IsRegular():
		s.withhold(name, "it is not an ordinary file")
	case (isLink || linked) && !isRequired:
		return s.takeThroughLink(name, info)
	default:
		return s.take(name, info)
	}
	return nil
}

// isOtherPackage reports whether a folder is a package of its own, or a deployed copy, that the author does not ask to ship.
func (s *selector) isOtherPackage(name string) bool {
	isPackage := slices.Contains(s.packages, filepath.Join(s.dir, name)) || project.IsDeployed(s.abs(name))
	return isPackage && name != build.DistFolder && !s.git.isNamed(name) && !s.git.holdsNamed(name)
}

// takeThroughLink takes a file unless the author has excluded it under its real name.
func (s *selector) takeThroughLink(name string, info fs.FileInfo) error {
	target, _ := vfs.RealRelative(s.root, s.abs(name))
	target = filepath.ToSlash(target)
	if excluded, err := s.excludes(target); err != nil {
		return err
	} else if reason := secret.ByName(target); reason != "" || excluded {
		s.withhold(name, cmp.Or(reason, "it is a link to "+target+", which is excluded"))
		return nil
	}
	return s.take(name, info)
}

// linkFault says why a link cannot be packed as a copy of its target, or gives "".
func (s *selector) linkFault(name string, nested bool) string {
	target, err := filepath.EvalSymlinks(s.abs(name))
	if err != nil {
		return "it is a link that leads to nothing"
	}
	inside, ok := vfs.Relative(s.root, target)
	if !ok {
		return "it is a link that leaves the package"
	}
	inside = filepath.ToSlash(inside)
	if nested || inside == "." || strings.HasPrefix(name, inside+"/") {
		return "it is a link to a folder that could lead in a circle"
	}
	for part := inside; part != "."; part = path.Dir(part) {
		if secret.ByName(part) != "" || clutter().match(part, true) {
			return "it is a link into " + part
		}
	}
	return ""
}

func (s *selector) take(name string, info fs.FileInfo) error {
	if err := archive.CheckLimits(len(s.Files)+1, s.size+info.Size()); err != nil {
		return errors.Join(err, fmt.Errorf("it was reached at %s; list what to pack in \"files\" of package.json", name))
	}
	text, err := s.source.ReadFile(filepath.Join(s.dir, name), archive.MaxSize)
	if withheld, ok := errors.AsType[*vfs.WithheldError](err); ok {
		s.withhold(name, withheld.Reason)
		return nil
	} else if err != nil {
		return err
	}
	data := []byte(text)
	reason := secret.ByContent(name, data)
	if archive.IsSigned(bytes.NewReader(data)) {
		reason = "it is a signed archive itself"
	}
	if reason != "" {
		s.withhold(name, reason)
		return nil
	}
	s.size += int64(len(data))
	s.Files = append(s.Files, archive.File{Path: name, Data: data, Executable: info.Mode()&0o100 != 0})
	return nil
}

func (s *selector) withhold(name, reason string) {
	s.Withheld = append(s.Withheld, withheldFile{name, reason})
}
