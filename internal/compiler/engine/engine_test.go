//go:build unix && !embedengine

package engine

import (
	"path/filepath"
	"strings"
	"testing"

	"neuralis/internal/files/cachedir"
	"neuralis/internal/pinned"
	"neuralis/internal/testenv"
)

func tarball(t *testing.T, module string) string {
	packed := pinned.Files{moduleFile: []byte(module)}.Pack()
	return filepath.Join(testenv.Dir(t, map[string]string{"engine.tgz": string(packed)}), "engine.tgz")
}

func TestFailedFetchGivesAWayOut(t *testing.T) {
	for _, name := range []string{"PATH", Variable, pinned.Variable} {
		t.Setenv(name, "")
	}
	t.Setenv(cachedir.Variable, t.TempDir())
	if _, err := Load(t.Context()); err == nil || !strings.Contains(err.Error(), "npm is not on the PATH") || !strings.Contains(err.Error(), Variable) {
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
		t.Setenv(Variable, path)
		if _, err := Local(); (err == nil) != isPinned {
			t.Errorf("%s gives %v", path, err)
		}
	}
}
