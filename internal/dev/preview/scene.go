package preview

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"neuralis/internal/build/ui"
	"neuralis/internal/kernel"
	"neuralis/internal/sandbox"
)

// A scene is what the preview has of one build, for all callers.
type scene struct {
	Build              string    `json:"build"` // tells this scene from others
	Name               string    `json:"name"`
	HasPlatformLibrary bool      `json:"hasPlatformLibrary"`
	Modules            []*module `json:"modules"`
	Classes            []string  `json:"classes"`

	surfaces []*surface
	dock     []*dockEntry
	caller   sandbox.Session // from the flags
	pkg      *kernel.Package
	openings sync.Map // each *opening, by its secret
	framed   sync.Map // the bytes that frames were last sent, by the file's path in the package
}

type module struct {
	Name    string   `json:"name"`
	Built   bool     `json:"built"`
	Imports []string `json:"imports"`
	Entry   string   `json:"entry"`
	CSS     string   `json:"css,omitempty"`

	dir      string
	readable map[string][]byte // nil for another package's, which is served from its dist/
}

// A surface is a widget or a card.
type surface struct {
	Kind      string   `json:"kind"`
	ID        string   `json:"id"`
	Type      string   `json:"type"`
	Title     string   `json:"title"`
	Renderer  string   `json:"renderer"`
	Import    string   `json:"import,omitempty"`
	URL       string   `json:"url,omitempty"`
	Frame     string   `json:"frame,omitempty"`
	Singleton bool     `json:"singleton"`
	Tools     []string `json:"tools,omitempty"`
	Lacks     []string `json:"lacks,omitempty"`

	declared *kernel.Surface
}

type dockEntry struct {
	Label   string `json:"label"`
	Icon    string `json:"icon"`
	Brand   string `json:"brand,omitempty"`
	Image   string `json:"image,omitempty"`
	Color   string `json:"color,omitempty"`
	Section string `json:"section"`
	Dock    string `json:"dock"`
	Widget  string `json:"widget,omitempty"`
	Title   string `json:"title,omitempty"`
	Action  string `json:"action,omitempty"`

	declared  *kernel.Surface
	imagePath string // within the package
}

func newScene(pkg *kernel.Package, modules []ui.Module, caller sandbox.Session) *scene {
	s := &scene{
		Build: rand.Text(), Name: pkg.Name, HasPlatformLibrary: ui.HasPlatformLibrary(pkg.Dir), Modules: []*module{},
		Classes: classesOf(pkg.Files, modules), caller: caller, pkg: pkg,
	}
	for _, built := range modules {
		s.addModule(built)
	}
	byPosition := slices.Clone(pkg.Surfaces)
	slices.SortStableFunc(byPosition, func(a, b *kernel.Surface) int { return cmp.Compare(positionOf(a), positionOf(b)) })
	for _, declared := range byPosition {
		if declared.Kind == kernel.Dock {
			s.addDockEntry(declared)
		} else {
			s.addSurface(declared)
		}
	}
	return s
}

func positionOf(declared *kernel.Surface) float64 {
	const defaultPosition = 50
	if position, ok := declared.Value.Get("position").Float(); ok && declared.Kind == kernel.Dock {
		return position
	}
	return defaultPosition
}

func (s *scene) addModule(built ui.Module) {
	folder := fmt.Sprintf("/_preview/modules/%d/", len(s.Modules))
	shown := &module{Name: cmp.Or(built.Name, s.pkg.ID), Built: built.Built, Imports: built.Imports, Entry: folder + "host.js", dir: built.Dir}
	if built.HasCSS {
		shown.CSS = folder + "host.css"
	}
	s.Modules = append(s.Modules, shown)
}

func (s *scene) addSurface(declared *kernel.Surface) {
	value := declared.Value
	shown := &surface{
		Kind: declared.Kind, ID: declared.ID, Type: declared.Type, Title: cmp.Or(value.Get("title").Str(), declared.Type, declared.ID),
		Renderer: declared.Renderer, Import: declared.Import, URL: declared.URL, declared: declared,
		Singleton: value.Get("open", "singleton").IsTrue(), Tools: value.Get("match", "tools").Strings(),
	}
	if page, ok := strings.CutPrefix(declared.Entry, declared.Root+"/"); ok {
		shown.Frame = (&url.URL{Path: fmt.Sprintf("/_preview/frames/%d/surface/%s", len(s.surfaces), page)}).EscapedPath()
		if query := strings.IndexAny(declared.URL, "?#"); query >= 0 {
			shown.Frame += declared.URL[query:]
		}
	}
	s.surfaces = append(s.surfaces, shown)
}

func (s *scene) addDockEntry(declared *kernel.Surface) {
	text := func(keys ...string) string { return declared.Value.Get(keys...).Str() }
	entry := &dockEntry{
		Label: cmp.Or(text("label"), declared.ID), Icon: cmp.Or(kernel.IconDrawing(text("icon")), "square"), Brand: brandOf(text("icon")), Color: text("color"),
		Section: text("section"), Dock: text("dock"), declared: declared, imagePath: text("image"),
		Widget: text("action", "widget"), Title: text("action", "title"), Action: text("action", "id"),
	}
	if entry.imagePath != "" {
		entry.Image = fmt.Sprintf("/_preview/dock/%d", len(s.dock))
	}
	s.dock = append(s.dock, entry)
}

// brandOf returns the name in pinned.BrandIcons of a logo that lucide once had, or "".
func brandOf(icon string) string {
	brands := strings.Fields("chrome codepen codesandbox dribbble facebook figma framer github gitlab instagram linkedin pocket slack trello twitch twitter youtube")
	if name := strings.ToLower(icon); slices.Contains(brands, name) {
		return name
	}
	return ""
}

// open starts one load of a surface's page, and returns the secret for its files.
func (s *scene) open(declared *kernel.Surface) string {
	secret := rand.Text()
	s.openings.Store(secret, &opening{surface: declared, served: map[string]bool{}})
	return secret
}

func (s *scene) serveModule(w http.ResponseWriter, r *http.Request) {
	module, name := itemAt(s.Modules, r.PathValue("index")), r.PathValue("name")
	if module == nil {
		http.NotFound(w, r)
		return
	}
	content, found := module.readable[ui.Dir+"/"+name]
	if module.readable == nil && ui.IsServed(name) {
		const maxModuleFile = 8 << 20
		var err error
		content, err = readServed(filepath.Join(module.dir, ui.Dir), name, maxModuleFile)
		found = err == nil
	}
	if !found {
		http.NotFound(w, r)
		return
	}
	sendFile(w, name, content)
}

func (s *scene) serveDockImage(w http.ResponseWriter, r *http.Request) {
	if entry := itemAt(s.dock, r.PathValue("index")); entry != nil {
		name, isShared := strings.CutPrefix(path.Clean(entry.imagePath), sharedFolder+"/")
		content, err := readServed(s.pkg.Abs(sharedFolder), name, kernel.MaxDockImage)
		if kind := http.DetectContentType(content); isShared && err == nil && slices.Contains([]string{"image/png", "image/jpeg", "image/webp"}, kind) {
			w.Header().Set("Content-Type", kind)
			_, _ = w.Write(content) // the browser may have gone
			return
		}
	}
	http.NotFound(w, r)
}
