package dev

import (
	"cmp"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"mime"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"neuralis/internal/build/ui"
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
	handle("GET /_preview/host.js", s.hostScript)
	handle("GET /_preview/modules/{index}/{name...}", s.moduleFile)
	handle("GET /_preview/frames/{index}/{folder}/{name...}", s.frameFile)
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

// hostScript is bundled at each load of the page, so that it follows `npm install`.
func (s *Server) hostScript(*http.Request) answer {
	pkg := s.current().pkg
	if pkg == nil {
		return notFound()
	}
	script, err := ui.HostScript(pkg.Dir, s.options.UI)
	if err != nil {
		return refusal(http.StatusServiceUnavailable, "%v", err)
	}
	return fileAnswer("host.js", script)
}

func (s *Server) moduleFile(r *http.Request) answer {
	module, ok := indexed(s.current().Modules, r)
	if name := r.PathValue("name"); ok && ui.IsServed(name) {
		return packageFile(filepath.Join(module.dir, ui.Dir), name)
	}
	return notFound()
}

// frameFile lays an iframe widget's files out as the host does: app/shared is ../shared from the surface's folder.
func (s *Server) frameFile(r *http.Request) answer {
	snapshot := s.current()
	widget, ok := indexed(snapshot.Widgets, r)
	if !ok || widget.Frame == "" {
		return notFound()
	}
	surface, name := widget.surface, r.PathValue("name")
	switch folder := r.PathValue("folder"); {
	case folder == "surface" && (surface.Bundle || surface.Root+"/"+name == surface.Entry):
		return packageFile(snapshot.pkg.Abs(surface.Root), name)
	case folder == "shared" && surface.Bundle:
		return packageFile(snapshot.pkg.Abs("app/shared"), name)
	default:
		return notFound()
	}
}

func indexed[T any](list []T, r *http.Request) (item T, ok bool) {
	index, err := strconv.Atoi(r.PathValue("index"))
	if err != nil || index < 0 || index >= len(list) {
		return item, false
	}
	return list[index], true
}

// packageFile serves an ordinary file below dir: no dot-name, and no link that leaves.
func packageFile(dir, name string) answer {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return notFound()
	}
	defer func() { _ = root.Close() }()
	if info, err := fs.Stat(root.FS(), name); err != nil || !info.Mode().IsRegular() || strings.Contains("/"+name, "/.") {
		return notFound()
	}
	content, err := root.ReadFile(name)
	if err != nil {
		return notFound()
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
