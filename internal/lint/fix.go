package lint

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/safewrite"
	"neuralis/internal/vfs"
)

// MaxFixPasses stops a fix that would never settle. Most runs need two or three.
const MaxFixPasses = 50

// A Change is one file before and after its fixes.
type Change struct {
	Path, Before, After string
}

// Fix works out, in memory, the changes that repair every finding with one right answer.
// The result is that of checking the packages as they would then be.
func Fix(ctx context.Context, files *vfs.Files, dirs []string, options Options) (*Result, []Change, error) {
	before, overlay := map[string]string{}, vfs.Overlay{}
	for pass := 0; ; pass++ {
		result, err := Check(ctx, files.With(overlay), dirs, options)
		if err != nil {
			return nil, nil, err
		}
		// One fix can touch or uncover another, so the files are read again until none is left.
		if pass < MaxFixPasses && applyFixes(result, before, overlay) {
			continue
		}
		return result, listChanges(dirs, before, overlay), nil
	}
}

// listChanges gives one change for each file, under its own name and not a link's: a diff does not apply through a link.
func listChanges(dirs []string, before map[string]string, overlay vfs.Overlay) []Change {
	byPath := map[string]Change{}
	for _, name := range slices.Sorted(maps.Keys(overlay)) {
		path := ownName(dirs, name)
		if _, listed := byPath[path]; !listed || path == name {
			byPath[path] = Change{Path: path, Before: before[name], After: overlay[name]}
		}
	}
	return slices.SortedFunc(maps.Values(byPath), func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
}

// ownName follows the links within a package, and not those on the way to it.
func ownName(dirs []string, path string) string {
	for _, dir := range dirs {
		if !vfs.Within(dir, path) {
			continue
		}
		if relative, ok := vfs.RealRelative(dir, path); ok {
			return filepath.Join(dir, relative)
		}
	}
	return path
}

func applyFixes(result *Result, before map[string]string, overlay vfs.Overlay) (changed bool) {
	edits, texts := map[string][]diag.Edit{}, map[string]string{}
	for _, finding := range result.Findings {
		if len(finding.Fix) > 0 {
			path := finding.Place.Path()
			edits[path], texts[path] = append(edits[path], finding.Fix...), finding.Place.Source.Text
		}
	}
	for path, text := range texts {
		if _, seen := before[path]; !seen {
			before[path] = text
		}
		if fixed := document.Apply(text, edits[path]...); fixed != text {
			overlay[path], changed = fixed, true
		}
	}
	return changed
}

// Write saves the change, unless someone else has saved the file since it was read.
func (c Change) Write() error {
	current, err := os.ReadFile(c.Path)
	switch {
	case err != nil:
		return err
	case string(current) != c.Before:
		return fmt.Errorf("%s changed while it was being fixed, and is left as it is; run the command again", c.Path)
	}
	return safewrite.Write(c.Path, []byte(c.After), 0o644)
}
