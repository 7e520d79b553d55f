//go:build unix && !embedengine

package engine

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"neuralis/internal/files/cachedir"
	"neuralis/internal/testenv"
)

func pinnedModule(t *testing.T) string {
	return testenv.Read(t, testenv.NodeModule(t, "quickjs-wasi/"+ModuleFile))
}

func tarball(t *testing.T, module string) string {
	var packed bytes.Buffer
	stream, _ := gzip.NewWriterLevel(&packed, gzip.NoCompression)
	archive := tar.NewWriter(stream)
	files := os.DirFS(testenv.Dir(t, map[string]string{"package/" + ModuleFile: module, "package/" + LicenceFile: "MIT"}))
	if err := errors.Join(archive.AddFS(files), archive.Close(), stream.Close()); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(testenv.Dir(t, map[string]string{"engine.tgz": packed.String()}), "engine.tgz")
}

// useStandIn empties the cache, and makes a shell script stand in for npm. With no script there is no npm.
func useStandIn(t *testing.T, script string) {
	dir := t.TempDir()
	if script != "" {
		if err := os.WriteFile(filepath.Join(dir, "npm"), []byte("#!/bin/sh\nPATH=/usr/bin:/bin\n"+script), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", dir)
	t.Setenv(Variable, "")
	t.Setenv(cachedir.Variable, t.TempDir())
}

const packScript = `[ "$1 $2" = "pack quickjs-wasi@3.7.1" ] && cp "$TARBALL" quickjs-wasi-3.7.1.tgz`

func TestEngineIsFetchedOnce(t *testing.T) {
	t.Setenv("TARBALL", tarball(t, pinnedModule(t)))
	useStandIn(t, packScript)
	if _, err := Local(); !errors.Is(err, ErrAbsent) {
		t.Fatalf("before the fetch, Local gives %v", err)
	}
	for range 2 {
		if module, err := Load(t.Context()); string(module) != pinnedModule(t) {
			t.Fatalf("got %d bytes, %v", len(module), err)
		}
		t.Setenv("PATH", "")
	}
}

func TestFailedFetchGivesAWayOut(t *testing.T) {
	t.Setenv("TARBALL", tarball(t, pinnedModule(t)+"\x00"))
	for script, want := range map[string]string{
		"":                             "npm is not on the PATH",
		"echo ECONNREFUSED; exit 1":    "ECONNREFUSED",
		"exit 0":                       "no tarball",
		"echo >quickjs-wasi-3.7.1.tgz": "damaged",
		packScript:                     "not the pinned one",
	} {
		useStandIn(t, script)
		if _, err := Load(t.Context()); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), Variable) {
			t.Errorf("%q gives %v", script, err)
		}
	}
}

func TestLocalCopy(t *testing.T) {
	useStandIn(t, "")
	for path, pinned := range map[string]bool{
		testenv.NodeModule(t, "quickjs-wasi/"+ModuleFile):  true,
		tarball(t, pinnedModule(t)):                        true,
		tarball(t, "other"):                                false,
		testenv.NodeModule(t, "quickjs-wasi/"+LicenceFile): false,
	} {
		t.Setenv(Variable, path)
		if _, err := Local(); (err == nil) != pinned {
			t.Errorf("%s gives %v", path, err)
		}
	}
}
