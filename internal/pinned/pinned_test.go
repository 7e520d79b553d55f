//go:build unix && !embedengine

package pinned

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"neuralis/internal/cache"
	"neuralis/internal/self"
	"neuralis/internal/testenv"
)

func TestDigestsAreThoseOfTheInstalledPackages(t *testing.T) {
	manifest := testenv.Read(t, testenv.Root(), "package.json")
	for _, pkg := range All {
		if !strings.Contains(manifest, `"`+pkg.Name+`": "`+pkg.Version+`"`) {
			t.Errorf("package.json does not list %s", pkg)
		}
		files, err := pkg.readFolder(os.DirFS(testenv.NodeModule(t, pkg.Name)))
		testenv.Must(t, err)
		if digest := pkg.digestOf(files); digest != pkg.Digest {
			t.Errorf("the digest of %s is %s", pkg.Name, digest)
		}
	}
}

func TestDigestsOfTypeScript(t *testing.T) {
	if !strings.Contains(testenv.Read(t, testenv.Root(), "package.json"), `"typescript": "`+TypeScriptVersion+`"`) {
		t.Errorf("package.json does not list TypeScript %s", TypeScriptVersion)
	}
	own, _ := TypeScript()
	for _, pkg := range TypeScripts {
		files, err := pkg.readFolder(os.DirFS(filepath.Join(testenv.Root(), "node_modules", pkg.Name)))
		if digest := pkg.digestOf(files); digest != pkg.Digest && (err == nil || pkg.Name == own.Name) {
			t.Errorf("the digest of %s is %s (%v)", pkg.Name, digest, err)
		}
	}
}

var (
	sampleFiles = Files{"lib/a.js": []byte("a"), "LICENSE": []byte("terms"), "README.md": []byte("unused")}
	sample      = Package{Name: "@scope/sample", Version: "1.0.0", Keep: []string{"lib/"}, Digest: cache.Key([]byte("lib/a.js"), []byte("a"))}
)

const packScript = `[ "$1 $2" = "pack @scope/sample@1.0.0" ] && cp "$TARBALL" scope-sample-1.0.0.tgz`

// useStandIn empties the cache, and makes a shell script stand in for npm. With no script there is no npm.
func useStandIn(t *testing.T, script string, served Files) context.Context {
	dir := testenv.Dir(t, map[string]string{"served.tgz": string(served.Pack())})
	if script != "" {
		testenv.Must(t, os.WriteFile(filepath.Join(dir, "npm"), []byte("#!/bin/sh\nPATH=/usr/bin:/bin\n"+script), 0o700))
	}
	t.Setenv("PATH", dir)
	t.Setenv("TARBALL", filepath.Join(dir, "served.tgz"))
	return self.WithPaths(t.Context(), self.Paths{Cache: t.TempDir()})
}

func TestPackageIsFetchedOnce(t *testing.T) {
	ctx := useStandIn(t, packScript, sampleFiles)
	if _, err := sample.Local(ctx); !errors.Is(err, ErrAbsent) {
		t.Fatalf("before the fetch, Local gives %v", err)
	}
	for range 2 {
		if files, err := sample.Load(ctx); len(files) != 2 || string(files["lib/a.js"]) != "a" || string(files["LICENSE"]) != "terms" {
			t.Fatalf("got %q, %v", files, err)
		}
		t.Setenv("PATH", "")
	}
}

func TestAFetchNeedsNoCacheInTheHome(t *testing.T) {
	const needsOwnCache = `case "$*" in *"--cache "*/neuralis-fetch-*) ;; *) exit 1 ;; esac; `
	if _, err := sample.Fetch(useStandIn(t, needsOwnCache+packScript, sampleFiles)); err != nil {
		t.Fatal(err)
	}
}

func TestFailedFetchGivesAWayOut(t *testing.T) {
	for script, want := range map[string]string{
		"":                             "npm is not on the PATH",
		"echo ECONNREFUSED; exit 1":    "ECONNREFUSED",
		"exit 0":                       "no tarball",
		"echo >scope-sample-1.0.0.tgz": "damaged",
		packScript:                     "not the pinned one",
	} {
		ctx := useStandIn(t, script, Files{"lib/a.js": []byte("a"), "lib/added.js": nil})
		if _, err := sample.Load(ctx); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), self.PackagesVariable) {
			t.Errorf("%q gives %v", script, err)
		}
	}
}

func TestLocalCopies(t *testing.T) {
	for _, c := range []struct{ path, content, wantError string }{
		{"scope-sample-1.0.0.tgz", string(sampleFiles.Pack()), ""},
		{"@scope/sample/lib/a.js", "a", ""},
		{"@scope/sample/lib/a.js", "edited", "not the pinned one"},
		{"other/lib/a.js", "a", "has not been fetched"},
	} {
		ctx := self.WithPaths(t.Context(), self.Paths{Packages: testenv.Dir(t, map[string]string{c.path: c.content})})
		if _, err := sample.Local(ctx); (err == nil) != (c.wantError == "") || err != nil && !strings.Contains(err.Error(), c.wantError) {
			t.Errorf("%s gives %v", c.path, err)
		}
	}
}
