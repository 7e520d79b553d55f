package web_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	"neuralis/internal/compiler"
	"neuralis/internal/testenv/guesttest"
)

// Each program in testdata prints the same in the guest as it does with Node's own globals.
func TestSameAsNode(t *testing.T) {
	programs := []string{"buffer", "clone", "console", "crypto", "encoding", "events", "fetch", "legacy", "params", "url"}
	var source strings.Builder
	for _, name := range programs {
		// A program is imported late, so that it runs in the call and not in the build.
		fmt.Fprintf(&source, "module.exports.%[1]s = async () => { await (await import('./testdata/%[1]s.js')).finish?.() };\n", name)
	}
	script := bundle(t, source.String(), map[string]string{"SERVER": strconv.Quote(echoServer(t))})
	sameAsNode(t, script, script, programs)
}

// sameAsNode compares what each export prints under every compiler with what it prints in Node.
func sameAsNode(t *testing.T, script, forNode []byte, exports []string) {
	t.Helper()
	want := map[string][]string{}
	for _, name := range exports {
		want[name] = runInNode(t, forNode, name)
	}
	guesttest.EachCompiler(t, func(t *testing.T, with compiler.Compiler) {
		guest := guesttest.Open(t, with, script)
		for _, name := range exports {
			t.Run(name, func(t *testing.T) {
				compareLines(t, guest.Lines(t, name), want[name])
			})
		}
	})
}

func compareLines(t *testing.T, got, want []string) {
	t.Helper()
	const maxReported = 20
	if len(got) != len(want) {
		t.Errorf("the guest printed %d lines and Node %d", len(got), len(want))
	}
	differences := 0
	for i := range min(len(got), len(want)) {
		if got[i] == want[i] {
			continue
		}
		if differences++; differences <= maxReported {
			t.Errorf("line %d\nguest: %s\n node: %s", i+1, got[i], want[i])
		}
	}
	t.Logf("%d of %d lines differ", differences, len(want))
}

// echoServer gives the address of a server that answers /echo with the request that it got.
func echoServer(t *testing.T) string {
	t.Helper()
	mux := http.NewServeMux()
	mux.HandleFunc("/empty", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	mux.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			t.Error(err)
		}
		_, _ = fmt.Fprintf(w, "%s %s %s %s %s", r.Method, r.RequestURI, r.Header.Get("Content-Type"), r.Header.Get("X-Note"), body)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL
}
