package dev

import (
	"cmp"
	"embed"
	"encoding/json"
	"fmt"
	"mime"
	"net/http"
	"path"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

//go:embed page/*.html page/*.css page/*.ts
var page embed.FS

func (s *Server) previewHandler() http.Handler {
	mux := http.NewServeMux()
	handle := func(pattern string, serve func(*http.Request) answer) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) { serve(r).write(w) })
	}
	handle("GET /{$}", func(*http.Request) answer { return pageFile("index.html") })
	handle("GET /_preview/page/{name}", func(r *http.Request) answer { return pageFile(r.PathValue("name")) })
	mux.Handle("/_preview/", s.stage)
	handle("/", func(*http.Request) answer { return notFound() })
	mux.HandleFunc("GET /_preview/events", s.streamSnapshots)
	return mux
}

func notFound() answer {
	return refusal(http.StatusNotFound, "nothing is there; try /, %s<id>/<path> or POST %s<name>", routesPrefix, toolsPrefix)
}

func fileAnswer(name string, content []byte) answer {
	// The system's table calls .ts a video, and on Windows may call .js plain text.
	const script = "text/javascript; charset=utf-8"
	extension := strings.ToLower(path.Ext(name))
	known := map[string]string{".js": script, ".mjs": script, ".ts": script, ".css": "text/css; charset=utf-8"}
	kind := cmp.Or(known[extension], mime.TypeByExtension(extension), "application/octet-stream")
	return answer{status: http.StatusOK, body: content, headers: map[string]string{"Content-Type": kind}}
}

func pageFile(name string) answer {
	content, err := page.ReadFile("page/" + name)
	if err != nil {
		return notFound()
	}
	if path.Ext(name) == ".ts" {
		content = api.Transform(string(content), api.TransformOptions{Loader: api.LoaderTS, Target: api.ES2022}).Code
	}
	return fileAnswer(name, content)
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
