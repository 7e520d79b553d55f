package safewrite

import (
	"os"
	"path/filepath"
	"testing"

	"neuralis/internal/testenv"
)

func TestOnlyAnAbandonedFolderIsRemoved(t *testing.T) {
	temp := testenv.Dir(t, map[string]string{
		"neuralis-a-killed/lock": "", "neuralis-a-killed/work/file": "",
		"neuralis-a-starting/lock": "", "neuralis-a-users/work/file": "", "other/lock": "", "other/work/file": "",
	})
	t.Setenv("TMPDIR", temp)
	t.Setenv("TMP", temp)
	inUse, removeFirst, err := TempDir("a")
	testenv.Must(t, err)
	_, removeSecond, err := TempDir("a")
	testenv.Must(t, err)
	testenv.Must(t, os.WriteFile(filepath.Join(inUse, "file"), nil, 0o600))
	removeFirst()
	removeSecond()
	left, err := os.ReadDir(temp)
	testenv.Must(t, err)
	if len(left) != 3 || left[0].Name() != "neuralis-a-starting" {
		t.Errorf("left: %v", left)
	}
}
