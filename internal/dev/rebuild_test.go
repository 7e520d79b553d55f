package dev_test

import (
	"bufio"
	"context"
	"errors"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"neuralis/internal/testenv"
)

// counterSource adds one to a stored number. With the text "hold", it stops half way until the file "go" appears.
func counterSource(version string) string {
	return `export default (args, ctx) => {
  const stored = ctx.data.read("n"), n = (stored.ok ? +stored.content : 0) + 1;
  if (args.text === "hold") { ctx.log("holding"); while (!ctx.data.read("go").ok); }
  ctx.data.write("n", "" + n);
  return { content: [{ type: "text", text: "` + version + ` counts " + n }] };
};`
}

func TestCallsTakeTurnsAcrossARebuild(t *testing.T) {
	dir := wasmPackage(t)
	testenv.Write(t, dir, files{"src/tools/who.ts": counterSource("v1")})
	dev := startDev(t, dir, "--timeout", "1h")
	var callers sync.WaitGroup
	callers.Go(func() { dev.expect("200 v1 counts 1", "POST /tools/who", `{"text": "hold"}`) })
	dev.await("holding")
	testenv.Write(t, dir, files{"src/tools/who.ts": counterSource("v2")})
	dev.await("built @acme/demo")
	callers.Go(func() { dev.expect("200 v2 counts 2", "POST /tools/who", "") })

	// A request that is sent whole, by a client that then leaves.
	connection, err := new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(dev.url, "http://"))
	testenv.Must(t, err)
	// An earlier request lets the server learn whose the connection is.
	_, err = connection.Write([]byte("HEAD / HTTP/1.1\r\nHost: localhost\r\n\r\n"))
	testenv.Must(t, err)
	response, err := http.ReadResponse(bufio.NewReader(connection), &http.Request{Method: http.MethodHead})
	testenv.Must(t, err)
	testenv.Must(t, response.Body.Close())
	_, err = connection.Write([]byte("POST /tools/who HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2\r\n\r\n{}"))
	testenv.Must(t, errors.Join(err, connection.Close()))
	dev.await("dropped")

	testenv.Write(t, dir, files{".neuralis/data/go": ""})
	callers.Wait()
	dev.expect("200 v2 counts 3", "POST /tools/who", "")
}

func TestAnAbandonedCallDoesNotHoldUpItsRepair(t *testing.T) {
	dir := wasmPackage(t)
	testenv.Write(t, dir, files{"src/tools/who.ts": counterSource("v1")})
	dev := startDev(t, dir, "--timeout", "1h")
	ctx, hangUp := context.WithCancel(t.Context())
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, dev.url+"/tools/who", strings.NewReader(`{"text": "hold"}`))
	testenv.Must(t, err)
	go func() {
		if response, err := http.DefaultTransport.RoundTrip(request); err == nil {
			_ = response.Body.Close()
		}
	}()
	dev.await("holding")
	hangUp()
	testenv.Write(t, dir, files{"src/tools/who.ts": counterSource("v2")})
	dev.await("built @acme/demo")
	dev.expect("200 v2 counts 1", "POST /tools/who", "")
}

func TestChangesOutsideThePackage(t *testing.T) {
	const value = `export const suffix = "";`
	const paths = `{"compilerOptions": {"paths": {"@far/*": ["../far/*"]}}}`
	for name, c := range map[string]struct {
		specifier     string
		before, after files
	}{
		"a file in a new folder": {"../../../far/away/v", nil, files{"far/away/v.ts": value}},
		"an index":               {"../../../lib/v", nil, files{"lib/v/index.ts": value}},
		"an alias's target":      {"@far/v", files{"demo/tsconfig.json": paths}, files{"far/v.ts": value}},
		"a base tsconfig.json": {
			"@far/v", files{"demo/tsconfig.json": `{"extends": "../base/all.json"}`, "base/all.json": "{}", "far/v.ts": value}, files{"base/all.json": paths},
		},
		"a missing base tsconfig.json": {"@far/v", files{"demo/tsconfig.json": `{"extends": "../base/all"}`, "far/v.ts": value}, files{"base/all.json": paths}},
		"a linked package.json": {
			"linked", files{"linked/package.json": `{"name": "linked"}`, "linked/out/v.js": value}, files{"linked/package.json": `{"main": "out/v.js"}`},
		},
		"a linked package's output": {"linked", files{"linked/package.json": `{"name": "linked", "main": "dist/v.js"}`}, files{"linked/dist/v.js": value}},
		"an install in a workspace": {"hoisted", files{"package.json": "{}"}, files{"node_modules/hoisted/index.js": value}},
	} {
		t.Run(name, func(t *testing.T) {
			dir := wasmPackage(t)
			root := filepath.Dir(dir)
			testenv.Write(t, root, files{".git/HEAD": "ref: refs/heads/main\n"}) // data is read only from within the repository
			testenv.Write(t, root, c.before)
			testenv.Write(t, dir, files{"node_modules/.keep": "", "src/tools/who.ts": strings.Replace(toolSource("v1"), "../../../lib/suffix", c.specifier, 1)})
			testenv.Must(t, os.Symlink("../../linked", filepath.Join(dir, "node_modules/linked")))
			watch := start(t, "build", dir, "--watch")
			watch.await("build/unresolved-import")
			watch.await("Watching")
			testenv.Write(t, root, c.after)
			watch.await("1 tool, 1 route")
		})
	}
}
