package preview

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"
	"golang.org/x/net/html"

	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/vfs"
)

// AssetsPrefix starts the address of a frame's files. A secret follows it, which only the frame's own page holds.
const AssetsPrefix = "/_preview/assets/"

const sharedFolder = "app/shared"

// An opening is one load of a frame's page. The host's caps count for each.
type opening struct {
	surface *kernel.Surface

	mutex  sync.Mutex
	served map[string]bool
	bytes  int
}

// serveFrame serves a surface's page under the host's content policy.
func (s *Preview) serveFrame(scene *scene, w http.ResponseWriter, r *http.Request) {
	shown, name := itemAt(scene.surfaces, r.PathValue("index")), r.PathValue("name")
	if shown == nil || shown.Frame == "" {
		http.NotFound(w, r)
		return
	}
	surface := shown.declared
	if r.PathValue("folder") != "surface" || surface.Root+"/"+name != surface.Entry {
		s.sendAsset(scene, &opening{surface: surface, served: map[string]bool{}}, w, r)
		return
	}
	content, err := readServed(scene.pkg.Abs(surface.Root), name, kernel.MaxAssetSize)
	if err != nil {
		http.Error(w, fmt.Sprintf("The host would not serve %s: %v.", surface.Entry, err), http.StatusNotFound)
		return
	}
	scene.framed.Store(surface.Entry, content)
	head, assets := "<script>"+reporter()+"</script>", ""
	if surface.Bundle {
		assets = "http://" + r.Host + AssetsPrefix + scene.open(surface) + "/"
		head = `<base href="` + html.EscapeString(assets+(&url.URL{Path: "surface/" + name}).EscapedPath()) + `">` + head
	}
	if extension := strings.ToLower(path.Ext(name)); extension == ".html" || extension == ".htm" {
		content = withHead(withOpenScripts(content), head)
	}
	w.Header().Set("Content-Security-Policy", contentPolicy(assets))
	sendFile(w, name, content)
}

// contentPolicy admits what is inline, and what lies below assets, which may be "".
func contentPolicy(assets string) string {
	policy := "sandbox allow-scripts allow-forms; default-src 'none'; form-action 'none'; script-src 'unsafe-inline' %[1]s; " +
		"style-src 'unsafe-inline' %[1]s; img-src data: blob: %[1]s; font-src data: %[1]s"
	if assets != "" {
		policy += "; connect-src %[1]s"
	}
	return strings.TrimSpace(fmt.Sprintf(policy, assets))
}

// reporter is page/frame.ts on one line, so that the page's own lines keep their numbers.
var reporter = sync.OnceValue(func() string {
	source, _ := page.ReadFile("page/frame.ts") // it is embedded
	options := api.TransformOptions{Loader: api.LoaderTS, Format: api.FormatIIFE, MinifyWhitespace: true}
	return strings.TrimSpace(string(api.Transform(string(source), options).Code))
})

// prologue matches what must stay first in a page, lest the browser use quirks mode.
var prologue = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?is)^\x{FEFF}?(?:(?:\s|<!--.*?-->|<\?xml[^>]*>)*<!doctype[^>]*>)?`)
})

// withHead puts elements ahead of all of a page's own. The host adds nothing to a UTF-16 page.
func withHead(page []byte, head string) []byte {
	if bytes.HasPrefix(page, []byte{0xFF, 0xFE}) || bytes.HasPrefix(page, []byte{0xFE, 0xFF}) {
		return page
	}
	end := len(prologue().Find(page))
	return slices.Concat(page[:end], []byte(head), page[end:])
}

// withOpenScripts marks a page's scripts as crossorigin. A sandboxed page has no origin, so without that
// the browser reports their errors as "Script error.", and their rejections not at all.
func withOpenScripts(page []byte) []byte {
	const tag = "<script"
	var marked []byte
	for tokens := html.NewTokenizer(bytes.NewReader(page)); ; {
		kind := tokens.Next()
		start := len(marked)
		marked = append(marked, tokens.Raw()...)
		if kind == html.ErrorToken {
			return marked
		}
		if name, _ := tokens.TagName(); kind == html.StartTagToken && string(name) == tag[1:] {
			marked = slices.Insert(marked, start+len(tag), []byte(" crossorigin")...)
		}
	}
}

func (s *Preview) serveAsset(scene *scene, w http.ResponseWriter, r *http.Request) {
	stored, _ := scene.openings.Load(r.PathValue("secret"))
	opened, ok := stored.(*opening)
	if !ok {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Access-Control-Allow-Origin", "*")
	s.sendAsset(scene, opened, w, r)
}

// rootOf lays a bundle out as the host does: app/shared is ../shared from the surface's folder. Any other folder gives "".
func rootOf(surface *kernel.Surface, folder string) string {
	return map[string]string{"surface": surface.Root, "shared": sharedFolder}[folder]
}

func (s *Preview) sendAsset(scene *scene, opened *opening, w http.ResponseWriter, r *http.Request) {
	root, name := rootOf(opened.surface, r.PathValue("folder")), r.PathValue("name")
	if root == "" || !opened.surface.Bundle {
		http.NotFound(w, r)
		return
	}
	content, err := readServed(scene.pkg.Abs(root), name, kernel.MaxAssetSize)
	if err == nil {
		err = opened.admit(root+"/"+name, len(content))
	}
	if err != nil {
		s.warn("the host would answer 404 for %s/%s: %v", root, name, err)
		http.Error(w, err.Error(), http.StatusNotFound)
		return
	}
	scene.framed.Store(root+"/"+name, content)
	// An SVG that is opened as a page must not run as this server's own.
	w.Header().Set("Content-Security-Policy", "sandbox")
	sendFile(w, name, content)
}

func (o *opening) admit(file string, size int) error {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	switch {
	case o.served[file]:
		return nil
	case !kernel.IsSubresource(file):
		return fmt.Errorf("a page can load only %s", strings.Join(kernel.SubresourceTypes, ", "))
	case len(o.served) == kernel.MaxPageFiles || o.bytes+size > kernel.MaxPageSize:
		return fmt.Errorf("a page can load %d files, and %s in all", kernel.MaxPageFiles, diag.Size(kernel.MaxPageSize))
	}
	o.served[file], o.bytes = true, o.bytes+size
	return nil
}

// readServed reads an ordinary file below dir: no dot-name, no link that leaves, and nothing private.
func readServed(dir, name string, limit int64) ([]byte, error) {
	errAbsent := errors.New("its folder has no such file")
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, errAbsent
	}
	defer func() { _ = root.Close() }()
	info, err := fs.Stat(root.FS(), name)
	if err != nil || !info.Mode().IsRegular() || strings.Contains("/"+name, "/.") {
		return nil, errAbsent
	}
	if info.Size() > limit {
		return nil, fmt.Errorf("it is larger than %s", diag.Size(limit))
	}
	if withheld := vfs.Disk.Confined(dir).CheckReference(filepath.Join(dir, name), vfs.AsCode); withheld != nil {
		return nil, withheld
	}
	return root.ReadFile(name)
}
