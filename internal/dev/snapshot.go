package dev

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/vfs"
)

// A snapshot is what the page shows after one rebuild. Once published it does not change.
// Its JSON is State in page/state.ts.
type snapshot struct {
	Revision   string         `json:"revision"`
	ID         string         `json:"id"`
	Name       string         `json:"name"`
	Version    string         `json:"version"`
	Findings   []shownFinding `json:"findings"`
	HasPreview bool           `json:"hasPreview"`

	Catalog catalog `json:"catalog"`
	// The findings are about these files, which may be newer than pkg's.
	files *vfs.Files
	dir   string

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

func (s *snapshot) showPackage(pkg *kernel.Package) {
	s.pkg, s.ID, s.Version = pkg, pkg.ID, pkg.Version
	// A first-party package's Name is always its npm name, which the id shows already.
	s.Name = cmp.Or(pkg.Definition.Get("name").Str(), pkg.Name)
}

// showPreview makes open previews reload.
func (s *snapshot) showPreview(pkg *kernel.Package) {
	s.Revision, s.HasPreview = rand.Text(), pkg.AppModule != nil || len(pkg.Surfaces) > 0
}

// showFindings leaves notes to the terminal.
func (s *snapshot) showFindings(files *vfs.Files, dir string, findings diag.List) {
	s.files, s.dir = files, dir
	for _, f := range findings {
		if f.Severity > diag.Note {
			at, _ := f.Place.Range()
			place := fmt.Sprintf("%s:%d:%d", diag.Printer{Dir: dir}.Relative(f.Place.Path()), at.Line, at.Column)
			s.Findings = append(s.Findings, shownFinding{f.Rule.ID, f.Severity.String(), f.Message, f.Hint, place})
		}
	}
}

// showLoadFailure is for a round that ended before its build, as when the scenario of --scenario cannot be read.
func (s *snapshot) showLoadFailure(files *vfs.Files, dir string, findings diag.List, err error) {
	s.showFindings(files, dir, findings)
	if !findings.HasErrors() {
		s.showFailure(err)
	}
	s.Catalog.ScenarioFault = s.firstError()
}

func (s *snapshot) showFailure(err error) {
	s.Findings = append(s.Findings, shownFinding{Severity: diag.Error.String(), Message: err.Error()})
}

// firstError returns the place and the message of the first finding that is an error, or "".
func (s *snapshot) firstError() string {
	for _, finding := range s.Findings {
		if finding.Severity == diag.Error.String() {
			return strings.TrimSpace(finding.Place + " " + finding.Message)
		}
	}
	return ""
}
