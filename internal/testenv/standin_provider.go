package testenv

import (
	"os"
	"path/filepath"
	"testing"
)

// InstallProvider puts a stand-in for the provider of the host's runtime into the node_modules of dir, and returns its folder.
func InstallProvider(t testing.TB, dir string) string {
	t.Helper()
	provider := filepath.Join(dir, "node_modules", "@neuralis", "agent-core")
	Must(t, os.CopyFS(provider, os.DirFS(filepath.Join(Root(), "internal", "testenv", "testdata", "provider"))))
	return provider
}
