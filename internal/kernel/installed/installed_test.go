package installed_test

import (
	"path/filepath"
	"strings"
	"testing"

	"neuralis/internal/files/vfs"
	"neuralis/internal/kernel/installed"
	"neuralis/internal/testenv"
	"neuralis/internal/testenv/standin"
)

func TestFind(t *testing.T) {
	workspace := testenv.Dir(t, map[string]string{"packages/a/package.json": `{"name": "a"}`})
	pkg := filepath.Join(workspace, "packages", "a")
	t.Setenv(installed.Variable, "")
	if kernel, err := installed.Find(vfs.Disk, pkg); kernel != nil || err != nil {
		t.Fatalf("with none installed: %v, %v", kernel, err)
	}
	hoisted := standin.Install(t, workspace)
	if kernel, err := installed.Find(vfs.Disk, pkg); err != nil || kernel.Dir != hoisted || kernel.Version != "0.0.0-stand-in" {
		t.Fatalf("in a folder above: %v, %v", kernel, err)
	}
	elsewhere := standin.Install(t, t.TempDir())
	t.Setenv(installed.Variable, elsewhere)
	if kernel, err := installed.Find(vfs.Disk, pkg); err != nil || kernel.Dir != elsewhere {
		t.Fatalf("named: %v, %v", kernel, err)
	}
	t.Setenv(installed.Variable, pkg)
	if _, err := installed.Find(vfs.Disk, pkg); err == nil || !strings.Contains(err.Error(), "is not the folder of") {
		t.Fatalf("another package, named: %v", err)
	}
}
