//go:build unix && !embedengine

package compiler

import (
	"path/filepath"
	"strings"
	"testing"

	"neuralis/internal/cache"
	"neuralis/internal/pinned"
	"neuralis/internal/testenv"
)

func tarball(t *testing.T, module string) string {
	packed := pinned.Files{moduleFile: []byte(module)}.Pack()
	return filepath.Join(testenv.Dir(t, map[string]string{"engine.tgz": string(packed)}), "engine.tgz")
}

func TestFailedFetchGivesAWayOut(t *testing.T) {
	for _, name := range []string{"PATH", EngineVariable, pinned.Variable} {
		t.Setenv(name, "")
	}
	t.Setenv(cache.Variable, t.TempDir())
	if _, err := loadEngine(t.Context()); err == nil || !strings.Contains(err.Error(), "npm is not on the PATH") || !strings.Contains(err.Error(), EngineVariable) {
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
		t.Setenv(EngineVariable, path)
		if _, err := localEngine(); (err == nil) != isPinned {
			t.Errorf("%s gives %v", path, err)
		}
	}
}
