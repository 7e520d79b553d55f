package hostkit_test

import (
	"path/filepath"
	"strings"
	"testing"

	"neuralis/internal/hostkit"
	"neuralis/internal/testenv"
	"neuralis/internal/vfs"
)

func TestFind(t *testing.T) {
	workspace := testenv.Dir(t, map[string]string{"packages/a/package.json": `{"name": "a"}`})
	pkg := filepath.Join(workspace, "packages", "a")
	ctx := t.Context()
	if kernel, err := hostkit.Find(ctx, vfs.Disk, pkg); kernel != nil || err != nil {
		t.Fatalf("with none installed: %v, %v", kernel, err)
	}
	hoisted := testenv.InstallKernel(t, workspace)
	if kernel, err := hostkit.Find(ctx, vfs.Disk, pkg); err != nil || kernel.Dir != hoisted || kernel.Version != "0.0.0-stand-in" {
		t.Fatalf("in a folder above: %v, %v", kernel, err)
	}
	elsewhere := testenv.InstallKernel(t, t.TempDir())
	ctx = hostkit.WithFolder(ctx, elsewhere)
	if kernel, err := hostkit.Find(ctx, vfs.Disk, pkg); err != nil || kernel.Dir != elsewhere {
		t.Fatalf("named: %v, %v", kernel, err)
	}
	ctx = hostkit.WithFolder(ctx, pkg)
	if _, err := hostkit.Find(ctx, vfs.Disk, pkg); err == nil || !strings.Contains(err.Error(), "is not the folder of") {
		t.Fatalf("another package, named: %v", err)
	}
}
