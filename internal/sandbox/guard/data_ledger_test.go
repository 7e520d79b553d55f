package guard

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"neuralis/internal/build/abi"
	"neuralis/internal/testenv"
)

func withLedger(path string, limit int64) (DataDir, *strings.Builder) {
	var warnings strings.Builder
	return DataDir{Path: path, Scratch: true, Ledger: &Ledger{Limit: limit, Warn: func(format string, args ...any) {
		fmt.Fprintf(&warnings, format+"\n", args...)
	}}}, &warnings
}

func TestTheLimitCountsAllThatIsThere(t *testing.T) {
	block := strings.Repeat("x", entrySize)
	dir, warnings := withLedger(testenv.Dir(t, map[string]string{"kept": block + block}), 4*entrySize)
	for _, step := range []struct {
		name, content string
		want          error
	}{
		{"a/b/empty", "", abi.TooLarge}, {"a/empty", "", nil}, {"more", "", abi.TooLarge},
		{"kept", block + block, nil}, {"kept", block + block + "x", abi.TooLarge}, {"kept", "", nil}, {"more", block, nil},
	} {
		if err := dir.Write(step.name, step.content); !errors.Is(err, step.want) {
			t.Fatalf("%s, %d bytes: %v", step.name, len(step.content), err)
		}
	}
	testenv.Must(t, os.Remove(filepath.Join(dir.Path, "more")))
	if err := dir.Write("other", ""); err != nil || strings.Count(warnings.String(), "--data-limit") != 1 {
		t.Errorf("%v, with %q", err, warnings)
	}
}

func TestANameThatDiffersBySystemIsWarnedOf(t *testing.T) {
	for name, want := range map[string]string{
		"2026-01-02T10:00:00.json": "the character :", "logs/AUX.json": "a device", "end./a": "ends in a dot",
		"dir/y": `"Dir" and "dir"`, "Dir/X": `"Dir/x" and "Dir/X"`, "cafe\u0301": "two names", "Dir/x": "", "auxiliary.json": "",
	} {
		dir, warnings := withLedger(testenv.Dir(t, map[string]string{"Dir/x": "", "caf\u00e9": ""}), DefaultDataLimit)
		_ = dir.Write(name, "") // its outcome is the system's
		if got := warnings.String(); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: %q", name, got)
		}
	}
}

// A hard link stands in for a file system that ignores letter case: both names lead to one file.
func TestANameInAnotherCaseNeverReachesTheFile(t *testing.T) {
	dir, _ := withLedger(t.TempDir(), DefaultDataLimit)
	testenv.Must(t, dir.Write("aB", "first"))
	if err := os.Link(filepath.Join(dir.Path, "aB"), filepath.Join(dir.Path, "Ab")); !errors.Is(err, os.ErrExist) {
		testenv.Must(t, err)
	}
	_, readErr := dir.Read("Ab")
	writeErr := dir.Write("Ab", "second")
	if kept, _ := dir.Read("aB"); !errors.Is(readErr, abi.NotFound) || !errors.Is(writeErr, abi.IOError) || kept != "first" {
		t.Errorf("the read gave %v, the write %v, and the file holds %q", readErr, writeErr, kept)
	}
}
