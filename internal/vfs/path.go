package vfs

import (
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"
)

// Exists reports whether a path leads to something. A broken link does not.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Present is Exists, but true of a broken link too. It is for an optional file, which should then be read and reported.
func Present(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// IsFolder reports whether a path leads to a folder.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// RealPath makes a path absolute and follows its links, as esbuild does with every file.
// Of a path that leads nowhere, it follows the part that exists.
func RealPath(path string) string {
	if filepath.IsAbs(path) {
		path = filepath.Clean(path) // on Windows, Abs would turn a name such as aux.md into a device
	} else if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	path = WithoutVirtual(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(RealPath(parent), filepath.Base(path))
	}
	return path
}

// Within reports whether path is dir or lies below it. It goes by the names alone.
func Within(dir, path string) bool {
	_, ok := Relative(dir, path)
	return ok
}

// Relative gives path from dir, if it is Within it.
func Relative(dir, path string) (string, bool) {
	relative, err := filepath.Rel(dir, path)
	return relative, err == nil && filepath.IsLocal(relative)
}

// reallyWithin is Within, once links are followed. It is false of a path that leads nowhere.
func reallyWithin(dir, path string) bool {
	_, ok := RealRelative(dir, path)
	return ok
}

// RealRelative gives the place in dir that path leads to, if it is ReallyWithin it.
func RealRelative(dir, path string) (string, bool) {
	realDir, dirErr := filepath.EvalSymlinks(dir)
	realPath, pathErr := filepath.EvalSymlinks(path)
	if dirErr != nil || pathErr != nil {
		return "", false
	}
	return Relative(realDir, realPath)
}

// CheckStaysIn refuses a path below dir if a link on the way leads out of dir, or nowhere. The path need not exist.
func CheckStaysIn(dir, path string) error {
	for at := range Upwards(path) {
		if at == filepath.Clean(dir) || !Within(dir, at) {
			break
		}
		if _, notLink := os.Readlink(at); notLink == nil && !reallyWithin(dir, at) {
			return fmt.Errorf("%s is a link that does not stay in the package; remove it", at)
		}
	}
	return nil
}

// Upwards visits a folder and then each one above it, the root last.
func Upwards(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for at := dir; yield(at) && at != filepath.Dir(at); {
			at = filepath.Dir(at)
		}
	}
}

var windowsDevice = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[1-9¹²³]) *(\.|$)`)
})

// WindowsFault says why Windows cannot hold a file or folder of this name, or returns "".
func WindowsFault(name string) string {
	switch i := strings.IndexFunc(name, func(r rune) bool { return r < ' ' || strings.ContainsRune(`<>:"|?*\`, r) }); {
	case i >= 0 && name[i] < ' ':
		return "it has a control character"
	case i >= 0:
		return "it has the character " + name[i:i+1]
	case strings.HasSuffix(name, ".") || strings.HasSuffix(name, " "):
		return "it ends in a dot or a space"
	case windowsDevice().MatchString(name):
		return "it is the name of a device"
	default:
		return ""
	}
}

// FoldPath returns the same text for any two names that macOS or Windows takes for one.
func FoldPath(name string) string {
	return strings.ToLower(strings.ToUpper(norm.NFC.String(name)))
}
