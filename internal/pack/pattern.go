package pack

import (
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"neuralis/internal/diag"
)

// A pattern is an entry of "files" or a line of an ignore file. Like npm's, it takes no notice of case.
type pattern struct {
	glob       string // from the package's root, in lower case
	negated    bool
	folderOnly bool
}

type patterns []pattern

// parseFiles reads "files". An entry starts at the root, but "!*.test.ts" holds at any depth.
func parseFiles(entries []string) patterns {
	var list patterns
	for _, entry := range entries {
		glob, negated := strings.CutPrefix(strings.TrimSpace(entry), "!")
		p := newPattern(".", glob, !negated)
		p.negated = negated
		list = append(list, p)
	}
	return list
}

// parseIgnoreFile reads the .npmignore or .gitignore of a folder.
func parseIgnoreFile(folder, text string) patterns {
	var list patterns
	for line := range strings.Lines(strings.TrimPrefix(text, diag.BOM)) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		glob, negated := strings.CutPrefix(line, "!")
		p := newPattern(folder, glob, false)
		p.negated = negated
		list = append(list, p)
	}
	return list
}

func newPattern(folder, glob string, anchored bool) pattern {
	glob, folderOnly := strings.CutSuffix(glob, "/")
	if !anchored && !strings.Contains(glob, "/") {
		glob = "**/" + glob
	}
	glob = path.Join(literal(folder), glob)
	if glob == "." || strings.HasSuffix(glob, "/**") {
		glob = path.Join(glob, "*") // what is in the folder, and not the folder itself
	}
	return pattern{glob: strings.ToLower(glob), folderOnly: folderOnly}
}

// literal gives the glob that matches just this name.
func literal(name string) string {
	var glob strings.Builder
	for _, r := range name {
		if strings.ContainsRune(`\*?[]{}`, r) {
			glob.WriteByte('\\')
		}
		glob.WriteRune(r)
	}
	return glob.String()
}

// match gives the verdict of the last pattern that fits the name, or otherwise if none does.
func (list patterns) match(name string, isFolder, otherwise bool) bool {
	name = strings.ToLower(name)
	for _, p := range list {
		if (isFolder || !p.folderOnly) && doublestar.MatchUnvalidated(p.glob, name) {
			otherwise = !p.negated
		}
	}
	return otherwise
}

// mayMatchBelow reports whether a folder is worth entering for these patterns.
func (list patterns) mayMatchBelow(folder string) bool {
	folder = strings.ToLower(folder) + "/"
	for _, p := range list {
		base, rest := doublestar.SplitPattern(p.glob)
		base = strings.TrimPrefix(base+"/", "./")
		deep := strings.Contains(rest, "/") || strings.Contains(rest, "**")
		if !p.negated && (strings.HasPrefix(base, folder) || deep && strings.HasPrefix(folder, base)) {
			return true
		}
	}
	return false
}
