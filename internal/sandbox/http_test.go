package sandbox

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"testing"
	"time"

	"neuralis/internal/kernel"
	"neuralis/internal/sandbox/guard"
)

// standInNetwork resolves every name to one public address, and connects every dial to the test's own server.
func standInNetwork(t *testing.T, handler http.HandlerFunc) guard.Guard {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return guard.Guard{
		Resolve: func(context.Context, string, string) ([]netip.Addr, error) {
			return []netip.Addr{netip.MustParseAddr("93.184.216.34")}, nil
		},
		Dial: func(ctx context.Context, _, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, "tcp", server.Listener.Addr().String())
		},
	}
}

func unusedNetwork(t *testing.T) guard.Guard {
	return standInNetwork(t, func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s reached the network", r.URL) })
}

func TestTheAllowListEndsTheInstance(t *testing.T) {
	for _, c := range []struct {
		trust    kernel.Trust
		url, why string
	}{
		{kernel.Untrusted, "http://api.example.com/", "an untrusted package may not make HTTP requests"},
		{kernel.Untrusted, "http://api.example.com/100%", "an untrusted package may not make HTTP requests"},
		{kernel.Trusted, "ftp://api.example.com/", `"ftp://api.example.com/" cannot be requested`},
		{kernel.Trusted, "http:///path", `"http:///path" cannot be requested`},
	} {
		l := openLab(t, Settings{Trust: c.trust, Guard: unusedNetwork(t)})
		l.want("request", fmt.Sprintf(`{"url": %q}`, c.url), `failed: the tool "lab" ended the instance: `+c.why)
		l.want("echo", "1", "failed: the package no longer serves, since an earlier call ended its instance: "+c.why)
	}
}

func TestTrustedRequestsPassTheGuard(t *testing.T) {
	l := openLab(t, Settings{Trust: kernel.Trusted, Guard: standInNetwork(t, func(w http.ResponseWriter, r *http.Request) {
		switch body, _ := io.ReadAll(r.Body); r.URL.Path {
		case "/away":
			http.Redirect(w, r, "http://api.example.com:9000/", http.StatusFound)
		case "/hang":
			<-r.Context().Done()
		default:
			fmt.Fprint(w, r.Method, r.Header["X-Key"], string(body))
		}
	})})
	l.want("request", `{"url": "http://api.example.com/", "method": "PUT", "headers": {"x-key": "k"}, "body": "é"}`, `[200,"PUT[k]é"]`)
	l.want("request", `{"url": "http://api.example.com/away"}`, `[403,"Forbidden"]`)
	l.logged("gets a 403: port 9000 cannot be reached")
	l.want("request", `{"url": "http://api.example.com/", "method": "TRACE"}`, `[405,`)
	l.want("request", `{"url": "http://api.example.com/", "body": "dropped"}`, `[200,"GET[]"]`)
	l.want("request", `{"url": "http://api.example.com/up/../away"}`, `[403,`)
	l.want("counts", "0", "[1,6]")
	const unread = `failed: the tool "lab" made an HTTP request that the sandbox cannot read: `
	l.want("request", `{"url": "http://api.example.com/100%"}`, unread+`"http://api.example.com/100%": invalid URL escape`)
	l.want("request", `{"url": "http://api.example.com/", "method": "A B"}`, unread+`invalid method "A B"`)
	l.settings.Timeout = 50 * time.Millisecond
	l.want("request", `{"url": "http://api.example.com/hang"}`, `failed: the tool "lab" timed out`)
}

func TestARedirectThatFetchRulesOutFailsTheCall(t *testing.T) {
	for _, mode := range []string{"manual", "error"} {
		l := openLab(t, Settings{Trust: kernel.Trusted, Guard: standInNetwork(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/old" {
				http.Redirect(w, r, "/new", http.StatusFound)
			}
		})})
		l.want("fetch", fmt.Sprintf(`["http://api.example.com/new", %q]`, mode), "200")
		l.want("fetch", `["http://api.example.com/old"]`, "200")
		l.want("fetch", fmt.Sprintf(`["http://api.example.com/old", %q]`, mode), fmt.Sprintf(`failed: the tool "lab" ended the instance: fetch was given redirect: %q`, mode))
	}
}

func TestAScenarioKeepsRequestsOffTheNetwork(t *testing.T) {
	l := openLab(t, Settings{Guard: unusedNetwork(t), Scenario: scenarioOf(t, `"trust": "trusted", "http": [
		{"url": "https://api.example.com/rates", "status": 302, "body": "moved"},
		{"url": "https://api.example.com:9000/rates"}, {"url": "http://metadata.google.internal/"}]`)})
	l.want("request", `{"url": "https://api.example.com/rates"}`, `[302,"moved"]`)
	l.want("request", `{"url": "https://api.example.com:9000/rates"}`, `[403,`)
	l.want("request", `{"url": "http://metadata.google.internal/"}`, `[403,`)
	l.want("request", `{"url": "http://api.example.com/other?a=b"}`, `[502,`)
	l.logged(`{"method": "GET", "url": "http://api.example.com/other?a=b", "status": 200, "body": ""}`)
}
