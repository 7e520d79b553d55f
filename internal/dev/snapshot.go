package dev

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"net/url"
	"strings"

	"neuralis/internal/build/ui"
	"neuralis/internal/dev/workbench"
	"neuralis/internal/diag"
	"neuralis/internal/kernel"
)

// A snapshot is what the preview shows after one rebuild. Once published it does not change.
// Its JSON is State in page/state.ts.
type snapshot struct {
	Revision           string         `json:"revision"`
	ID                 string         `json:"id"`
	Name               string         `json:"name"`
	Version            string         `json:"version"`
	Trust              string         `json:"trust"`
	Findings           []shownFinding `json:"findings"`
	Modules            []shownModule  `json:"modules"`
	HasPlatformLibrary bool           `json:"hasPlatformLibrary"`
	Widgets            []shownWidget  `json:"widgets"`

	Catalog workbench.Catalog `json:"catalog"`
	checked *kernel.Package   // the one that the findings are about, which may be newer than pkg

	pkg      *kernel.Package // nil until one has loaded
	outdated chan struct{}   // closed when the next is published
}

type shownFinding struct {
	Rule     string `json:"rule"`
	Severity string `json:"severity"`
	Message  string `json:"message"`
	Hint     string `json:"hint"`
	Place    string `json:"place"`
}

type shownModule struct {
	Name    string   `json:"name"`
	Built   bool     `json:"built"`
	Imports []string `json:"imports"`
	Entry   string   `json:"entry"`
	CSS     string   `json:"css,omitempty"`

	dir string
}

type shownWidget struct {
	ID       string `json:"id"`
	Title    string `json:"title"`
	Renderer string `json:"renderer"`
	Import   string `json:"import,omitempty"`
	Frame    string `json:"frame,omitempty"`
	URL      string `json:"url,omitempty"`

	surface *kernel.Surface
}

func newSnapshot() *snapshot {
	return &snapshot{outdated: make(chan struct{})}
}

// successor starts as a copy, since what fails to build stays as it was.
func (s *snapshot) successor() *snapshot {
	next := *s
	next.Findings, next.outdated = nil, make(chan struct{})
	return &next
}

func (s *Server) current() *snapshot {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.snapshot
}

func (s *Server) publish(next *snapshot) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	close(s.snapshot.outdated)
	s.snapshot = next
}

// showPackage makes open pages reload.
func (s *snapshot) showPackage(pkg *kernel.Package, modules []ui.Module) {
	s.pkg, s.Revision = pkg, rand.Text()
	s.ID, s.Name, s.Version, s.Trust = pkg.ID, cmp.Or(pkg.Name, pkg.ID), pkg.Version, pkg.Trust.String()
	s.HasPlatformLibrary = ui.HasPlatformLibrary(pkg.Dir)
	s.Modules, s.Widgets = nil, nil
	for i, module := range modules {
		folder := fmt.Sprintf("/_preview/modules/%d/", i)
		shown := shownModule{Name: cmp.Or(module.Name, pkg.ID), Built: module.Built, Imports: module.Imports, Entry: folder + "host.js", dir: module.Dir}
		if module.HasCSS {
			shown.CSS = folder + "host.css"
		}
		s.Modules = append(s.Modules, shown)
	}
	for _, surface := range pkg.Surfaces {
		if surface.Kind != kernel.Widget {
			continue
		}
		widget := shownWidget{
			ID: surface.ID, Title: cmp.Or(surface.Value.Get("title").Str(), surface.Type),
			Renderer: surface.Renderer, Import: surface.Import, URL: surface.URL, surface: surface,
		}
		if page, ok := strings.CutPrefix(surface.Entry, surface.Root+"/"); ok {
			widget.Frame = (&url.URL{Path: fmt.Sprintf("/_preview/frames/%d/surface/%s", len(s.Widgets), page)}).EscapedPath()
		}
		s.Widgets = append(s.Widgets, widget)
	}
}

// showFindings leaves notes to the terminal.
func (s *snapshot) showFindings(pkg *kernel.Package, findings diag.List) {
	s.checked = pkg
	for _, f := range findings {
		if f.Severity > diag.Note {
			at, _ := f.Place.Range()
			place := fmt.Sprintf("%s:%d:%d", diag.Printer{Dir: pkg.Dir}.Relative(f.Place.Path()), at.Line, at.Column)
			s.Findings = append(s.Findings, shownFinding{f.Rule.ID, f.Severity.String(), f.Message, f.Hint, place})
		}
	}
}

func (s *snapshot) showFailure(err error) {
	s.Findings = append(s.Findings, shownFinding{Severity: diag.Error.String(), Message: err.Error(), Hint: "the terminal has the details"})
}
