package dev_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"neuralis/internal/dev/preview"
	"neuralis/internal/lint"
	"neuralis/internal/testenv"
)

func studioPackage(t *testing.T) string {
	dir := filepath.Join(t.TempDir(), "studio")
	testenv.Must(t, testenv.CopySource("testdata/studio", dir))
	testenv.Must(t, os.Symlink(filepath.Join(testenv.Root(), "node_modules"), filepath.Join(dir, "node_modules")))
	return dir
}

func TestSlowBrowserSwitchesThePreviewsCaller(t *testing.T) {
	chromium, dir := needChromium(t), studioPackage(t)
	testenv.Write(t, dir, files{"testing.json": `{"scenarios": {"guest": {"trust": "untrusted", "session": {"userId": "gus", "features": []}}}}`})
	browse(t, chromium, "caller.mjs", startDev(t, dir).url, dir)
}

func TestSlowBrowserPlaysTheHost(t *testing.T) {
	chromium, dir := needChromium(t), studioPackage(t)
	dev := startDev(t, dir, "--user", "ada", "--project", "apollo", "--feature", "studio.read")
	browse(t, chromium, "stage.mjs", dev.url+"/_preview/stage/")
	dev.await("at checkMonth (app/Detail.tsx:2:25)")
	dev.expect("200 function checkMonth(month)", "GET /_preview/modules/0/host.js", "")
	if _, err := os.Stat(filepath.Join(dir, "dist")); err == nil {
		t.Error("dev wrote dist/")
	}
	start(t, "build", "ui", dir, "--watch").await("built the UI")
	if strings.Contains(testenv.Read(t, dir, "dist/app/host.js"), "checkMonth") {
		t.Error("dist/ is not minified")
	}
}

func TestThePreviewsModuleIsServedWithoutDist(t *testing.T) {
	dir := studioPackage(t)
	startDev(t, dir).expect("200 function checkMonth(month)", "GET /_preview/modules/0/host.js", "")
	if _, err := os.Stat(filepath.Join(dir, "dist")); err == nil {
		t.Error("dev wrote dist/")
	}
}

func TestAWidgetsCallWithoutAProjectIsAnsweredWithAWarning(t *testing.T) {
	dir := wasmPackage(t)
	testenv.Write(t, dir, files{"src/routes/project.ts": `export const pattern = "project", feature = "demo.read";
		export const GET = (req) => ({ status: 200, body: req.session.projectId });`})
	dev := startDev(t, dir)
	const route = "GET /api/packages/@acme/demo/project"
	const stage = "scenario="
	dev.expect("200 local-project", route, "")
	dev.expect("200 apollo", route, "", preview.CallerHeader, stage, "X-Project-Id", "apollo")
	dev.expect("200 gemini", route+"?projectId=gemini", "", preview.CallerHeader, stage)
	if strings.Contains(dev.printed(), "would answer 400") {
		t.Errorf("a needless warning:\n%s", dev.printed())
	}
	dev.expect("200 local-project", route, "", preview.CallerHeader, stage)
	dev.await("the host would answer 400 to " + route)
}

func TestAFramesFilesNeedItsSecretAndKeepToTheHostsCaps(t *testing.T) {
	const folder = "app/surfaces/card/a/"
	content := files{
		"package.json": `{"name": "demo", "neuralis": {"app": {"surfaces": [{"kind": "card", "id": "a", "type": "a",
			"render": {"renderer": "iframe", "url": "` + folder + `index.html", "assetMode": "bundle"}}]}}}`,
		folder + "index.html": "\ufeff<!-- a -->\r\n<!DOCTYPE html>\r\n<p>a", folder + "a.wasm": "", folder + "b.html": "",
		folder + "big.txt": strings.Repeat("x", 2<<20+1),
	}
	for i := range 65 {
		content[fmt.Sprintf("%s%d.txt", folder, i)] = "text"
	}
	dev := startDev(t, testenv.Dir(t, content))
	const entry = "GET /_preview/frames/0/surface/index.html"
	page, _ := dev.send(entry, "")
	base := regexp.MustCompile(`html><base href="http://[^/]+([^"]+)index.html"><script>.*</script>\r\n<p>a$`).FindStringSubmatch(page)
	if base == nil {
		t.Fatalf("the page is %s", page)
	}
	fromFrame := []string{"Origin", "null", "Sec-Fetch-Site", "cross-site"}
	dev.expect("403", entry, "", fromFrame...)
	dev.expect("404", "GET /_preview/assets/guess/surface/0.txt", "", fromFrame...)
	dev.expect("403", "GET "+base[1]+"0.txt", "", "Host", "example.com")
	for name, want := range map[string]string{"a.wasm": "404 can load only", "b.html": "404 can load only", "big.txt": "404 larger than"} {
		dev.expect(want, "GET "+base[1]+name, "", fromFrame...)
	}
	for i := range 64 {
		dev.expect("200 text", fmt.Sprintf("GET %s%d.txt", base[1], i), "", fromFrame...)
	}
	dev.expect("404 64 files", "GET "+base[1]+"64.txt", "", fromFrame...)
	dev.expect("200 text", "GET "+base[1]+"0.txt", "", fromFrame...)
}

func TestThePreviewFollowsTheCallerInItsAddress(t *testing.T) {
	dir := wasmPackage(t)
	testenv.Write(t, dir, files{
		"package.json": `{"name": "@acme/demo", "neuralis": {"runtime": {"type": "wasm"},
			"requires": {"providesFeatures": ["demo.read"], "accessFeature": "demo.use"},
			"app": {"surfaces": [{"kind": "dock", "id": "d", "label": "Open", "action": {"type": "open-widget", "widget": "w"}},
				{"kind": "widget", "id": "w", "type": "w", "component": {"renderer": "iframe", "url": "app/surfaces/widget/w/index.html"}}]}}}`,
		"app/surfaces/widget/w/index.html": "<p>w",
		"skills/s/SKILL.md":                "---\nname: s\ndescription: A skill.\n---\nHello.\n",
		"src/lifecycle.ts":                 `export const init = (ctx) => ({ ctx });`,
		"src/routes/seed.ts": `export const pattern = "seed", feature = "demo.read";
			export const GET = (req, { ctx }) => ({ status: 200, body: ctx.data.read("a.txt") });`,
		"testing.json": `{"scenarios": {"seeded": {"data": {"a.txt": "sown"}}}}`,
	})
	dev := startDev(t, dir, "--user", "ada")
	const scene = "GET /_preview/scene"
	for _, part := range []string{`"userId":"ada"`, `"skill":"s"`, `"label":"Open"`} {
		dev.expect("200 "+part, scene+"?feature=demo.use", "")
	}
	for _, part := range []string{`"userId":"é"`, `"features":[],"skills":[]`, `"lacks":["demo.use"]`, `"dock":[]`} {
		dev.expect("200 "+part, scene+"?user=%C3%A9&feature=", "")
	}

	dev.expect(`200 ["bo","apollo","a",`, "GET "+api+"echo/1?projectId=apollo", "", preview.CallerHeader, "user=bo&project=p&agent=a")
	dev.expect("403 demo.read", "GET "+api+"echo/1", "", preview.CallerHeader, "feature=")
	dev.expect("200 sown", "GET "+api+"seed", "", preview.CallerHeader, "scenario=seeded")
	dev.expect("422 no scenario", "GET "+api+"seed", "", preview.CallerHeader, "scenario=other")
	dev.expect("403 demo.read", "GET "+api+"echo/1", "", preview.CallerHeader, "feature=", "X-Neuralis-Features", "*")
	for _, query := range []string{"scenario=other", "scenario=seeded/", "scenaro=seeded", "features=", "scenario=&scenario=seeded", "feature=%zz", "user=a;feature="} {
		dev.expect("422", scene+"?"+query, "")
	}
	dev.expect("200", scene+"?tab=2", "")

	cookie := "neuralis-stage-" + dev.url[strings.LastIndex(dev.url, ":")+1:]
	for cookies, want := range map[string]string{
		cookie + "-a=user=bo; " + cookie + "-b=user=bo; neuralis-stage-1-c=user=cy": `200 ["bo"`,
		cookie + "-a=user=bo; " + cookie + "-b=user=cy":                             "403 different callers",
		"": "403 caller is unknown",
	} {
		dev.expect(want, "GET "+api+"echo/1", "", "Sec-Fetch-Site", "same-origin", "Cookie", cookies)
	}

	dev.expect(`200 "tools":[]`, "GET /_workbench/model?feature=demo.read", "")
	dev.expect(`200 "name":"who"`, "GET /_workbench/model?feature=demo.use", "")
	dev.expect(`200 "failed":true`, "POST /_workbench/call", `{"tool": "who", "session": {"features": ["demo.read"]}}`)
	dev.expect("200 demo.use", "POST /tools/who", "", "X-Neuralis-Features", "demo.read")
}

func TestTheLintsOfComponentsAreReported(t *testing.T) {
	dir := studioPackage(t)
	testenv.Write(t, dir, files{
		"src/Board.tsx": `export const Board = () => <p className="p-2" onClick={() => fetch("/api/packages/studio/a")} />;`,
		"app/host.tsx": `import { Board } from "../src/Board";
			export function installAHostComponents({ registry }) {
				registry.register({ packageSlug: "other", componentImport: "studio/app/Board", Component: Board });
			}`,
	})
	printed := startDev(t, dir).printed()
	for _, rule := range lint.ComponentRules {
		if !strings.Contains(printed, rule.ID) {
			t.Errorf("no %s in:\n%s", rule.ID, printed)
		}
	}
}
