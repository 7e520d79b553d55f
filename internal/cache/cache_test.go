package cache

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tetratelabs/wazero"

	"neuralis/internal/safewrite"
	"neuralis/internal/self"
	"neuralis/internal/testenv"
)

// oneFunction is a module that exports an empty function, f.
const oneFunction = "\x00asm\x01\x00\x00\x00\x01\x04\x01\x60\x00\x00\x03\x02\x01\x00\x07\x05\x01\x01f\x00\x00\x0a\x04\x01\x02\x00\x0b"

func compileAndRun(t *testing.T, dir string) {
	t.Helper()
	err := Compile(testenv.WithCache(t, dir), []byte(oneFunction), func(ctx context.Context, config wazero.RuntimeConfig) error {
		module, err := wazero.NewRuntimeWithConfig(ctx, config).Instantiate(ctx, []byte(oneFunction))
		if err == nil {
			_, err = module.ExportedFunction("f").Call(ctx)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestDamagedEntryIsAbsent(t *testing.T) {
	t.Parallel()
	dir, key := t.TempDir(), Key([]byte("a"))
	ctx := testenv.WithCache(t, dir)
	Write(ctx, key, []byte("content"))
	if data, ok := Read(ctx, key); !ok || string(data) != "content" {
		t.Fatalf("read %q, %v", data, ok)
	}
	stored := testenv.Read(t, dir, "entries", key)
	for _, damaged := range []string{"", stored[:len(stored)-1], stored + "x"} {
		testenv.Write(t, dir, map[string]string{"entries/" + key: damaged})
		if data, ok := Read(ctx, key); ok {
			t.Errorf("read %q", data)
		}
	}
}

func TestUnusableFolderOnlyCostsTime(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(testenv.Dir(t, map[string]string{"file": ""}), "file")
	ctx := testenv.WithCache(t, dir)
	Write(ctx, Key(), []byte("content"))
	if _, ok := Read(ctx, Key()); ok {
		t.Error("read from a folder that cannot exist")
	}
	compileAndRun(t, dir)
}

func TestDamagedMachineCodeIsReplaced(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	compileAndRun(t, dir)
	entries, _ := filepath.Glob(filepath.Join(dir, "entries", "[0-9a-f]*"))
	if len(entries) != 1 || len(codeFiles(entries[0])) == 0 {
		testenv.Skip(t, "wazero has no compiler for this platform")
	}
	path := codeFiles(entries[0])[0]
	whole := testenv.Read(t, path)
	for at := 0; at < len(whole); at += 5 {
		if err := os.WriteFile(path, []byte(whole[:at]+"\xaa"+whole[at+1:]), 0o600); err != nil {
			t.Fatal(err)
		}
		compileAndRun(t, dir)
		if testenv.Read(t, path) != whole {
			t.Fatalf("damage at byte %d remains", at)
		}
	}
}

func backdate(t *testing.T, path string, age time.Duration) {
	testenv.Must(t, os.Chtimes(path, time.Time{}, time.Now().Add(-age)))
}

func TestTheLeastRecentlyUsedEntriesGoFirst(t *testing.T) {
	t.Parallel()
	old, unused, code, recent := Key([]byte("old")), Key([]byte("unused")), Key([]byte("code")), Key([]byte("recent"))
	root := testenv.Dir(t, map[string]string{"entries/notes.txt": "mine", "entries/" + code + "/v1/" + code: strings.Repeat("x", 100)})
	ctx, dir := testenv.WithCache(t, root), filepath.Join(root, "entries")
	for _, key := range []string{old, unused, recent} {
		Write(ctx, key, make([]byte, 96))
	}
	for i, name := range []string{trimMark, recent, code, unused, old, "notes.txt"} {
		backdate(t, filepath.Join(dir, name), time.Duration(i+1)*time.Hour)
	}
	Read(ctx, old)
	trim(dir, 350)
	for name, stays := range map[string]bool{old: true, recent: true, code: true, unused: false, "notes.txt": true} {
		if _, err := os.Stat(filepath.Join(dir, name)); (err == nil) != stays {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestAWriteRemovesWhatAKilledOneLeft(t *testing.T) {
	t.Parallel()
	root := testenv.Dir(t, map[string]string{"entries/.neuralis-killed.tmp": "", "entries/.neuralis-running.tmp": ""})
	backdate(t, filepath.Join(root, "entries", ".neuralis-killed.tmp"), 2*abandonedAfter)
	Write(testenv.WithCache(t, root), Key(), nil)
	if left, _ := filepath.Glob(filepath.Join(root, "entries", "*.tmp")); len(left) != 1 || filepath.Base(left[0]) != ".neuralis-running.tmp" {
		t.Errorf("left: %v", left)
	}
}

func TestFolderIsMadeAgainOnlyIfDamaged(t *testing.T) {
	ctx, made := self.WithPaths(t.Context(), self.Paths{Cache: t.TempDir()}), 0
	for i, want := range []int{1, 1, 2} {
		dir, release, err := Folder(ctx, Key([]byte("program")), func() ([]safewrite.File, error) {
			made++
			return []safewrite.File{{Path: "a", Data: []byte("whole")}}, nil
		})
		if content, _ := os.ReadFile(filepath.Join(dir, "a")); err != nil || made != want || string(content) != "whole" {
			t.Fatalf("use %d: made %d times, with %q: %v", i, made, content, err)
		}
		if i == 1 {
			_ = os.WriteFile(filepath.Join(dir, "a"), []byte("whale"), 0o600)
		}
		release()
	}
}
