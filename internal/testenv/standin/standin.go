// Package standin gives tests a stand-in for the host's kernel, which is not public. It has only the entry points
// that the host's own source is seen to use, and a wire format unlike ours. Its files are in testdata/kernel.
package standin

import (
	"os"
	"path/filepath"
	"testing"

	"neuralis/internal/testenv"
)

// Install puts the stand-in into the node_modules of dir, and gives its folder there.
func Install(t testing.TB, dir string) string {
	t.Helper()
	kernel := filepath.Join(dir, "node_modules", "@neuralis", "package-system")
	testenv.Must(t, os.CopyFS(kernel, os.DirFS(filepath.Join(testenv.Root(), "internal", "testenv", "standin", "testdata", "kernel"))))
	testenv.Must(t, os.Mkdir(filepath.Join(kernel, "node_modules"), 0o755))
	testenv.Link(t, kernel, map[string]string{"node_modules/esbuild": filepath.Join(testenv.Root(), "node_modules", "esbuild")})
	return kernel
}
