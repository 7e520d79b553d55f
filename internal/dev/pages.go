package dev

import (
	"embed"
	"encoding/json"
	"fmt"
	"net/http"

	"neuralis/internal/dev/preview"
)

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
