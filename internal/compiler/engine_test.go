//go:build unix && !embedengine

package compiler

import (
	"path/filepath"
	"strings"
	"testing"

	"neuralis/internal/pinned"
	"neuralis/internal/self"
	"neuralis/internal/testenv"
)

func tarball(t *testing.T, module string) string {
	packed := pinned.Files{moduleFile: []byte(module)}.Pack()
	return filepath.Join(testenv.Dir(t, map[string]string{"engine.tgz": string(packed)}), "engine.tgz")
}

func TestFailedFetchGivesAWayOut(t *testing.T) {
	t.Setenv("PATH", "")
	ctx := self.WithPaths(t.Context(), self.Paths{Cache: t.TempDir()})
	if _, err := loadEngine(ctx); err == nil || !strings.Contains(err.Error(), "npm is not on the PATH") || !strings.Contains(err.Error(), self.EngineVariable) {
		t.Errorf("got %v", err)
	}
}

func TestLocalCopy(t *testing.T) {
	module := testenv.NodeModule(t, "quickjs-wasi/"+moduleFile)
	for path, isPinned := range map[string]bool{
		module:                              true,
		tarball(t, testenv.Read(t, module)): true,
		tarball(t, "other"):                 false,
		testenv.NodeModule(t, "quickjs-wasi/LICENSE"): false,
	} {
		if _, err := localEngine(self.WithPaths(t.Context(), self.Paths{Engine: path})); (err == nil) != isPinned {
			t.Errorf("%s gives %v", path, err)
		}
	}
}
