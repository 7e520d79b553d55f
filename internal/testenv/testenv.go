// Package testenv gives tests what `npm ci` installed, and folders of files to work on.
package testenv

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"neuralis/internal/self"
)

// Tests start in their package's folder, and some leave it.
var startDir, _ = os.Getwd()

// Root is the folder that holds go.mod.
func Root() string {
	dir := startDir
	for dir != filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
		dir = filepath.Dir(dir)
	}
	return dir
}

// NodeModule is the path of a pinned npm package, or of a file within it.
func NodeModule(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(Root(), "node_modules", filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("%v: run scripts/test, which installs it", err)
	}
	return path
}

// Paths keep the compiler off the network and out of the user's cache. They hold for any context that has no others.
// The cache is shared between tests, so that the engine's code is compiled once.
func Paths() self.Paths {
	modules := filepath.Join(Root(), "node_modules")
	return self.Paths{
		Cache:    filepath.Join(modules, ".cache", "neuralis"),
		Engine:   filepath.Join(modules, "quickjs-wasi", "quickjs.wasm"),
		Packages: modules,
	}
}

func init() { self.Fallback = Paths() }

// WithCache returns the test's context, with another folder as its cache.
func WithCache(t testing.TB, dir string) context.Context {
	paths := Paths()
	paths.Cache = dir
	return self.WithPaths(t.Context(), paths)
}

// Env is the environment that gives a command line the same Paths and identity.
func Env() map[string]string {
	paths := Paths()
	return map[string]string{
		self.CacheVariable: paths.Cache, self.EngineVariable: paths.Engine, self.PackagesVariable: paths.Packages,
		identityVariable: self.Identity,
	}
}

// Main is the TestMain of a package whose tests compile or run modules.
func Main(m *testing.M) {
	for name, value := range Env() {
		if err := os.Setenv(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// Dir makes a temporary folder of files, by slash-separated path.
func Dir(t testing.TB, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	Write(t, dir, files)
	return dir
}

// Write adds or replaces files below dir.
func Write(t testing.TB, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		Must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		Must(t, os.WriteFile(path, []byte(text), 0o644))
	}
}

// Link makes symbolic links below dir: each slash-separated path leads to its target.
func Link(t testing.TB, dir string, links map[string]string) {
	t.Helper()
	for name, target := range links {
		Must(t, os.Symlink(target, filepath.Join(dir, filepath.FromSlash(name))))
	}
}

// Must ends the test at an error in setting it up.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Read gives a file's text.
func Read(t testing.TB, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	Must(t, err)
	return string(data)
}
