package standin

import (
	"os"
	"path/filepath"
	"testing"

	"neuralis/internal/testenv"
)

// InstallProvider puts a stand-in for the provider of the host's runtime into the node_modules of dir, and returns its folder.
func InstallProvider(t testing.TB, dir string) string {
	t.Helper()
	provider := filepath.Join(dir, "node_modules", "@neuralis", "agent-core")
	testenv.Must(t, os.CopyFS(provider, os.DirFS(filepath.Join(testenv.Root(), "internal", "testenv", "standin", "testdata", "provider"))))
	return provider
}
