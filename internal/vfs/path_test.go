package vfs

import (
	"path/filepath"
	"slices"
	"testing"

	"neuralis/internal/testenv"
)

func TestWhereAPathLeads(t *testing.T) {
	root := RealPath(testenv.Dir(t, map[string]string{"pkg/a": "", "pkg/..b": "", "pkg2/a": ""}))
	testenv.Link(t, root, map[string]string{"pkg/in": "a", "pkg/out": "../pkg2", "pkg/broken": "nothing", "pkg/loop": "loop", "alias": "pkg"})
	type answers struct {
		exists, present, folder, within, reallyWithin bool
		real                                          string
	}
	for name, want := range map[string]answers{
		".":           {exists: true, present: true, folder: true, real: "."},
		"pkg":         {exists: true, present: true, folder: true, within: true, reallyWithin: true, real: "pkg"},
		"pkg/..b":     {exists: true, present: true, within: true, reallyWithin: true, real: "pkg/..b"},
		"pkg2/a":      {exists: true, present: true, real: "pkg2/a"},
		"pkg/in":      {exists: true, present: true, within: true, reallyWithin: true, real: "pkg/a"},
		"pkg/out":     {exists: true, present: true, folder: true, within: true, real: "pkg2"},
		"pkg/out/new": {within: true, real: "pkg2/new"},
		"pkg/broken":  {present: true, within: true, real: "pkg/broken"},
		"pkg/loop":    {present: true, within: true, real: "pkg/loop"},
		"alias/a":     {exists: true, present: true, reallyWithin: true, real: "pkg/a"},
	} {
		dir, path := filepath.Join(root, "pkg"), filepath.Join(root, name)
		leadsTo, _ := Relative(root, RealPath(path))
		got := answers{Exists(path), Present(path), IsFolder(path), Within(dir, path), reallyWithin(dir, path), filepath.ToSlash(leadsTo)}
		if got != want {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}

func TestUpwardsEndsAtTheRoot(t *testing.T) {
	want := []string{filepath.FromSlash("/a/b"), filepath.FromSlash("/a"), filepath.FromSlash("/")}
	if got := slices.Collect(Upwards(want[0])); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
