//go:build unix

package build

import (
	"context"
	"errors"
	"io"
	"net"
	"strings"
	"testing"
	"time"

	"neuralis/internal/hostkit"
	"neuralis/internal/testenv"
)

// standIn is a kernel whose builder is the script.
func standIn(t *testing.T, script string) *hostkit.Kit {
	return &hostkit.Kit{Dir: testenv.Dir(t, map[string]string{builderFile: script})}
}

func TestFailures(t *testing.T) {
	const writes = `const fs = require("fs"); fs.mkdirSync("dist"); for (const name of `
	for _, c := range []struct {
		script, want string
		timeout      time.Duration
	}{
		{`console.log("one"); console.error("two"); process.exit(3)`, "failed (exit status 3):\none\ntwo", 0},
		{`setInterval(() => {}, 1000)`, "timed out after 1ms", time.Millisecond},
		{writes + `["package.wasm", "index.js", "plugin-interface.d.ts"]) fs.writeFileSync("dist/" + name, "")`, "wrote no dist/routes.json", 0},
		{writes + `["package.wasm", "index.js", "plugin-interface.d.ts", "routes.json"]) fs.writeFileSync("dist/" + name, "")`, "is not a WebAssembly module", 0},
	} {
		_, err := HostBuild{Kernel: standIn(t, c.script), Timeout: c.timeout}.Build(t.Context(), t.TempDir(), nil)
		if failure, ok := errors.AsType[*hostFailure](err); !ok || !strings.HasSuffix(failure.Message, c.want) {
			t.Errorf("%s: got %v, want %q", c.script, err, c.want)
		}
	}
}

func TestAnInterruptEndsWhatTheBuilderStarted(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testenv.Must(t, err)
	defer func() { _ = listener.Close() }()
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	kernel := standIn(t, `require("child_process").spawnSync(process.execPath, ["-e", "net.connect(`+port+`, '127.0.0.1')"])`)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	ended := make(chan error, 1)
	go func() {
		_, err := HostBuild{Kernel: kernel}.Build(ctx, t.TempDir(), nil)
		_ = listener.Close()
		ended <- err
	}()
	child, err := listener.Accept()
	testenv.Must(t, err)
	interrupt()
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	_, _ = io.ReadAll(child) // returns only once the child has died
}

func TestWithoutNode(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if err := (HostBuild{Kernel: standIn(t, "")}).Usable(); err == nil || !strings.Contains(err.Error(), "needs Node") {
		t.Errorf("got %v", err)
	}
}
