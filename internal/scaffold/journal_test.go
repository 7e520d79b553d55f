package scaffold

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"neuralis/internal/safewrite"
	"neuralis/internal/testenv"
	"neuralis/internal/vfs"
	"neuralis/templates"
)

func TestAKilledAddCanBeRunAgain(t *testing.T) {
	for i, kind := range Kinds {
		t.Run(kind, func(t *testing.T) {
			files := map[string]string{"package.json": `{"name": "p", "files": [], "neuralis": {"id": "p", "name": "P", "description": "d"}}`}
			whole, killed, part := testenv.Dir(t, files), testenv.Dir(t, files), oneOfEach("w", "")[i]
			want, err := Add(t.Context(), whole, part)
			testenv.Must(t, err)

			// These are the steps of apply up to its first edit.
			p, err := planPart(t.Context(), killed, part)
			testenv.Must(t, err)
			testenv.Must(t, p.writeJournal())
			_, err = safewrite.CreateAll(killed, p.files)
			testenv.Must(t, err)

			_, err = Add(t.Context(), killed, part)
			testenv.Must(t, err)
			for _, path := range append(want.Created, "package.json") {
				if got := testenv.Read(t, killed, path); got != testenv.Read(t, whole, path) {
					t.Errorf("%s is\n%s", path, got)
				}
			}
			if vfs.Present(filepath.Join(killed, journalFile)) {
				t.Error("the journal is left")
			}
		})
	}
}

func TestOnlyAnUntouchedHalfIsUndone(t *testing.T) {
	sample := testenv.Read(t, "testdata/journal-1.json")
	for name, c := range map[string]struct {
		path, notes string
		stays       bool
	}{
		"half":          {"skills/a/SKILL.md", "old", false},
		"whole":         {"skills/a/SKILL.md", "new", true},
		"edited since":  {"skills/a/SKILL.md", "mine", true},
		"outside":       {"../outside", "old", true},
		"hidden folder": {".git/config", "old", true},
	} {
		dir := filepath.Join(t.TempDir(), "p")
		testenv.Write(t, dir, map[string]string{journalFile: strings.Replace(sample, "skills/a/SKILL.md", c.path, 1), c.path: "half", "notes.txt": c.notes})
		testenv.Must(t, undoUnfinished(dir))
		if vfs.Exists(filepath.Join(dir, c.path)) != c.stays || testenv.Read(t, dir, "notes.txt") != c.notes {
			t.Errorf("%s: the file should stay: %v", name, c.stays)
		}
	}
}

func TestAKilledInitCanBeRunAgain(t *testing.T) {
	for _, missing := range []string{"package.json", "src", "tsconfig.json", ".neuralis"} {
		dir := t.TempDir()
		_, err := Init(t.Context(), dir, "wasm", "p", templates.Command{})
		testenv.Must(t, err)
		testenv.Must(t, os.RemoveAll(filepath.Join(dir, missing)))
		if _, err := Init(t.Context(), dir, "wasm", "p", templates.Command{}); err != nil || !vfs.Exists(filepath.Join(dir, missing)) {
			t.Errorf("without %s: %v", missing, err)
		}
		if _, err := Init(t.Context(), dir, "wasm", "p", templates.Command{}); err == nil {
			t.Error("a whole package was accepted")
		}
	}
}
