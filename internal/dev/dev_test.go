package dev_test

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"neuralis/internal/sandbox"
	"neuralis/internal/testenv"
)

const api = "/api/packages/@acme/demo/"

func toolSource(version string) string {
	return `import { suffix } from "../../../lib/suffix";
export default async (args, ctx) => {
  return { content: [{ type: "text", text: [ctx.session.userId, args.text, "` + version + `" + suffix].join("|") }] };
};`
}

func wasmPackage(t *testing.T) string {
	return filepath.Join(testenv.Dir(t, files{
		"lib/suffix.ts":     `export const suffix = "";`,
		"demo/package.json": `{"name": "@acme/demo", "version": "1.0.0", "neuralis": {"runtime": {"type": "wasm"}, "requires": {"providesFeatures": ["demo.read"]}}}`,
		"demo/tools/who.json": `{"$schema": "http://json-schema.org/draft-07/schema#", "title": "who", "description": "Says who calls.",
			"type": "object", "additionalProperties": false, "properties": {"text": {"type": "string", "description": "Any text."}},
			"x-neuralis": {"operation": "demo.who", "transport": "embedded", "annotations": {"category": "read"}}}`,
		"demo/src/tools/who.ts": toolSource("v1"),
		"demo/src/routes/echo.ts": `export const pattern = "echo/:id", feature = "demo.read";
			export const GET = (req) => ({ status: 200, body: [req.session.userId, req.session.projectId, req.session.agentId, req.query] });
			export const PUT = (req) => ({ status: 201, body: typeof req.body });
			export const POST = (req) => req.body;`,
	}), "demo")
}

func TestServing(t *testing.T) {
	dir := wasmPackage(t)
	// The watcher takes a file outside the package that was written just before it started for a change.
	if err := os.Chtimes(filepath.Join(dir, "../lib/suffix.ts"), time.Time{}, time.Now().Add(-time.Hour)); err != nil {
		t.Fatal(err)
	}
	dev := startDev(t, dir, "--user", "ada")
	port := dev.url[strings.LastIndex(dev.url, ":"):]
	if dev.url != "http://127.0.0.1"+port {
		t.Fatalf("it listens on %s", dev.url)
	}

	t.Run("tools", func(*testing.T) {
		dev.expect("200 ada|hi|v1", "POST /tools/who", "\uFEFF"+`{"text": "hi"}`)
		dev.expect("200 ada||v1", "POST /tools/who", "")
		dev.expect(`200 "isError":true`, "POST /tools/who", `{"text": 1}`)
		dev.expect(`200 not JSON`, "POST /tools/who", `{`)
		dev.expect(`404 did you mean \"who\"`, "POST /tools/whu", "")
		dev.expect("405 POST", "GET /tools/who", "")
		dev.expect("413 8 MiB", "POST /tools/who", strings.Repeat(" ", sandbox.MaxPayload+1))
	})
	t.Run("routes", func(*testing.T) {
		dev.expect(`200 ["ada","local-project","local-agent",{"id":"a/b é","q":"1 2"}]`, "GET "+api+"echo/a%2Fb%20%C3%A9?q=1+2", "")
		dev.expect(`200 "id":"1"`, "GET /api/packages/%40acme%2Fdemo/echo/1", "")
		dev.expect(`200 ["u","p","a",`, "GET "+api+"echo/1", "", "X-Neuralis-User", "u", "X-Neuralis-Project", "p", "X-Neuralis-Agent", "a")
		dev.expect("200", "GET "+api+"echo/1", "", "X-Neuralis-Features", "other, demo.read")
		dev.expect("403 demo.read", "GET "+api+"echo/1", "", "X-Neuralis-Features", "")
		dev.expect(`201 "object"`, "PUT "+api+"echo/1", "{}")
		dev.expect(`201 "undefined"`, "PUT "+api+"echo/1", "a=1")
		dev.expect("404 no route", "GET "+api+"other", "")
		dev.expect("404 "+api, "GET /api/packages/@acme/demo2/echo/1", "")
		if header := dev.expect("405", "DELETE "+api+"echo/1", ""); !strings.Contains(header.Get("Allow"), "PUT") {
			t.Errorf("headers: %v", header)
		}
	})
	t.Run("responses", func(*testing.T) {
		post := "POST " + api + "echo/1"
		got, header := dev.send(post, `{"status": 200, "body": "a,b\n", "headers": {"content-type": "text/csv", "x-a": "1", "content-length": "99"}}`)
		if got != "200 a,b\n" || header.Get("Content-Type") != "text/csv" || header.Get("X-A") != "1" {
			t.Errorf("%q, with %v", got, header)
		}
		got, header = dev.send(post, `{"status": 200, "body": "a", "headers": {"Content-Type": "text/csv", "x-a": "1"}}`)
		if got != `200 "a"` || header.Get("Content-Type") != "application/json" || header.Get("X-A") != "" {
			t.Errorf("%q, with %v", got, header)
		}
		dev.expect("500", post, `{"status": 204, "body": 1}`)
		dev.expect("204", post, `{"status": 204, "headers": {"content-type": "text/plain"}}`)
		dev.expect("200 [1]", post, `{"status": 200, "body": "[1]", "headers": {"content-type": "application/json; charset=utf-8"}}`)
		dev.expect("500", post, `{"status": 101}`)
	})
	t.Run("other sites", func(*testing.T) {
		for _, path := range []string{"GET /", "POST /tools/who", "GET " + api + "echo/1"} {
			for _, host := range []string{"example.test" + port, "localhost.example.test", "127.0.0.1.example.test" + port} {
				dev.expect("403 Host", path, "", "Host", host)
			}
			for _, origin := range []string{"http://example.test" + port, "null", "http://localhost:1", "https://localhost" + port} {
				dev.expect("403 Origin", path, "", "Origin", origin)
			}
			dev.expect("403 another site", path, "", "Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "image")
			dev.expect("200", path, "", "Host", "localhost"+port, "Origin", "http://localhost"+port)
		}
		dev.expect("200 <!doctype html>", "GET /", "", "Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document")
	})
	if builds := strings.Count(dev.printed(), "built @acme/demo"); builds != 1 {
		t.Errorf("it built %d times with nothing changed:\n%s", builds, dev.printed())
	}
}

// The callers go on while the module is replaced under them.
func TestParallelCallersKeepTheirSessions(t *testing.T) {
	dir := wasmPackage(t)
	dev := startDev(t, dir, "--timeout", "1h")
	testenv.Write(t, dir, files{"src/tools/who.ts": toolSource("v2")})
	var callers sync.WaitGroup
	for i := range 32 {
		callers.Go(func() {
			user := fmt.Sprint("user", i)
			for got := ""; !strings.Contains(got, "|v2") && !t.Failed(); {
				dev.expect(`200 ["`+user+`",`, "GET "+api+"echo/1", "", "X-Neuralis-User", user)
				got, _ = dev.send("POST /tools/who", fmt.Sprintf(`{"text": "%d"}`, i), "X-Neuralis-User", user)
				if !strings.Contains(got, fmt.Sprintf(`"%s|%d|v`, user, i)) {
					t.Errorf("%s got %s", user, got)
				}
			}
		})
	}
	callers.Wait()
}

func TestTheLastGoodModuleIsServed(t *testing.T) {
	dir := wasmPackage(t)
	manifest := testenv.Read(t, dir, "package.json")
	testenv.Write(t, dir, files{"src/tools/who.ts": "export default ="})
	dev := startDev(t, dir)
	dev.expect("503 src/tools/who.ts:1:16", "POST /tools/who", "")
	change := func(changes files, answer string) {
		testenv.Write(t, dir, changes)
		dev.eventually("answers "+answer, func() bool {
			got, _ := dev.send("POST /tools/who", "")
			return strings.Contains(got, answer)
		})
	}
	change(files{"src/tools/who.ts": toolSource("v2")}, "|v2")

	testenv.Write(t, dir, files{"../lib/suffix.ts": "export const suffix = ;"})
	dev.await("suffix.ts:1:23: error")
	dev.expect("200 |v2", "POST /tools/who", "")
	testenv.Write(t, dir, files{"package.json": manifest[:20]})
	dev.await("json/syntax")
	dev.expect("200 |v2", "POST /tools/who", "")

	change(files{"package.json": manifest, "../lib/suffix.ts": `export const suffix = "+";`}, "|v2+")
	testenv.Write(t, dir, files{"skills/a/SKILL.md": "---\nname: a\n---\n"})
	dev.await("SKILL.md:")
}

func TestShutdownEndsACall(t *testing.T) {
	dir := wasmPackage(t)
	testenv.Write(t, dir, files{"src/tools/who.ts": `export default (args, ctx) => { ctx.log("spinning"); for (;;); }`})
	dev := startDev(t, dir, "--timeout", "1h")
	var caller sync.WaitGroup
	caller.Go(func() { dev.send("POST /tools/who", "") })
	dev.await("spinning")

	_, port, _ := net.SplitHostPort(strings.TrimPrefix(dev.url, "http://"))
	start(t, "dev", dir, "--port", port).await("choose another with --port")

	if status := dev.stop(); status != 0 {
		t.Errorf("exit status %d", status)
	}
	caller.Wait()
}

func TestBuildWatch(t *testing.T) {
	dir := wasmPackage(t)
	watch := start(t, "build", dir, "--watch")
	watch.await("1 tool, 1 route")
	testenv.Write(t, dir, files{"src/routes/more.ts": "export const pattern = ;"})
	watch.await("more.ts:1:24: error")
	testenv.Write(t, dir, files{"src/routes/more.ts": `export const pattern = "more", GET = () => ({ status: 200 });`})
	watch.await("1 tool, 2 routes")
	if err := os.RemoveAll(filepath.Join(dir, "src/routes")); err != nil {
		t.Fatal(err)
	}
	watch.await("1 tool, 0 routes")
	if status := watch.stop(); status != 0 {
		t.Errorf("exit status %d", status)
	}
}

func TestBuildUIWatch(t *testing.T) {
	dir := testenv.Dir(t, files{
		"package.json": `{"name": "demo", "neuralis": {"app": {"module": {"entry": "dist/app/host.js"}}}}`,
		"app/host.ts":  `export { installDemoHostComponents } from "./parts/install";`,
	})
	watch := start(t, "build", "ui", dir, "--watch", "--trust", "first-party")
	watch.await("was not built")
	testenv.Write(t, dir, files{"app/parts/install.ts": `export const installDemoHostComponents = () => "made later";`})
	watch.await("built the UI")
	if built := testenv.Read(t, dir, "dist/app/host.js"); !strings.Contains(built, "made later") {
		t.Errorf("host.js: %s", built)
	}
}

func TestIframeWidgets(t *testing.T) {
	widget := func(name, mode string) string {
		return fmt.Sprintf(`{"kind": "widget", "id": %q, "type": %[1]q, "component":
			{"renderer": "iframe", "url": "app/surfaces/widget/%[1]s/index.html", "assetMode": %q}}`, name, mode)
	}
	dir := testenv.Dir(t, files{
		"package.json":                     `{"name": "demo", "neuralis": {"app": {"surfaces": [` + widget("a", "bundle") + "," + widget("b", "self-contained") + `]}}}`,
		"app/surfaces/widget/a/index.html": "page a", "app/surfaces/widget/a/a.js": "script a", "app/surfaces/widget/a/.env": "",
		"app/surfaces/widget/b/index.html": "page b", "app/surfaces/widget/b/b.js": "", "app/shared/look.css": "shared",
	})
	if err := os.Symlink("../../package.json", filepath.Join(dir, "app/shared/out.json")); err != nil {
		t.Fatal(err)
	}
	dev := startDev(t, dir)
	for path, want := range map[string]string{
		"0/surface/index.html": "200 page a", "0/surface/a.js": "200 script a", "0/shared/look.css": "200 shared", "1/surface/index.html": "200 page b",
		"1/surface/b.js": "404", "1/shared/look.css": "404", "2/surface/index.html": "404",
		"0/surface/.env": "404", "0/shared/out.json": "404", "0/shared/..%2F..%2Fpackage.json": "404",
	} {
		dev.expect(want, "GET /_preview/frames/"+path, "")
	}
	dev.expect("404 wasm", "POST /tools/a", "")
}
