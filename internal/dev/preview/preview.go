// Package preview serves the preview: a page that plays the host's workspace for one package.
// It is a document of its own, so that the package's styles and Tailwind's reset reach nothing else.
package preview

import (
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"mime"
	"net/http"
	"path"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/evanw/esbuild/pkg/api"

	"neuralis/internal/build/ui"
	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/pinned"
	"neuralis/internal/sandbox"
)

const pagePrefix = "/_preview/stage/"

//go:embed page/*.html page/*.css page/*.ts
var page embed.FS

// Options are what a preview is made with.
type Options struct {
	UI    ui.Options
	Log   io.Writer // gets the page's errors and warnings, from many goroutines
	Style diag.Style
	// ScenarioCaller returns the caller of a scenario of the package in dir, or says why it has no such scenario.
	ScenarioCaller func(ctx context.Context, dir, name string) (sandbox.Session, error)
}

// A Preview is an http.Handler for paths below /_preview/. It is safe for concurrent use.
type Preview struct {
	http.Handler
	options   Options
	scene     atomic.Pointer[scene] // nil until the first Show
	libraries map[string]func() (pinned.Files, error)
	answers   answers
	closed    <-chan struct{}
}

// New returns an empty preview. The context bounds its streams, and its fetches of pinned packages.
func New(ctx context.Context, options Options) *Preview {
	mux := http.NewServeMux()
	s := &Preview{Handler: mux, options: options, libraries: map[string]func() (pinned.Files, error){}, closed: ctx.Done()}
	s.answers.changed = make(chan struct{})
	for _, library := range []pinned.Package{pinned.Tailwind, pinned.Icons, pinned.BrandIcons} {
		s.libraries[library.Name] = loader(ctx, library)
	}
	handle := func(pattern string, serve func(*scene, http.ResponseWriter, *http.Request)) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if scene := s.scene.Load(); scene != nil {
				serve(scene, w, r)
			} else {
				http.Error(w, "the package has not loaded yet", http.StatusServiceUnavailable)
			}
		})
	}
	mux.HandleFunc("GET "+pagePrefix+"{$}", serveStage)
	// The addresses mirror the folders, so that the preview can import from the workbench's page.
	mux.Handle("GET "+pagePrefix+"page/{name}", Page(page))
	mux.HandleFunc("GET /_preview/libraries/{library}/{name...}", s.serveLibrary)
	mux.HandleFunc("GET /_preview/answers", s.streamAnswers)
	handle("GET /_preview/scene", s.serveView)
	handle("GET /_preview/host.js", s.serveHostScript)
	handle("GET /_preview/modules/{index}/{name...}", (*scene).serveModule)
	handle("GET /_preview/dock/{index}", (*scene).serveDockImage)
	handle("GET /_preview/frames/{index}/{folder}/{name...}", s.serveFrame)
	handle("GET "+AssetsPrefix+"{secret}/{folder}/{name...}", s.serveAsset)
	handle("POST /_preview/errors", s.traceError)
	return s
}

// loader returns a function that loads a library once. After a failure it tries again, since the network may be back.
func loader(ctx context.Context, library pinned.Package) func() (pinned.Files, error) {
	var mutex sync.Mutex
	var loaded pinned.Files
	return func() (pinned.Files, error) {
		mutex.Lock()
		defer mutex.Unlock()
		if loaded != nil {
			return loaded, nil
		}
		files, err := library.Load(ctx)
		if err == nil {
			loaded = files
		}
		return files, err
	}
}

// Show replaces what the preview shows. The modules are in the order of loading. The caller is for a page that names none.
func (s *Preview) Show(ctx context.Context, pkg *kernel.Package, modules []ui.Module, caller sandbox.Session) error {
	next := newScene(pkg, modules, caller)
	if last := len(modules) - 1; last >= 0 && modules[last].Built {
		var err error
		if next.Modules[last].readable, err = ui.Readable(ctx, pkg, s.options.UI); err != nil {
			return err
		}
	}
	// Fetch ahead of the first view, without holding up the build. serveLibrary reports a failure.
	for name, needed := range map[string]bool{pinned.Tailwind.Name: len(modules) > 0, pinned.Icons.Name: len(next.dock) > 0} {
		if needed {
			go func() { _, _ = s.libraries[name]() }()
		}
	}
	s.scene.Store(next)
	return nil
}

func (s *Preview) warn(format string, args ...any) {
	fmt.Fprintln(s.options.Log, s.options.Style.Severity(diag.Warning, "warning:"), diag.Printable(fmt.Sprintf(format, args...)))
}

func (s *Preview) serveLibrary(w http.ResponseWriter, r *http.Request) {
	load, name := s.libraries[r.PathValue("library")], r.PathValue("name")
	if load == nil {
		http.NotFound(w, r)
		return
	}
	switch files, err := load(); {
	case err != nil:
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
	case files[name] == nil:
		http.NotFound(w, r)
	default:
		sendFile(w, name, files[name])
	}
}

// serveHostScript bundles at each load of the page, so that it follows `npm install`.
func (s *Preview) serveHostScript(scene *scene, w http.ResponseWriter, _ *http.Request) {
	script, err := ui.HostScript(scene.pkg, s.options.UI)
	if err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	sendFile(w, "host.js", script)
}

// itemAt returns the item at an index from an address, or nil.
func itemAt[T any](list []*T, digits string) *T {
	index, err := strconv.Atoi(digits)
	if err != nil || index < 0 || index >= len(list) {
		return nil
	}
	return list[index]
}

func sendJSON(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(value) // the browser may have gone
}

// sendFile sends content with the media type of its name.
func sendFile(w http.ResponseWriter, name string, content []byte) {
	// The system's table calls .ts a video, and on Windows may call .js plain text.
	const script = "text/javascript; charset=utf-8"
	extension := strings.ToLower(path.Ext(name))
	known := map[string]string{".js": script, ".mjs": script, ".ts": script, ".css": "text/css; charset=utf-8", ".map": "application/json"}
	w.Header().Set("Content-Type", cmp.Or(known[extension], mime.TypeByExtension(extension), "application/octet-stream"))
	_, _ = w.Write(content) // the browser may have gone
}

// Page serves the file of the folder page/ that a request's {name} names, or else index.html. It compiles TypeScript.
func Page(files fs.FS) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		name := cmp.Or(r.PathValue("name"), "index.html")
		content, err := fs.ReadFile(files, "page/"+name)
		if err != nil {
			http.NotFound(w, r)
			return
		}
		if path.Ext(name) == ".ts" {
			content = api.Transform(string(content), api.TransformOptions{Loader: api.LoaderTS, Target: api.ES2022}).Code
		}
		sendFile(w, name, content)
	}
}
