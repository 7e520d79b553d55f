package safewrite

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"neuralis/internal/testenv"
	"neuralis/internal/vfs"
)

func tree(t *testing.T, dir string) []string {
	t.Helper()
	var names []string
	if err := fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		names = append(names, name)
		return err
	}); err != nil {
		t.Fatal(err)
	}
	return names
}

func TestAFailureLeavesNothing(t *testing.T) {
	for name, c := range map[string]struct{ into, last string }{
		"a file is there":         {"out", "mine"},
		"a file is in the path":   {"out", "mine/a"},
		"a link leads out":        {"out", "away/a"},
		"a link leads to nothing": {"out", "dangling"},
		"a name leads out":        {"out", "../a"},
		"a late clash":            {"out", "new/first"},
		"a late clash, new dir":   {"fresh/deep", "new/first"},
		"the folder is a file":    {"out/mine", "a"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := testenv.Dir(t, map[string]string{"out/mine": "mine", "elsewhere/keep": ""})
			testenv.Link(t, filepath.Join(dir, "out"), map[string]string{"away": "../elsewhere", "dangling": "../elsewhere/none"})
			before := tree(t, dir)
			_, err := CreateAll(filepath.Join(dir, c.into), []File{{Path: "new/first"}, {Path: c.last}})
			if after := tree(t, dir); err == nil || !slices.Equal(before, after) || testenv.Read(t, dir, "out/mine") != "mine" {
				t.Errorf("error %v, files %v", err, after)
			}
		})
	}
}

func TestUndoTakesAwayOnlyWhatWasMade(t *testing.T) {
	for _, into := range []string{".", "fresh/deep"} {
		dir := testenv.Dir(t, map[string]string{"a/mine": ""})
		before := tree(t, dir)
		undo, err := CreateAll(filepath.Join(dir, into), []File{{Path: "a/b/c", Data: []byte("new")}})
		if err != nil || testenv.Read(t, dir, into, "a/b/c") != "new" {
			t.Fatal(err)
		}
		undo()
		if after := tree(t, dir); !slices.Equal(before, after) {
			t.Errorf("into %s: left %v", into, after)
		}
	}
}

func TestAnInterruptionLeavesNothing(t *testing.T) {
	dir := t.TempDir()
	made := creation{interrupted: func() error {
		if vfs.Exists(filepath.Join(dir, "a", "first")) {
			return context.Canceled
		}
		return nil
	}}
	err := made.files(dir, []File{{Path: "a/first"}, {Path: "a/second"}})
	if made.undo(); !errors.Is(err, context.Canceled) || len(tree(t, dir)) != 1 {
		t.Errorf("error %v, files %v", err, tree(t, dir))
	}
}

func TestASecondRunCompletesAKilledOne(t *testing.T) {
	files := []File{{Path: "first", Data: []byte("1")}, {Path: "a/second", Data: []byte("2")}}
	if _, err := CreateAll(testenv.Dir(t, map[string]string{"first": "x"}), files); err == nil {
		t.Error("a file with other content was accepted")
	}
	dir := testenv.Dir(t, map[string]string{"first": "1", "a/.neuralis-KILLED.tmp": ""})
	_, err := CreateAll(dir, files)
	if got := tree(t, dir); err != nil || !slices.Equal(got, []string{".", "a", "a/second", "first"}) {
		t.Errorf("error %v, files %v", err, got)
	}
	if _, err := CreateAll(dir, files); err == nil {
		t.Error("a third run found something to do")
	}
}
