package dev_test

import (
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"testing"

	esbuild "github.com/evanw/esbuild/pkg/api"

	"neuralis/internal/testenv"
)

// needChromium gives the browser's path.
func needChromium(t *testing.T) string {
	testenv.Need(t, "chromium")
	path, err := exec.LookPath("chromium")
	testenv.Must(t, err)
	return path
}

// browse runs a script of testdata/browser, which asserts what it sees at the address.
func browse(t *testing.T, chromium, script, address string, args ...string) {
	testenv.NodeModule(t, "playwright-core")
	node := exec.CommandContext(t.Context(), "node", append([]string{filepath.Join("testdata", "browser", script), chromium, address}, args...)...)
	if output, err := node.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}

// workspace has the example, which publishes checklist/store, and beside it a package that imports that. React is not installed.
func workspace(t *testing.T) string {
	dir := t.TempDir()
	for name, from := range map[string]string{"checklist": filepath.Join(testenv.Root(), "examples", "checklist"), "consumer": "testdata/consumer"} {
		if err := testenv.CopySource(from, filepath.Join(dir, name)); err != nil {
			t.Fatal(err)
		}
	}
	run(t, "build", "ui", filepath.Join(dir, "checklist"))
	return dir
}

func TestSlowBrowserLoadsModulesBesideAHost(t *testing.T) {
	chromium, dir := needChromium(t), workspace(t)
	run(t, "build", "ui", filepath.Join(dir, "consumer"))
	host := esbuild.Build(esbuild.BuildOptions{
		EntryPoints: []string{"testdata/browser/stand-in-host.jsx"}, Bundle: true, Format: esbuild.FormatESModule, JSX: esbuild.JSXAutomatic,
		Define: map[string]string{"process.env.NODE_ENV": `"production"`}, External: []string{"/checklist/*", "/consumer/*"},
	})
	if len(host.Errors) > 0 {
		t.Fatal(host.Errors)
	}
	testenv.Write(t, dir, files{
		"host.js": string(host.OutputFiles[0].Contents),
		"index.html": `<!doctype html><link rel="icon" href="data:,"><link rel="stylesheet" href="/checklist/dist/app/host.css">
			<div id="root"></div><script type="module" src="/host.js"></script>`,
	})
	server := httptest.NewServer(http.FileServer(http.Dir(dir)))
	defer server.Close()
	browse(t, chromium, "module.mjs", server.URL)
}

func TestSlowBrowserShowsThePreview(t *testing.T) {
	chromium, dir := needChromium(t), workspace(t)
	dev := startDev(t, filepath.Join(dir, "consumer"))
	browse(t, chromium, "preview.mjs", dev.url, filepath.Join(dir, "consumer"), filepath.Join(testenv.Root(), "node_modules"))
}
