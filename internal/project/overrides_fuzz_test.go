package project

import (
	"path/filepath"
	"testing"

	"neuralis/internal/diag"
	"neuralis/internal/vfs"
)

func FuzzRead(f *testing.F) {
	f.Add(`{"schema_version": 1, "overrides": [{"rule": "check/config", "severity": "off", "reason": "r", "paths": ["a/**/{b,c}", "[", 1]}, null]}`)
	path := filepath.Join(f.TempDir(), OverridesFile)
	f.Fuzz(func(t *testing.T, text string) {
		var findings diag.List
		for _, o := range read(vfs.New(vfs.Overlay{path: text}), path, &findings) {
			if o.rule == nil || o.rule.Validate == diag.Error {
				t.Fatalf("%s overrides no rule, or an error of validate", text)
			}
		}
		for _, found := range findings {
			if found.Place.Path() != path || diag.Printable(found.Message+found.Hint) != found.Message+found.Hint {
				t.Fatalf("%s gives %+v", text, found)
			}
		}
	})
}
