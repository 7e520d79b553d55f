package preview

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"neuralis/internal/build/ui"
	"neuralis/internal/bundler"
	"neuralis/internal/lint"
	"neuralis/internal/vfs"
)

const (
	maxScannedFile = 8 << 20
	maxClassLength = 1000
)

// classesOf lists the words that may be Tailwind classes, in the files that the host scans. Tailwind ignores the others.
func classesOf(files *vfs.Files, modules []ui.Module) []string {
	found := map[string]bool{}
	for _, module := range modules {
		folder, isScanned := filepath.Join(module.Dir, "app"), lint.TailwindScans
		if !files.IsFolder(folder) {
			folder, isScanned = filepath.Join(module.Dir, ui.Dir), isScript
		}
		for path := range files.Walk(folder) {
			if isScanned(bundler.RelativeName(module.Dir, path)) {
				text, _ := files.ReadFile(path, maxScannedFile) // the build reports a source that cannot be read
				addClasses(text, found)
			}
		}
	}
	return append([]string{}, slices.Sorted(maps.Keys(found))...)
}

func isScript(name string) bool {
	return strings.HasSuffix(name, ".js") || strings.HasSuffix(name, ".mjs")
}

var cssVariable = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`--[\w-]+`)
})

// addClasses takes the place of Tailwind's scanner, which is a native program for each platform.
// A variable counts too, since Tailwind leaves out those of its theme that nothing names.
func addClasses(text string, found map[string]bool) {
	for start := range len(text) {
		if start == 0 || strings.IndexByte(" \t\r\n\"'`", text[start-1]) >= 0 {
			if class := classAt(text[start:min(len(text), start+maxClassLength)]); class != "" {
				found[class] = true
			}
		}
	}
	for _, name := range cssVariable().FindAllString(text, -1) {
		found[name] = true
	}
}

// classAt returns the word that text starts with, if it ends as a class may.
func classAt(text string) string {
	depth := 0
	for i := range len(text) {
		switch c := text[i]; {
		case c <= ' ' && depth > 0:
			return ""
		case c == '[' || c == '(':
			depth++
		case depth > 0:
			if c == ']' || c == ')' {
				depth--
			}
		case c <= ' ' || strings.IndexByte("\"'`\\", c) >= 0:
			return strings.TrimSuffix(text[:i], ":") // the colon of an object's key
		case c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' || strings.IndexByte("-_:/.!@*%", c) >= 0:
		default:
			return ""
		}
	}
	return ""
}
