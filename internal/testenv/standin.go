package testenv

// This file gives tests a stand-in for the host's kernel, which is not public. It has only the entry points
// that the host's own source is seen to use, and a wire format unlike ours. Its files are in testdata/kernel.

import (
	"os"
	"path/filepath"
	"testing"
)

// InstallKernel puts the stand-in into the node_modules of dir, and gives its folder there.
func InstallKernel(t testing.TB, dir string) string {
	t.Helper()
	kernel := filepath.Join(dir, "node_modules", "@neuralis", "package-system")
	Must(t, os.CopyFS(kernel, os.DirFS(filepath.Join(Root(), "internal", "testenv", "testdata", "kernel"))))
	Must(t, os.Mkdir(filepath.Join(kernel, "node_modules"), 0o755))
	Link(t, kernel, map[string]string{"node_modules/esbuild": filepath.Join(Root(), "node_modules", "esbuild")})
	return kernel
}
