package live

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"

	"neuralis/internal/jsast"
	"neuralis/internal/vfs"
)

// A role says which of a watched folder's entries count, beside the inputs. A higher role watches more files.
type role uint8

const (
	onTheWay    role = iota // none
	besideInput             // scripts and the resolver's configuration, which may change what an import finds
	packageRoot             // folders, and files of the kinds that a package is made of
	content                 // all but what editors and logs leave
)

// A scope is what was there to watch at one moment. It does not change.
type scope struct {
	folders  map[string]role
	inputs   map[string]bool // with each folder above them
	ignored  []string
	streams  []fs.FileInfo
	surveyed time.Time
}

func survey(options WatchOptions, inputs map[string]bool) *scope {
	root := options.Dir
	s := &scope{folders: map[string]role{}, inputs: map[string]bool{}, streams: options.Streams, surveyed: time.Now()}
	for _, path := range options.Ignored {
		// An ignored folder that holds the package would silence everything.
		if path = vfs.RealPath(path); !vfs.Within(path, root) {
			s.ignored = append(s.ignored, path)
		}
	}
	s.addPackage(root)
	for _, sibling := range options.Siblings {
		s.addPackage(vfs.RealPath(sibling))
	}
	for input := range inputs {
		// A configuration file may lie far above the package, among scripts that are nothing to do with it.
		if filepath.Ext(input) == ".json" {
			s.addInput(input, onTheWay)
		} else {
			s.addInput(input, besideInput)
		}
	}
	return s
}

func (s *scope) addPackage(root string) {
	s.ignored = append(s.ignored, filepath.Join(root, "dist"))
	s.addTree(root, packageRoot)
	s.addInput(filepath.Join(root, "package.json"), onTheWay)
	// A workspace's packages are installed at its root.
	for above := range vfs.Upwards(root) {
		if above != root && !vfs.Exists(filepath.Join(above, "package.json")) {
			continue
		}
		// What npm, pnpm and Yarn write when an install is complete.
		for _, marker := range []string{".package-lock.json", ".modules.yaml", ".yarn-integrity", ".yarn-state.yml"} {
			s.addInput(filepath.Join(above, "node_modules", marker), onTheWay)
		}
		for _, manifest := range vfs.YarnManifests {
			s.addInput(filepath.Join(above, manifest), onTheWay)
		}
	}
}

func (s *scope) addTree(dir string, as role) {
	entries, err := os.ReadDir(dir)
	if err != nil || s.folders[dir] >= packageRoot {
		return
	}
	s.folders[dir] = as
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if isScratch(entry.Name()) || s.isIgnored(path) {
			continue
		}
		if entry.IsDir() {
			s.addTree(path, content)
		} else if entry.Type() == fs.ModeSymlink {
			s.addLink(path)
		}
	}
}

func (s *scope) addLink(link string) {
	target := vfs.RealPath(link)
	switch {
	case s.isIgnored(target) || vfs.Within(target, link):
	case vfs.IsFolder(target):
		s.addTree(target, content)
	default:
		s.addInput(target, onTheWay)
	}
}

// addInput watches the input's folder, since a watch on the file itself ends when an editor renames another over it.
// While that folder is missing, the nearest one above stands in.
func (s *scope) addInput(path string, as role) {
	if s.isIgnored(path) {
		return
	}
	for above := path; !s.inputs[above]; above = filepath.Dir(above) {
		s.inputs[above] = true
	}
	dir := filepath.Dir(path)
	if s.folders[dir] > as {
		return
	}
	for !vfs.IsFolder(dir) && dir != filepath.Dir(dir) {
		dir, as = filepath.Dir(dir), onTheWay
	}
	s.folders[dir] = max(s.folders[dir], as)
}

func (s *scope) affectedBy(event fsnotify.Event) bool {
	if !s.counts(event.Name) {
		return false
	}
	info, err := os.Stat(event.Name)
	if err != nil {
		return true
	}
	if info.IsDir() {
		// Windows reports a write to a folder whenever anything in it is written.
		return event.Has(fsnotify.Create) || event.Has(fsnotify.Rename) || event.Has(fsnotify.Remove)
	}
	// Indexers and backups change attributes all the time. Only `touch` moves the file's time.
	if event.Op == fsnotify.Chmod && !info.ModTime().After(s.surveyed) {
		return false
	}
	return !slices.ContainsFunc(s.streams, func(stream fs.FileInfo) bool { return os.SameFile(stream, info) })
}

func (s *scope) counts(path string) bool {
	if _, watched := s.folders[path]; watched || s.inputs[path] {
		return true
	}
	if isScratch(filepath.Base(path)) || s.isIgnored(path) {
		return false
	}
	extension := strings.ToLower(filepath.Ext(path))
	isScript := jsast.IsScript(extension)
	switch s.folders[filepath.Dir(path)] {
	case content:
		return true
	case packageRoot:
		return isScript || slices.Contains([]string{".json", ".md", ".css"}, extension) || vfs.IsFolder(path)
	case besideInput:
		return isScript || slices.Contains([]string{"package.json", "tsconfig.json", "jsconfig.json"}, filepath.Base(path))
	default:
		return false
	}
}

func (s *scope) isIgnored(path string) bool {
	return slices.ContainsFunc(s.ignored, func(ignored string) bool { return vfs.Within(ignored, path) })
}

// isScratch reports whether a name is one that tools and editors write for themselves.
func isScratch(name string) bool {
	const vimProbe = "4913"
	return name == "node_modules" || name == vimProbe || strings.HasPrefix(name, ".") || strings.HasPrefix(name, "#") ||
		slices.ContainsFunc([]string{"~", ".log", ".tmp", ".swp", "___jb_tmp___", "___jb_old___"}, func(suffix string) bool {
			return strings.HasSuffix(name, suffix)
		})
}

// isInstalled reports whether path belongs to a dependency. There are too many to watch, and an install has its own marker.
func isInstalled(root, path string) bool {
	if relative, err := filepath.Rel(root, path); err == nil {
		path = relative
	}
	return slices.Contains(strings.Split(filepath.ToSlash(path), "/"), "node_modules")
}
