package lint

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"

	"neuralis/internal/atomicfile"
	"neuralis/internal/diag"
	"neuralis/internal/document"
)

// maxFixPasses stops a fix that would never settle. Most runs need two or three.
const maxFixPasses = 50

// A Change is one file before and after its fixes.
type Change struct {
	Path, Before, After string
}

// Fix works out, in memory, the changes that repair every finding with one right answer.
// The result is that of checking the packages as they would then be.
func Fix(ctx context.Context, dirs []string, options Options) (*Result, []Change, error) {
	before, overlay := map[string]string{}, document.Overlay{}
	for pass := 0; ; pass++ {
		result, err := check(ctx, dirs, options, overlay)
		if err != nil {
			return nil, nil, err
		}
		// One fix can touch or uncover another, so the files are read again until none is left.
		if pass < maxFixPasses && applyFixes(result, before, overlay) {
			continue
		}
		var changes []Change
		for _, path := range slices.Sorted(maps.Keys(overlay)) {
			changes = append(changes, Change{Path: path, Before: before[path], After: overlay[path]})
		}
		return result, changes, nil
	}
}

func applyFixes(result *Result, before map[string]string, overlay document.Overlay) (changed bool) {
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
	case string(current) == c.After: // a second name of a file that is fixed already
		return nil
	case string(current) != c.Before:
		return fmt.Errorf("%s changed while it was being fixed, and is left as it is; run the command again", c.Path)
	}
	return atomicfile.Write(c.Path, []byte(c.After), 0o644)
}
