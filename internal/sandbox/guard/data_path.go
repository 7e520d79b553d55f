package guard

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/build/abi"
	"neuralis/internal/vfs"
)

const (
	maxPath  = 4096 // bytes; Linux's limit
	maxLinks = 40   // followed in one path, as in Linux
)

// CheckDataPath refuses what can never name something in a data directory. A backslash
// counts as a separator here, so that a path is refused on every system or on none.
func CheckDataPath(name string) error {
	slashed := strings.ReplaceAll(name, `\`, "/")
	hasDrive := len(name) > 2 && slashed[1:3] == ":/"
	if name == "" || len(name) > maxPath || strings.ContainsRune(name, 0) ||
		path.IsAbs(slashed) || hasDrive || slices.Contains(strings.Split(slashed, "/"), "..") {
		return abi.InvalidPath
	}
	return nil
}

// leadsElsewhere reports whether a link, such as a checkout may hold, puts the folder outside its package,
// or makes it the package itself or its .git.
func (d DataDir) leadsElsewhere() bool {
	if d.Package == "" {
		return false
	}
	inside, _ := vfs.RealRelative(d.Package, d.Path)
	top, _, _ := strings.Cut(filepath.ToSlash(inside), "/")
	return top == "." || strings.EqualFold(top, ".git") || vfs.CheckStaysIn(d.Package, d.Path) != nil
}

// isMisplaced is leadsElsewhere, with a warning.
func (d DataDir) isMisplaced() bool {
	if !d.leadsElsewhere() {
		return false
	}
	d.Ledger.warnOnce("ctx.data is refused: a link leads %s out of its place in the package; remove the link, or name the folder with --data-dir", d.Path)
	return true
}

// followLinks gives the path with no link left in it. os.Root does the confining, but it
// has no error to tell an escape by, refuses an absolute link that stays inside, and
// would rename a staged file over a link rather than over its target.
func followLinks(root *os.Root, name string) (string, error) {
	resolved, pending := ".", strings.Split(name, "/")
	for links := 0; len(pending) > 0; {
		next := path.Join(resolved, pending[0])
		pending = pending[1:]
		if next == ".." {
			return "", abi.Escape
		}
		target, notLink := root.Readlink(next)
		if notLink != nil {
			resolved = next
			continue
		}
		if links++; links > maxLinks {
			return "", abi.IOError
		}
		if filepath.IsAbs(target) {
			resolved, target = ".", relativeTo(root.Name(), target)
		}
		pending = append(strings.Split(filepath.ToSlash(target), "/"), pending...)
	}
	return resolved, nil
}

// relativeTo gives ".." for a target outside the folder.
func relativeTo(folder, target string) string {
	folder, _ = filepath.Abs(folder)
	physical, _ := filepath.EvalSymlinks(folder)
	for _, base := range []string{folder, physical} {
		if relative, ok := vfs.Relative(base, target); ok {
			return relative
		}
	}
	return ".."
}
