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
