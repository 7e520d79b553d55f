package vfs

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"neuralis/internal/testenv"
)

func TestAFileIsReadOnce(t *testing.T) {
	dir := testenv.Dir(t, map[string]string{"a.txt": "first"})
	path, missing, files := filepath.Join(dir, "a.txt"), filepath.Join(dir, "b.txt"), New(nil)
	for range 2 {
		if text, err := files.ReadFile(path, 100); text != "first" {
			t.Errorf("got %q, %v", text, err)
		}
		testenv.Write(t, dir, map[string]string{"a.txt": "second"})
	}
	if text, _ := Disk.ReadFile(path, 100); text != "second" {
		t.Errorf("Disk gives %q", text)
	}
	if _, err := files.ReadFile(path, 4); !errors.As(err, new(*TooLargeError)) {
		t.Errorf("a cached file over the limit gives %v", err)
	}
	if _, err := files.ReadFile(missing, 100); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gives %v", err)
	}
	if got := files.Inputs(); !slices.Equal(got, []string{path, missing}) {
		t.Errorf("the inputs are %v", got)
	}
}

func TestTheOverlayHoldsEditedAndNewFiles(t *testing.T) {
	base := testenv.Dir(t, map[string]string{"real/a.txt": "saved", "real/z.txt": ""})
	at := func(name string) string { return filepath.Join(base, name) }
	testenv.Must(t, errors.Join(os.Symlink("real", at("link")), os.Symlink("a.txt", at("real/alias"))))
	files := New(Overlay{at("link/a.txt"): "edited", at("link/new/deep/b.txt"): "new"})

	for name, want := range map[string]string{"real/a.txt": "edited", "link/a.txt": "edited", "real/alias": "edited", "real/new/deep/b.txt": "new"} {
		if text, err := files.ReadFile(at(name), 100); text != want {
			t.Errorf("%s: got %q, %v", name, text, err)
		}
	}
	want := []string{at("link/a.txt"), at("link/alias"), at("link/new/deep/b.txt"), at("link/z.txt")}
	if got := slices.Collect(files.Walk(at("link"))); !slices.Equal(got, want) {
		t.Errorf("Walk gives %v", got)
	}
	if !files.IsFolder(at("real/new")) || !files.Present(at("real/new/deep/b.txt")) || files.Exists(at("b.txt")) {
		t.Error("the overlay's folders and files are not where they were put")
	}
	if !files.ReallyWithin(at("real"), at("link/new/deep/b.txt")) {
		t.Error("a new file is not within its folder")
	}
}
