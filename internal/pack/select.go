package pack

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/archive"
	"neuralis/internal/build/dist"
	"neuralis/internal/document"
	"neuralis/internal/files/fspath"
	"neuralis/internal/files/vfs"
	"neuralis/internal/kernel"
)

const routesFile = dist.Folder + "/" + dist.RoutesFile

// A Selection is what goes into a package's archive.
type Selection struct {
	Files []archive.File
	// Withheld is what npm would have taken, but we do not.
	Withheld []Withheld
}

// Withheld is a file or folder that stays out, and why.
type Withheld struct {
	Path, Reason string
}

// selectFiles reads the files of a package that npm would pack, and those that the host loads from dist/.
// It takes nothing private, and not the file at output. Too much for one archive gives an *archive.Refusal.
func selectFiles(pkg *kernel.Package, output string) (*Selection, error) {
	root, err := filepath.EvalSymlinks(pkg.Dir)
	if err != nil {
		return nil, err
	}
	s := &selector{source: pkg.Files, dir: pkg.Dir, root: root, required: requiredFiles(pkg)}
	s.output, _ = os.Stat(output) // usually there is none yet
	if files := pkg.NPM.Get("files"); files.Is(document.Array) {
		s.hasFiles, s.files = true, parseFiles(files.Strings())
	}
	if err := s.walk(".", scope{listed: !s.hasFiles}); err != nil {
		return nil, err
	}
	return &s.Selection, nil
}

// requiredFiles are taken although "files" or an ignore file leaves them out: a .gitignore usually lists dist/.
func requiredFiles(pkg *kernel.Package) patterns {
	globs := []string{kernel.NPMManifest, kernel.FlatManifest, "{readme,license,licence,copying}{,.*[!~$]}"}
	named := []string{pkg.NPM.Get("main").Str(), pkg.NPM.Get("browser").Str(), pkg.NPM.Get("bin").Str()}
	for _, program := range pkg.NPM.Get("bin").Members() {
		named = append(named, program.Str())
	}
	for _, entry := range pkg.NPM.Get("files").Strings() {
		if !strings.HasPrefix(entry, "!") {
			named = append(named, entry) // a file that is named outright
		}
	}
	switch pkg.Runtime.Type {
	case kernel.WASM:
		named = append(named, pkg.Runtime.Module, routesFile, dist.Folder+"/"+dist.SourceFile, dist.Folder+"/"+dist.InterfaceFile)
	case kernel.Node:
		globs = append(globs, "dist/src/**/*.js")
	}
	if pkg.AppModule != nil {
		globs = append(globs, "dist/app/**/*.{js,mjs,css}", "dist/app/shared-imports.json")
	}
	for _, name := range named {
		if name != "" {
			globs = append(globs, literal(name))
		}
	}
	return parseFiles(globs)
}

type selector struct {
	source *vfs.Files
	dir    string // as the package was loaded
	Selection
	root            string // with its links resolved
	output          fs.FileInfo
	hasFiles        bool
	files, required patterns
	size            int64
}

// A scope is what an entry inherits from the folders above it.
type scope struct {
	listed, ignored bool
	ignores         patterns
	linked          bool // one of them is a link
}

func (s *selector) abs(name string) string {
	return filepath.Join(s.root, filepath.FromSlash(name))
}

func (s *selector) walk(folder string, in scope) error {
	entries, err := os.ReadDir(s.abs(folder))
	if err != nil {
		return err
	}
	if folder != "." || !s.hasFiles {
		ignores, err := s.readIgnoreFile(folder)
		if err != nil {
			return err
		}
		in.ignores = slices.Concat(in.ignores, ignores)
	}
	for _, entry := range entries {
		if err := s.visit(path.Join(folder, entry.Name()), entry, in); err != nil {
			return err
		}
	}
	return nil
}

func (s *selector) readIgnoreFile(folder string) (patterns, error) {
	for _, name := range []string{".npmignore", ".gitignore"} {
		file := s.abs(path.Join(folder, name))
		if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() {
			text, err := os.ReadFile(file)
			return parseIgnoreFile(folder, string(text)), err
		}
	}
	return nil, nil
}

func (s *selector) visit(name string, entry fs.DirEntry, in scope) error {
	info, statErr := os.Stat(s.abs(name))
	isFolder := statErr == nil && info.IsDir()
	in.listed = s.files.match(name, isFolder, in.listed)
	in.ignored = in.ignored || in.ignores.match(name, isFolder, false)
	if !s.wants(name, isFolder, in) || os.SameFile(info, s.output) {
		return nil
	}

	isLink := entry.Type()&(fs.ModeSymlink|fs.ModeIrregular) != 0 // a Windows junction is irregular
	reason := privateByName(name)
	if reason == "" && isLink {
		reason = s.linkFault(name, isFolder && in.linked)
	}
	switch {
	case reason != "":
		s.withhold(name, reason)
	case statErr != nil:
		return statErr
	case isFolder:
		in.linked = in.linked || isLink
		return s.walk(name, in)
	case !info.Mode().IsRegular():
		s.withhold(name, "it is not an ordinary file")
	default:
		return s.take(name, info)
	}
	return nil
}

func (s *selector) wants(name string, isFolder bool, in scope) bool {
	switch {
	case clutter().match(name, isFolder, false):
		return false
	case isFolder:
		return !in.ignored && (in.listed || s.files.mayMatchBelow(name)) || s.required.mayMatchBelow(name)
	default:
		return !in.ignored && in.listed || s.required.match(name, false, false)
	}
}

// linkFault says why a link cannot be packed as a copy of its target, or gives "".
func (s *selector) linkFault(name string, nested bool) string {
	target, err := filepath.EvalSymlinks(s.abs(name))
	if err != nil {
		return "it is a link that leads to nothing"
	}
	inside, ok := fspath.Relative(s.root, target)
	if !ok {
		return "it is a link that leaves the package"
	}
	inside = filepath.ToSlash(inside)
	if nested || inside == "." || strings.HasPrefix(name, inside+"/") {
		return "it is a link to a folder that could lead in a circle"
	}
	for part := inside; part != "."; part = path.Dir(part) {
		if privateByName(part) != "" || clutter().match(part, true, false) {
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
	if err != nil {
		return err
	}
	data := []byte(text)
	if reason := privateByContent(data); reason != "" {
		s.withhold(name, reason)
		return nil
	}
	s.size += int64(len(data))
	s.Files = append(s.Files, archive.File{Path: name, Data: data, Executable: info.Mode()&0o100 != 0})
	return nil
}

func (s *selector) withhold(name, reason string) {
	s.Withheld = append(s.Withheld, Withheld{name, reason})
}
