package safewrite

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"neuralis/internal/testenv"
)

// setOf gives a set in dir/out whose every file holds the text, and whose part is named for it.
func setOf(dir, text string) Set {
	return Set{
		Dir: filepath.Join(dir, "out"), Lock: filepath.Join(dir, "locks", "set"), Entries: []string{"parts/", "extra", "main", "seal"},
		Files: map[string][]byte{"parts/" + text: []byte(text), "main": []byte(text), "seal": []byte(text)},
	}
}

func mustPublish(t *testing.T, set Set) {
	t.Helper()
	if err := set.Publish(t.Context()); err != nil {
		t.Error(err)
	}
}

func expectFiles(t *testing.T, dir, want string) {
	t.Helper()
	var found []string
	err := fs.WalkDir(os.DirFS(filepath.Join(dir, "out")), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			found = append(found, name+"="+testenv.Read(t, dir, "out", name))
		}
		return err
	})
	if got := strings.Join(found, " "); err != nil || got != want {
		t.Errorf("got %s (%v), want %s", got, err, want)
	}
}

func TestASetReplacesOnlyItsOwn(t *testing.T) {
	dir := testenv.Dir(t, map[string]string{"out/other": "kept"})
	for _, leftOver := range []string{"main", "extra", "parts/old", ".staging/main"} {
		testenv.Write(t, dir, map[string]string{"out/" + leftOver: "old"})
		mustPublish(t, setOf(dir, "a"))
		expectFiles(t, dir, "main=a other=kept parts/a=a seal=a")
	}
}

func TestAStoppedSetHasNoSealAndTheNextMendsIt(t *testing.T) {
	for allowed := range len(setOf("", "").Files) {
		dir := t.TempDir()
		mustPublish(t, setOf(dir, "old"))
		stopped, renamed := errors.New("stopped"), 0
		err := setOf(dir, "new").publish(t.Context(), func(from, to string) error {
			if renamed++; renamed > allowed {
				return stopped
			}
			return os.Rename(from, to)
		})
		if _, statErr := os.Stat(filepath.Join(dir, "out", "seal")); !errors.Is(err, stopped) || statErr == nil {
			t.Errorf("stopped after %d renames: %v, and the seal is there", allowed, err)
		}
		mustPublish(t, setOf(dir, "new"))
		expectFiles(t, dir, "main=new parts/new=new seal=new")
	}
}

func TestTheSameSetIsNotWrittenAgain(t *testing.T) {
	dir := t.TempDir()
	mustPublish(t, setOf(dir, "same"))
	file, past := filepath.Join(dir, "out", "main"), time.Unix(1e9, 0)
	if err := os.Chtimes(file, past, past); err != nil {
		t.Fatal(err)
	}
	mustPublish(t, setOf(dir, "same"))
	if info, err := os.Stat(file); err != nil || !info.ModTime().Equal(past) {
		t.Errorf("the file was written again: %v", err)
	}
}

func TestAFolderInASetsWayChangesNothing(t *testing.T) {
	dir := testenv.Dir(t, map[string]string{"out/main/kept": "old", "out/seal": "old"})
	if err := setOf(dir, "new").Publish(t.Context()); err == nil || !strings.Contains(err.Error(), "main is a folder") {
		t.Errorf("got %v", err)
	}
	expectFiles(t, dir, "main/kept=old seal=old")
}

func TestWritersOfASetTakeTurns(t *testing.T) {
	dir := t.TempDir()
	var writers sync.WaitGroup
	for i := range 8 {
		writers.Go(func() { mustPublish(t, setOf(dir, fmt.Sprint(i))) })
	}
	writers.Wait()
	expectFiles(t, dir, fmt.Sprintf("main=%s parts/%[1]s=%[1]s seal=%[1]s", testenv.Read(t, dir, "out", "seal")))
}
