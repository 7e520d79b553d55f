package ship

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"neuralis/internal/document"
	"neuralis/internal/project"
	"neuralis/internal/vfs"
)

// npm's rules are not git's: a later pattern can take a file back from an ignored folder, and "files" is read as an
// ignore file that starts with "*". TestSlowSelectionAgreesWithNpm holds this file to npm.

// npmDefaults come before each folder's own patterns. npm's .npmrc is missing so that it gets its note.
var npmDefaults = sync.OnceValue(func() patterns {
	return builtIn(".npmignore", ".gitignore", ".DS_Store", "**/.DS_Store/**", "._*", "**/._*/**", ".*.swp", "*.orig", "npm-debug.log",
		"/.lock-wscript", "/.wafpickle-*", "/build/config.gypi", "/archived-packages/**")
})

// A filter decides which entries of one folder npm packs. The nil filter admits none.
type filter struct {
	parent   *filter
	dir      string
	patterns patterns // the last that matches decides
	// admitted says that the folder was taken for itself, and not only on the way to something in it.
	// Only then can its own patterns take back what those above leave out.
	admitted bool
	named    []string // the files that "files" names outright; only at the root
}

// rootFilter returns the filter of a package's folder. Without onlyListed, what "files" does not mention is admitted,
// so that it refuses only what the author has excluded.
func rootFilter(root string, npm *document.Value, onlyListed bool) (*filter, error) {
	f := &filter{dir: root}
	lines, err := workspaceLines(root)
	if err != nil {
		return nil, err
	}
	var own, last []string
	if files := npm.Get("files"); !files.Is(document.Array) || !onlyListed {
		if own, err = readIgnoreFile(root); err != nil {
			return nil, err
		}
	} else {
		own = []string{"*"}
	}
	for _, entry := range npm.Get("files").Strings() {
		if strings.HasPrefix(entry, "./") {
			entry = entry[1:]
		}
		if strings.HasSuffix(entry, "/*") {
			entry += "*"
		}
		switch info, err := os.Stat(root + "/" + strings.TrimLeft(entry, "!")); {
		case err != nil:
			own = append(own, "!"+entry)
		case info.IsDir():
			own = append(own, "!"+entry, "!"+entry+"/**")
		default:
			last, f.named = append(last, "!"+entry), append(f.named, strings.TrimPrefix(entry, "/"))
		}
	}
	slices.Reverse(last) // of two entries for one file, the first decides
	last = append(last, "!/package.json", "!/{readme,copying,license,licence}{,.*[^~$]}")
	for _, program := range programs(npm) {
		last = append(last, "!/"+program)
	}
	parsed, err := parsePatterns(slices.Concat(lines, own, last)...)
	f.patterns = slices.Concat(npmDefaults(), parsed)
	return f, err
}

// workspaceLines returns the lines of the ignore files above a member of an npm workspace. npm reads them as if they lay in the member.
func workspaceLines(member string) (lines []string, err error) {
	folders := slices.Collect(vfs.Upwards(filepath.Dir(member)))
	root := slices.IndexFunc(folders, func(folder string) bool { return project.NPMLists(vfs.Disk, folder, member) })
	for _, folder := range slices.Backward(folders[:root+1]) {
		more, err := readIgnoreFile(folder)
		if err != nil {
			return nil, err
		}
		lines = append(lines, more...)
	}
	return lines, nil
}

// programs returns the files that "main", "browser" and "bin" name.
func programs(npm *document.Value) []string {
	names := []string{npm.Get("main").Str(), npm.Get("browser").Str(), npm.Get("bin").Str()}
	for _, program := range npm.Get("bin").Members() {
		names = append(names, program.Str())
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// enter returns the filter of a folder within this one: nil if npm does not look there.
func (f *filter) enter(name string) (*filter, error) {
	if !f.admits(name, true) {
		return nil, nil
	}
	child := &filter{parent: f, dir: filepath.Join(f.dir, name), admitted: f.admits(name, false) || f.admits(name+"/", false)}
	lines, err := readIgnoreFile(child.dir)
	if err != nil {
		return nil, err
	}
	for _, file := range f.named {
		if path.Dir(file) == name {
			lines = append(lines, "!"+path.Base(file))
		}
	}
	parsed, err := parsePatterns(lines...)
	child.patterns = slices.Concat(npmDefaults(), parsed)
	return child, err
}

func (f *filter) admits(name string, isFolder bool) bool {
	return f != nil && f.admitsPath(name, newSubject(name, isFolder), isFolder)
}

// admitsPath judges an entry, alone, by its path from this folder.
func (f *filter) admitsPath(path string, alone subject, isFolder bool) bool {
	inherited := f.parent == nil || f.parent.admitsPath(filepath.Base(f.dir)+"/"+path, alone, isFolder)
	if !inherited && !f.admitted {
		return false
	}
	whole := newSubject(path, isFolder)
	for _, p := range slices.Backward(f.patterns) {
		if p.matches(whole) || isFolder && p.loose && p.matches(alone) {
			return p.keeps
		}
	}
	return inherited
}

// admitsFile follows a file's path down from this folder.
func (f *filter) admitsFile(path string) (bool, error) {
	folder, rest, deeper := strings.Cut(path, "/")
	if !deeper {
		return f.admits(path, false), nil
	}
	child, err := f.enter(folder)
	if err != nil {
		return false, err
	}
	return child.admitsFile(rest)
}

// readIgnoreFile returns the lines of a folder's .npmignore, or else of its .gitignore.
func readIgnoreFile(dir string) ([]string, error) {
	if lines, err := readLines(filepath.Join(dir, npmIgnoreName)); lines != nil || err != nil {
		return lines, err
	}
	return readLines(filepath.Join(dir, gitIgnoreName))
}

// readLines returns nil if there is no such file.
func readLines(path string) ([]string, error) {
	text, err := vfs.Disk.ReadFile(path, document.MaxFileSize)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, vfs.ErrFolder) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	}
	return strings.Split(decodeText(text), "\n"), err
}

// decodeText drops a BOM, and decodes UTF-16 that has one.
func decodeText(text string) string {
	decoded, _, _ := transform.String(unicode.BOMOverride(transform.Nop), text) // bad bytes are replaced
	return decoded
}
