package cache

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/tetratelabs/wazero"

	"neuralis/internal/testenv"
)

// oneFunction is a module that exports an empty function, f.
const oneFunction = "\x00asm\x01\x00\x00\x00\x01\x04\x01\x60\x00\x00\x03\x02\x01\x00\x07\x05\x01\x01f\x00\x00\x0a\x04\x01\x02\x00\x0b"

func useCache(t *testing.T, files map[string]string) string {
	dir := testenv.Dir(t, files)
	t.Setenv(Variable, dir)
	return dir
}

func compileAndRun(t *testing.T) {
	t.Helper()
	err := Compile(t.Context(), []byte(oneFunction), func(ctx context.Context, config wazero.RuntimeConfig) error {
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
	dir, key := useCache(t, nil), Key([]byte("a"))
	Write("kind", key, []byte("content"))
	if data, ok := Read("kind", key); !ok || string(data) != "content" {
		t.Fatalf("read %q, %v", data, ok)
	}
	stored := testenv.Read(t, dir, "kind", key)
	for _, damaged := range []string{"", stored[:len(stored)-1], stored + "x"} {
		testenv.Write(t, dir, map[string]string{"kind/" + key: damaged})
		if data, ok := Read("kind", key); ok {
			t.Errorf("read %q", data)
		}
	}
}

func TestUnusableFolderOnlyCostsTime(t *testing.T) {
	t.Setenv(Variable, filepath.Join(useCache(t, map[string]string{"file": ""}), "file"))
	Write("kind", Key(), []byte("content"))
	if _, ok := Read("kind", Key()); ok {
		t.Error("read from a folder that cannot exist")
	}
	compileAndRun(t)
}

func TestDamagedMachineCodeIsReplaced(t *testing.T) {
	dir := useCache(t, nil)
	compileAndRun(t)
	entries, _ := filepath.Glob(filepath.Join(dir, "code", "*"))
	if len(entries) != 1 || len(codeFiles(entries[0])) == 0 {
		testenv.Skip(t, "wazero has no compiler for this platform")
	}
	path := codeFiles(entries[0])[0]
	whole := testenv.Read(t, path)
	for at := 0; at < len(whole); at += 5 {
		if err := os.WriteFile(path, []byte(whole[:at]+"\xaa"+whole[at+1:]), 0o600); err != nil {
			t.Fatal(err)
		}
		compileAndRun(t)
		if testenv.Read(t, path) != whole {
			t.Fatalf("damage at byte %d remains", at)
		}
	}
}

func TestOnlyOldEntriesArePruned(t *testing.T) {
	dir := useCache(t, map[string]string{"kind/notes.txt": "mine"})
	for i := range maxEntries + 5 {
		Write("kind", Key(fmt.Append(nil, i)), nil)
	}
	entries, _ := os.ReadDir(filepath.Join(dir, "kind"))
	if len(entries) != maxEntries+1 || testenv.Read(t, dir, "kind", "notes.txt") != "mine" {
		t.Errorf("%d entries remain", len(entries))
	}
}

func TestAWriteRemovesWhatAKilledOneLeft(t *testing.T) {
	root := t.TempDir()
	t.Setenv(Variable, root)
	Write("kind", Key([]byte("a")), nil)
	for name, age := range map[string]time.Duration{".neuralis-killed.tmp": 2 * abandonedAfter, ".neuralis-running.tmp": 0} {
		path, then := filepath.Join(root, "kind", name), time.Now().Add(-age)
		if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Chtimes(path, then, then)); err != nil {
			t.Fatal(err)
		}
	}
	Write("kind", Key([]byte("b")), nil)
	if left, _ := filepath.Glob(filepath.Join(root, "kind", "*.tmp")); len(left) != 1 || filepath.Base(left[0]) != ".neuralis-running.tmp" {
		t.Errorf("left: %v", left)
	}
}
