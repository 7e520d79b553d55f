package testrun

import (
	"fmt"
	"os"
	"slices"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
	"neuralis/internal/safewrite"
	"neuralis/internal/sandbox/scenario"
	"neuralis/internal/vfs"
)

// Recordings returns the results that Update wrote for calls that expected nothing.
func (r *Result) Recordings() []Recording {
	if !r.Updated {
		return nil
	}
	return r.recordings
}

// update makes the file expect what the tests gave, and leaves the rest of it as it was written.
func update(pkg *kernel.Package, file *scenario.File, results []*Result) error {
	var edits []diag.Edit
	for _, result := range results {
		result.Updated = len(result.edits) > 0 && !slices.ContainsFunc(result.Failures, func(f Failure) bool { return f.unrecordable })
		if result.Updated {
			edits = append(edits, result.edits...)
		}
	}
	if len(edits) == 0 {
		return nil
	}
	source := file.Root.Place.Source
	if now, err := os.ReadFile(source.Path); err != nil || string(now) != source.Text {
		return fmt.Errorf("%s changed while the tests ran, so nothing was recorded; run them again", scenario.FileName)
	}
	text := document.Apply(source.Text, edits...)
	if len(text) > document.MaxBulkySize || countErrors(pkg, text) > countErrors(pkg, source.Text) {
		return fmt.Errorf("the results would make %s too large or too deep to read, so nothing was recorded; in \"expected\", name only the keys that matter", scenario.FileName)
	}
	return safewrite.WriteWithin(pkg.Dir, source.Path, []byte(text), 0o666)
}

// countErrors judges a text as the package's testing.json.
func countErrors(pkg *kernel.Package, text string) int {
	var findings diag.List
	scenario.Check(pkg, vfs.New(vfs.Overlay{pkg.Abs(scenario.FileName): text}), &findings)
	return findings.Count(diag.Error)
}
