package bundle

import (
	"bytes"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"neuralis/internal/bundler"
	"neuralis/internal/document"
	"neuralis/internal/vfs"
)

// disabledPrefix starts esbuild's name for a file that a package's "browser" field turns off.
const disabledPrefix = "(disabled):"

// withPortableNames renames the files outside the package, which links lead to, in the two places where esbuild
// writes a file's name: the comment before its code, and the label of a wrapped module. Their relative paths
// would make the bytes depend on where the package lies. No code moves to another line.
func withPortableNames(source []byte, root string, files map[string]bool) []byte {
	outside := map[string]bool{}
	for file := range files {
		if name := bundler.RelativeName(root, file); bundler.IsOutside(name) {
			outside[name] = true
		}
	}
	if len(outside) == 0 {
		return source
	}
	modules := bundler.RelativeName(root, vfs.RealPath(filepath.Join(root, "node_modules")))
	rename := func(name string) (string, bool) {
		if file, ok := strings.CutPrefix(name, disabledPrefix); ok && bundler.IsOutside(file) {
			return disabledPrefix + portableName(file, modules), true
		} else if outside[name] {
			return portableName(name, modules), true
		}
		return "", false
	}
	portable := make([]byte, 0, len(source))
	for line := range bytes.Lines(source) {
		if comment, ok := bytes.CutPrefix(line, []byte("// ")); ok {
			if name, ok := rename(strings.TrimSuffix(string(comment), "\n")); ok {
				line = []byte("// " + name + "\n")
			}
		} else if bytes.HasPrefix(line, []byte(`  "`)) {
			label, _ := strconv.QuotedPrefix(string(line[2:]))
			original, _ := strconv.Unquote(label)
			if name, ok := rename(original); ok && bytes.HasPrefix(line[2+len(label):], []byte("(")) {
				line = bytes.Replace(line, []byte(label), []byte(document.QuoteJSON(name)), 1)
			}
		}
		portable = append(portable, line...)
	}
	return portable
}

// portableName takes the name of a file outside the package, and that of the folder that node_modules leads to.
func portableName(name, modules string) string {
	if rest, ok := strings.CutPrefix(name, modules+"/"); ok {
		return "node_modules/" + rest
	}
	if _, rest, ok := strings.Cut(name, "/node_modules/"); ok {
		return "node_modules/" + rest
	}
	return "../" + path.Base(name)
}
