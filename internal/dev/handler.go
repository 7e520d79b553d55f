package dev

import (
	"embed"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"

	"neuralis/internal/dev/preview"
	"neuralis/internal/diag"
	"neuralis/internal/document"
)

const (
	routesPrefix = "/api/packages/"
	toolsPrefix  = "/tools/"
)

func (s *Server) handler() http.Handler {
	pages, protocol, bench := s.pagesHandler(), s.mcp.Handler(), s.workbenchHandler()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		// These two stay clear of ServeMux, which would redirect a path with "//" or "." in it.
		switch {
		case strings.HasPrefix(r.URL.Path, routesPrefix):
			s.serveRoute(w, r)
		case r.Header.Get(preview.CallerHeader) != "":
			refusal(http.StatusNotFound, "the host has no %s; a widget calls routes, under %s", diag.Quote(r.URL.Path), routesPrefix).write(w)
		case strings.HasPrefix(r.URL.Path, toolsPrefix):
			s.serveCall(w, r, s.callTool)
		case r.URL.Path == "/mcp":
			protocol.ServeHTTP(w, r)
		case strings.HasPrefix(r.URL.Path, workbenchPrefix):
			bench.ServeHTTP(w, r)
		default:
			pages.ServeHTTP(w, r)
		}
	})
}

// refuseForeign keeps other sites out. Listening on loopback does not, since any page in the author's browser can send
// requests here: under its own name through DNS rebinding, which Host shows, or plainly, which the other two headers show.
func refuseForeign(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		here := &url.URL{Host: r.Host}
		site := r.Header.Get("Sec-Fetch-Site")
		followsLinkToPage := r.URL.Path == "/" && r.Header.Get("Sec-Fetch-Dest") == "document"
		if !isLoopback(here.Hostname()) {
			refusal(http.StatusForbidden, "the Host %s is refused; use 127.0.0.1 or localhost", diag.Quote(r.Host)).write(w)
			return
		}
		// A sandboxed frame is no site's, so the secret in its files' address is their only guard.
		if strings.HasPrefix(r.URL.Path, preview.AssetsPrefix) {
			next.ServeHTTP(w, r)
			return
		}
		for _, origin := range r.Header.Values("Origin") {
			if from, err := url.Parse(origin); err != nil || from.Scheme != "http" || !isLoopback(from.Hostname()) || from.Port() != here.Port() {
				refusal(http.StatusForbidden, "the Origin %s is refused; only this server's own pages may call it", diag.Quote(origin)).write(w)
				return
			}
		}
		if (site == "cross-site" || site == "same-site") && !followsLinkToPage {
			refusal(http.StatusForbidden, "a request from another site is refused; only this server's own pages may call it").write(w)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func isLoopback(name string) bool {
	return strings.EqualFold(name, "localhost") || net.ParseIP(name).IsLoopback()
}

// An answer is a whole response.
type answer struct {
	status  int
	body    []byte
	headers map[string]string // a Content-Type among them replaces JSON's
	remark  string            // for the log
}

func refusal(status int, format string, args ...any) answer {
	text := fmt.Sprintf(format, args...)
	return answer{status: status, body: []byte(`{"error":` + document.QuoteJSON(text) + "}"), remark: text}
}

func (a answer) write(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/json")
	for name, value := range a.headers {
		w.Header().Set(name, value)
	}
	// Framing is the server's: a wrong length would leave the caller waiting.
	w.Header().Del("Content-Length")
	w.Header().Del("Transfer-Encoding")
	w.WriteHeader(a.status)
	_, _ = w.Write(a.body) // the caller may have gone, or the status may allow no body
}

//go:embed page/*.html page/*.css page/*.ts
var page embed.FS

func (s *Server) pagesHandler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /{$}", preview.Page(page))
	mux.Handle("GET /_preview/page/{name}", preview.Page(page))
	mux.Handle("/_preview/", s.preview)
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { notFound().write(w) })
	mux.HandleFunc("GET /_preview/events", s.streamSnapshots)
	return mux
}

func notFound() answer {
	return refusal(http.StatusNotFound, "nothing is there; try /, %s<id>/<path> or POST %s<name>", routesPrefix, toolsPrefix)
}

// streamSnapshots sends the current snapshot and each later one, as server-sent events.
func (s *Server) streamSnapshots(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	for {
		snapshot := s.current()
		text, _ := json.Marshal(snapshot) // strings and booleans always encode
		fmt.Fprintf(w, "retry: 500\ndata: %s\n\n", text)
		if http.NewResponseController(w).Flush() != nil {
			return
		}
		select {
		case <-snapshot.outdated:
		case <-r.Context().Done():
			return
		case <-s.lifetime.Done():
			return
		}
	}
}
