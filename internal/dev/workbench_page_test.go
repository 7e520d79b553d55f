package dev_test

import (
	"strings"
	"testing"

	"neuralis/internal/testenv"
)

func shopPackage(t *testing.T) string {
	dir := t.TempDir()
	testenv.Must(t, testenv.CopySource("testdata/shop", dir))
	return dir
}

func TestSlowBrowserSendsWhatItShows(t *testing.T) {
	chromium, dir, flagged := needChromium(t), shopPackage(t), shopPackage(t)
	run(t, "-C", dir, "add", "secret", "SHOP_KEY")
	dev := startDev(t, dir, "--trace")
	browse(t, chromium, "shop.mjs", dev.url+"/#tool/refund", dir, startDev(t, flagged, "--scenario", "visitor").url, flagged)
	if strings.Contains(dev.printed(), "plum") {
		t.Errorf("the log has the secret:\n%s", dev.printed())
	}
}

func TestAMisspeltKeyDoesNotWidenTheServersOwnScenario(t *testing.T) {
	dir := shopPackage(t)
	sound := strings.Replace(testingText(t, dir), `"shop.read"`, "", 1)
	testenv.Write(t, dir, files{"testing.json": sound})
	dev := startDev(t, dir, "--scenario", "visitor")
	testenv.Write(t, dir, files{"testing.json": strings.Replace(sound, `"features"`, `"featurs"`, 1)})
	dev.await("testing.json cannot be used")
	dev.expect("403 shop.read", "GET /api/packages/shop/orders/1", "")
	startDev(t, dir, "--scenario", "visitor").expect("503 featurs", "GET /api/packages/shop/orders/1", "")
}
