package preview

import (
	"cmp"
	"io/fs"
	"mime"
	"net/http"
	"path"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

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
