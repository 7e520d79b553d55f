package scaffold

import (
	"os"
	"path/filepath"
	"testing"

	"neuralis/internal/testenv"
	"neuralis/internal/vfs"
)

// A journal may come with a checkout. "eA==" is "x", which each file holds.
func FuzzJournal(f *testing.F) {
	for _, path := range []string{"a.txt", "../outside.txt", ".git/config", "link", "", "a.txt/b"} {
		f.Add(`{"version":1,"writes":[{"path":"` + path + `","after":"eA=="},{"path":"unwritten"}]}`)
	}
	f.Add(`{"version":1,"writes":[{"path":"a.txt","before":"eQ==","after":"eA=="},{"path":"unwritten"}]}`)
	f.Add(`{"version":1,"writes":[{"path":"a.txt","after":"eA=="},{"path":"./a.txt","after":"eA=="},{"path":"unwritten"}]}`)
	root := testenv.Dir(f, map[string]string{"outside.txt": "x", "pkg/.git/config": "x"})
	dir := filepath.Join(root, "pkg")
	testenv.Link(f, dir, map[string]string{"link": "../outside.txt"})
	f.Fuzz(func(t *testing.T, text string) {
		testenv.Must(t, os.WriteFile(filepath.Join(dir, "a.txt"), []byte("x"), 0o644))
		testenv.Must(t, os.WriteFile(filepath.Join(dir, journalFile), []byte(text), 0o644))
		if err := undoUnfinished(dir); err != nil || vfs.Present(filepath.Join(dir, journalFile)) {
			t.Fatalf("the journal would stop every later add: %v", err)
		}
		for _, name := range []string{"outside.txt", "pkg/.git/config", "pkg/link"} {
			if testenv.Read(t, filepath.Join(root, name)) != "x" {
				t.Fatalf("%s has changed", name)
			}
		}
	})
}
