package guard

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"neuralis/internal/build/abi"
	"neuralis/internal/testenv"
)

func sample(t *testing.T) (DataDir, string) {
	t.Helper()
	base := testenv.Dir(t, map[string]string{
		"outside/secret.txt": "untouched",
		"data/a.txt":         "a",
		"data/v1..v2":        "dots",
		"data/dir/b.txt":     "b",
	})
	testenv.Link(t, filepath.Join(base, "data"), map[string]string{
		"inner":    "dir/b.txt",
		"absolute": filepath.Join(base, "data", "dir"),
		"dir/up":   "../a.txt",
		"file-out": "../outside/secret.txt",
		"dir-out":  "../outside",
		"abs-out":  filepath.Join(base, "outside"),
		"dangling": "../outside/new.txt",
		"loop":     "loop",
	})
	return DataDir{Path: filepath.Join(base, "data"), Scratch: true}, base
}

func TestFailures(t *testing.T) {
	dir, base := sample(t)
	same := func(code abi.Code) [3]error { return [3]error{code, code, code} }
	for name, want := range map[string][3]error{ // read, list, write
		"../outside/secret.txt":      same(abi.InvalidPath),
		"dir/../a.txt":               same(abi.InvalidPath),
		`..\outside`:                 same(abi.InvalidPath),
		"/a.txt":                     same(abi.InvalidPath),
		`C:\a.txt`:                   same(abi.InvalidPath),
		"a\x00b":                     same(abi.InvalidPath),
		strings.Repeat("n", 300):     same(abi.InvalidPath),
		strings.Repeat("n/", 100000): same(abi.InvalidPath),
		"file-out":                   same(abi.Escape),
		"dir-out/new.txt":            same(abi.Escape),
		"abs-out/secret.txt":         same(abi.Escape),
		"dangling":                   same(abi.Escape),
		"loop":                       same(abi.IOError),
		"a.txt/below":                same(abi.NotDirectory),
		"":                           {abi.InvalidPath, nil, abi.InvalidPath},
		"dir":                        {abi.NotFile, nil, abi.NotFile},
		"missing/":                   {abi.NotFound, abi.NotFound, abi.NotFile},
		"dir/b.txt":                  {nil, abi.NotDirectory, nil},
	} {
		var got [3]error
		_, got[0] = dir.Read(name)
		_, got[1] = dir.List(name)
		got[2] = dir.Write(name, "x")
		if got != want {
			t.Errorf("%.30q: read, list and write give %v, want %v", name, got, want)
		}
	}
	left, _ := os.ReadDir(filepath.Join(base, "outside"))
	if len(left) != 1 || testenv.Read(t, base, "outside/secret.txt") != "untouched" {
		t.Errorf("the folder outside has changed: %v", left)
	}
}

func TestPathsThatStayInside(t *testing.T) {
	dir, _ := sample(t)
	for name, want := range map[string]string{"v1..v2": "dots", "./dir//b.txt": "b", "inner": "b", "absolute/b.txt": "b", "dir/up": "a"} {
		if got, err := dir.Read(name); got != want || err != nil {
			t.Errorf("Read(%q) = %q, %v; want %q", name, got, err, want)
		}
	}
	if err := dir.Write("inner", "through"); err != nil || testenv.Read(t, dir.Path, "dir/b.txt") != "through" {
		t.Errorf("a write did not go through the link: %v", err)
	}
}

func TestTheFirstWriteMakesTheFolder(t *testing.T) {
	dir := DataDir{Path: filepath.Join(t.TempDir(), "new", "data")}
	if entries, err := dir.List(""); err != nil || len(entries) != 0 {
		t.Errorf("List = %v, %v", entries, err)
	}
	if _, err := dir.Read("a"); !errors.Is(err, abi.NotFound) {
		t.Errorf("Read gives %v", err)
	}
	if _, err := os.Stat(dir.Path); err == nil {
		t.Error("reading made the folder")
	}
	if err := errors.Join(dir.Write("z/y/x.txt", ""), dir.Write("b", ""), dir.Write("日本", "")); err != nil {
		t.Fatal(err)
	}
	if got, _ := dir.List(""); !slices.Equal(got, []abi.Entry{{Name: "b"}, {Name: "z", IsDirectory: true}, {Name: "日本"}}) {
		t.Errorf("List = %v", got)
	}
}

func TestReadLimit(t *testing.T) {
	dir := DataDir{Path: testenv.Dir(t, map[string]string{"fits": strings.Repeat("x", MaxRead), "over": strings.Repeat("x", MaxRead+1)})}
	if content, err := dir.Read("fits"); len(content) != MaxRead {
		t.Errorf("read %d bytes: %v", len(content), err)
	}
	if _, err := dir.Read("over"); !errors.Is(err, abi.TooLarge) {
		t.Errorf("one byte more gives %v", err)
	}
}

func TestAReaderNeverSeesHalfAWrite(t *testing.T) {
	dir := DataDir{Path: testenv.Dir(t, map[string]string{"f": strings.Repeat("0", 1<<16)}), Scratch: true}
	var group sync.WaitGroup
	for _, letter := range []string{"a", "b", "c"} {
		group.Go(func() {
			for range 30 {
				err := dir.Write("f", strings.Repeat(letter, 1<<16))
				content, _ := dir.Read("f")
				entries, _ := dir.List("")
				if err != nil || len(content) != 1<<16 || strings.Trim(content, content[:1]) != "" || len(entries) != 1 {
					t.Errorf("%d bytes, entries %v, error %v", len(content), entries, err)
				}
			}
		})
	}
	group.Wait()
}
