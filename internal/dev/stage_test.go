package dev_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"neuralis/internal/testenv"
)

func TestSlowBrowserUsesTheStage(t *testing.T) {
	chromium, dir := needChromium(t), filepath.Join(t.TempDir(), "till")
	testenv.Must(t, testenv.CopySource("testdata/till", dir))
	testenv.Must(t, os.Symlink(filepath.Join(testenv.Root(), "node_modules"), filepath.Join(dir, "node_modules")))
	testenv.Write(t, dir, files{"app/surfaces/card/receipt/index.html": testenv.Read(t, testenv.Root(), "templates/add/card.html")})
	dev := startDev(t, dir)
	stopper := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { dev.stop() }))
	defer stopper.Close()
	browse(t, chromium, "till.mjs", dev.url+"/_preview/stage/?scenario=visitor", dir, stopper.URL)
	for _, text := range []string{
		"Page: Error: from the module\n    at ", "(app/surfaces/widget/page/module.js:2:9)", "app/surfaces/widget/page/classic.js:2:3",
		`Value threw: {"status":403}`, "at Price (app/Fault.tsx:1:",
	} {
		if !strings.Contains(dev.printed(), text) {
			t.Errorf("no %q in:\n%s", text, dev.printed())
		}
	}
}
