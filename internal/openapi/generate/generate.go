// Package generate plans what `add api` writes: tools, a client and tests for a document's operations.
// Adding and syncing are one job: bring a package in line with its documents, and keep the author's edits.
package generate

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
	"neuralis/internal/openapi"
	"neuralis/internal/vfs"
)

// A Request is what the author asks for.
type Request struct {
	File       string // "" syncs every document of the package
	Operations []string
	Tags       []string
	All        bool
	Prefix     *string // nil keeps the document's, or takes the package's
	openapi.Options
}

// A Plan is what to write, and what to say of it.
type Plan struct {
	Files    map[string]Change // by path within the package
	Features []*document.Value // that the tools require, as the manifest lists them
	Secrets  []string
	Report   Report
	Notes    []string
}

// A Change is a file's text before and after. Before is nil for a new file.
type Change struct {
	Before *string
	After  string
}

// A Report says what became of each operation.
type Report struct {
	Added   []Entry `json:"added,omitempty"`
	Changed []Entry `json:"changed,omitempty"`
	Gone    []Entry `json:"gone,omitempty"` // from the document; their tools are kept
	LeftOut []Entry `json:"leftOut,omitempty"`
	Tokens  int     `json:"tokens"` // of all the tools of these documents
}

// An Entry is one operation in a Report.
type Entry struct {
	Operation string   `json:"operation"`
	Tool      string   `json:"tool,omitempty"`
	Method    string   `json:"method"`
	Path      string   `json:"path"`
	Effect    string   `json:"effect,omitempty"`
	Tokens    int      `json:"tokens,omitempty"`
	Details   []string `json:"details,omitempty"`

	Scenario       string `json:"-"` // that holds its mock
	NeedsArguments bool   `json:"-"`
}

// A FaultError holds the faults of a document, or of a file of the package that must be edited.
type FaultError struct{ Findings diag.List }

func (e *FaultError) Error() string { return e.Findings[0].Message }

// A NothingError says why each of the chosen operations was left out.
type NothingError struct{ LeftOut []Entry }

func (e *NothingError) Error() string { return "none of these operations can work in a package" }

// Names are what a package's own names start with.
type Names struct{ Tools, Features string }

type planner struct {
	Plan
	pkg    *kernel.Package
	names  Names
	record *openapi.Record
	tests  *testFile
	words  map[*openapi.API]map[string]bool // see callersWords
}

// Make plans a request. It writes nothing.
func Make(pkg *kernel.Package, names Names, request Request) (*Plan, error) {
	record, recordText, err := openapi.ReadRecord(pkg)
	if err != nil {
		return nil, err
	}
	p := &planner{Plan: Plan{Files: map[string]Change{}}, pkg: pkg, names: names, record: record, words: map[*openapi.API]map[string]bool{}}
	if p.tests, err = p.openTests(); err != nil {
		return nil, err
	}
	if request.File != "" {
		err = p.add(request)
	} else {
		err = p.sync()
	}
	if err != nil {
		return nil, err
	}
	p.write(testingFile, p.tests.before, p.tests.text)
	if recordText == "" {
		p.write(openapi.RecordFile, nil, record.Text())
	} else if !document.Equal(parse(recordText), parse(record.Text())) {
		p.write(openapi.RecordFile, &recordText, record.Text())
	}
	return &p.Plan, nil
}

func (p *planner) sync() error {
	if len(p.record.APIs) == 0 {
		return fmt.Errorf("there is nothing to sync: the package has no %s; start with `neuralis add api FILE --all`", openapi.RecordFile)
	}
	for _, api := range p.record.APIs {
		path := p.pkg.Abs(api.Document)
		if !vfs.Present(path) {
			return fmt.Errorf(`%s is missing; put it back, or correct "document" in %s`, diag.QuotePath(api.Document), openapi.RecordFile)
		}
		if withheld := p.files().CheckReference(path, vfs.AsData); withheld != nil && !vfs.Within(vfs.RealPath(p.pkg.Dir), vfs.RealPath(path)) {
			return &FaultError{diag.List{document.Unreadable(path, withheld)}}
		}
		if err := p.follow(api, openapi.Read(p.files(), path), nil); err != nil {
			return err
		}
	}
	return nil
}

func (p *planner) files() *vfs.Files { return p.pkg.Files.Confined(p.pkg.Dir) }

func (p *planner) add(request Request) error {
	doc := openapi.Read(p.files(), request.File)
	if len(doc.Operations) == 0 && len(doc.Findings) > 0 {
		return &FaultError{doc.Findings}
	}
	if err := checkChoice(doc, request); err != nil {
		return err
	}
	source, err := p.keepDocument(doc, request.File)
	if err != nil {
		return err
	}
	api := p.apiFor(source)
	if request.Prefix != nil {
		api.Prefix = *request.Prefix
	}
	api.Options = openapi.Options{
		Server: cmp.Or(request.Server, api.Server), Login: cmp.Or(request.Login, api.Login), MaxTokens: cmp.Or(request.MaxTokens, api.MaxTokens),
	}
	api.All = api.All || request.All
	api.Tags = slices.Compact(slices.Sorted(slices.Values(slices.Concat(api.Tags, request.Tags))))
	if err := p.follow(api, doc, request.Operations); err != nil {
		return err
	}
	if len(api.Tools) == 0 || len(p.Report.Added) == 0 && len(p.Report.LeftOut) > 0 && len(request.Operations) > 0 {
		return &NothingError{p.Report.LeftOut}
	}
	return nil
}

func checkChoice(doc *openapi.Document, request Request) error {
	var ids, tags []string
	for _, op := range doc.Operations {
		ids, tags = append(ids, op.ID), append(tags, op.Tags...)
	}
	if len(ids) == 0 {
		return errors.New(`the document has no operation under "paths"`)
	}
	for _, choice := range []struct {
		noun         string
		asked, known []string
	}{{"operation", request.Operations, ids}, {"tag", request.Tags, tags}} {
		for _, name := range choice.asked {
			if !slices.Contains(choice.known, name) {
				return fmt.Errorf("the document has no %s %s; %swithout a choice, `add api FILE` lists them", choice.noun, diag.Quote(name), diag.DidYouMean(name, choice.known))
			}
		}
	}
	return nil
}

// keepDocument returns the document's path within the package. One that a checkout would lack is copied there.
func (p *planner) keepDocument(doc *openapi.Document, file string) (string, error) {
	if source := p.relative(file); filepath.IsLocal(source) || p.files().CheckReference(file, vfs.AsData) == nil {
		return source, nil
	}
	source := filepath.Base(file)
	if !vfs.Present(p.pkg.Abs(source)) {
		p.write(source, nil, doc.Text())
		p.note("copied the document into the package; replace %s when it changes, and run `neuralis add api --sync`", source)
	} else if text, _ := vfs.Disk.ReadFile(p.pkg.Abs(source), int64(len(doc.Text()))); text != doc.Text() {
		return "", fmt.Errorf("the package has another %s already; replace it and use --sync, or copy the document there under a new name", diag.QuotePath(source))
	}
	return source, nil
}

func (p *planner) relative(file string) string {
	relative, _ := filepath.Rel(vfs.RealPath(p.pkg.Dir), filepath.Join(vfs.RealPath(filepath.Dir(file)), filepath.Base(file))) // there is none to another drive
	return filepath.ToSlash(relative)
}

// follow brings one API's files in line with its document. named are operations that were asked for by their id.
func (p *planner) follow(api *openapi.API, doc *openapi.Document, named []string) error {
	// A path that could not be read may hold any operation, so that fault counts only if one is missed.
	unread := doc.Findings
	doc.Findings = nil
	tools, err := p.followOperations(api, doc, named)
	types := declareTypes(doc, tools)
	isMissed := api.All || len(api.Tags) > 0 || slices.ContainsFunc(tools, func(t *tool) bool { return t.op == nil })
	if isMissed {
		doc.Findings = append(unread, doc.Findings...)
	}
	if len(doc.Findings) > 0 {
		return &FaultError{doc.Findings}
	}
	if err != nil || len(api.Tools) == 0 {
		return err
	}
	api.Parts = nil
	for _, path := range doc.Paths() {
		if part := p.relative(path); path != doc.Path() {
			api.Parts = append(api.Parts, part)
		}
	}
	p.keepLogins(api, tools)
	p.tests.follow(p, api, tools)
	return p.writeClient(api, tools, types)
}

// keepLogins records the logins that are in use, and asks for the routes of the new ones.
func (p *planner) keepLogins(api *openapi.API, tools []*tool) {
	logins := map[string]openapi.Login{}
	for _, t := range tools {
		for _, name := range slices.Concat(t.Request.Security...) {
			if logins[name] = api.Logins[name]; t.fresh != nil {
				logins[name] = t.fresh.Logins[name]
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(logins)) {
		old, wasKnown := api.Logins[name]
		switch login := logins[name]; {
		case !wasKnown:
			p.Secrets = append(p.Secrets, name)
			p.note("the secret %s holds %s; locally, --secret %[1]s takes it from the environment", name, login.Holds())
			if login.Kind == "header" && !strings.EqualFold(login.Name, "authorization") {
				p.note("a host follows redirects itself, and may send the header %s on to another server; use only operations that do not redirect elsewhere", diag.Quote(login.Name))
			}
		case old != login:
			p.note("the secret %s is now sent as %s, and holds %s", name, literal(openapi.ValueOf(login)), login.Holds())
		}
	}
	if len(logins) == 0 && api.Written == nil {
		p.note("the document asks for no login; if the API needs one, run this again with --login bearer, or another kind")
	}
	api.Logins = logins
}

func (p *planner) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(p.Notes, note) {
		p.Notes = append(p.Notes, note)
	}
}

func (p *planner) write(path string, before *string, after string) {
	if before == nil || *before != after {
		p.Files[path] = Change{before, after}
	}
}

// read returns the text of a file of the package, or nil if there is none.
func (p *planner) read(path string) (*string, error) {
	if !vfs.Present(p.pkg.Abs(path)) {
		return nil, nil
	}
	text, err := p.files().ReadFile(p.pkg.Abs(path), document.MaxBulkySize)
	if err != nil {
		return nil, &FaultError{diag.List{document.Unreadable(p.pkg.Abs(path), err)}}
	}
	return &text, nil
}

// readJSON is read for a file that must hold an object.
func (p *planner) readJSON(path string) (*string, *document.Value, error) {
	text, err := p.read(path)
	if text == nil {
		return nil, nil, err
	}
	var findings diag.List
	root := document.ParseJSON(diag.NewSource(p.pkg.Abs(path), *text), &findings)
	if root == nil {
		return nil, nil, &FaultError{findings}
	}
	if !root.Is(document.Object) {
		return nil, nil, fmt.Errorf("cannot edit %s: it holds %s, where an object should be", path, root.Describe())
	}
	return text, root, nil
}

func parse(text string) *document.Value {
	return document.ParseJSON(diag.NewSource("", text), new(diag.List))
}
