// Package openapi reads OpenAPI 3 and Swagger 2.0 documents, and describes each operation as a tool would call it.
// A "$ref" is followed only when an operation needs it, so a fault in one operation does not block the others.
package openapi

import (
	"cmp"
	"errors"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
	"neuralis/internal/vfs"
)

// The limits on one file of a document.
const (
	maxFileSize = 64 << 20
	maxValues   = 4_000_000
)

// A Document is an API's description, with the files that it refers to.
type Document struct {
	Operations []*Operation
	// Findings are the faults met so far. Reading an operation may add more.
	Findings diag.List

	root      *document.Value
	isSwagger bool
	files     *vfs.Files
	roots     map[string]*document.Value // by path; nil for a file that could not be read
	index     document.Index
	tags      map[*document.Value]*document.Value // see tagOf
}

// Read reads the document at path, and lists its operations. Other files are read through files, under its rule for references.
func Read(files *vfs.Files, path string) *Document {
	d := &Document{files: files, roots: map[string]*document.Value{}, index: document.Index{}, tags: map[*document.Value]*document.Value{}}
	text, err := files.ReadFile(path, maxFileSize)
	if err != nil {
		d.Findings.Add(document.Unreadable(path, err))
		return d
	}
	if d.root = d.parse(path, text); d.root == nil {
		return d
	}
	version := document.First(d.root, "openapi", "swagger")
	switch {
	case version == nil:
		d.Findings.Add(ruleInvalid.At(d.root.Opening(), `this is not an API's description: it has no "openapi" or "swagger"`).
			WithHint("name an OpenAPI 3 or Swagger 2.0 document, in JSON or YAML"))
	case version.Key == "swagger" && version.Text != "2.0" && version.Text != "2", version.Key == "openapi" && !strings.HasPrefix(version.Text, "3."):
		d.invalid(version, "use OpenAPI 3 or Swagger 2.0", "the version %s cannot be read", version.Describe())
	default:
		d.isSwagger = version.Key == "swagger"
		d.listOperations()
	}
	return d
}

// Paths lists the files that were read so far.
func (d *Document) Paths() []string {
	return slices.Sorted(maps.Keys(d.roots))
}

// Path returns the path of the main file.
func (d *Document) Path() string {
	return d.root.Place.Path()
}

// Text returns the main file as it was read.
func (d *Document) Text() string {
	return d.root.Place.Source.Text
}

func (d *Document) parse(path, text string) (root *document.Value) {
	var findings diag.List
	source := document.Decode(path, text, &findings)
	switch {
	case source == nil:
	case strings.EqualFold(filepath.Ext(path), ".json"):
		root = document.ParseJSONUpTo(source, maxValues, &findings)
	default:
		root = parseYAML(source, &findings)
	}
	// The JSON parser reads past slips whose meaning is plain, such as a BOM. No host will read this file.
	if root == nil {
		for _, finding := range findings {
			finding.Severity = diag.Error
			d.Findings.Add(finding)
		}
	}
	d.roots[path] = root
	return root
}

// target returns what a "$ref" leads to, or reports why it leads nowhere and returns nil.
func (d *Document) target(ref *document.Value) *document.Value {
	fail := func(why, hint string) *document.Value {
		d.report(ruleReference.At(ref.Place, "the reference %s %s", ref.Describe(), why).WithHint("%s", hint))
		return nil
	}
	file, pointer, _ := strings.Cut(ref.Text, "#")
	if !ref.Is(document.String) || pointer != "" && pointer[0] != '/' {
		return fail("is not a JSON pointer", `write it as in "#/components/schemas/Name" or "other.yaml#/Name"`)
	}
	if strings.Contains(file, ":") || strings.HasPrefix(file, "/") || strings.HasPrefix(file, `\`) {
		return fail("is not a relative path, and nothing is fetched", "save that file beside the document, and refer to it by its relative path")
	}
	path := ref.Place.Path()
	if file != "" {
		path = filepath.Join(filepath.Dir(path), filepath.FromSlash(unescape(file)))
	}
	value, wasRead := d.roots[path]
	if !wasRead {
		text, err := d.readReferenced(path)
		if err != nil {
			finding := document.Unreadable(path, err)
			return fail("cannot be followed: "+finding.Message, finding.Hint)
		}
		value = d.parse(path, text)
	}
	if value == nil {
		return nil // parse has reported it
	}
	for _, token := range strings.Split(unescape(pointer), "/")[1:] {
		key := strings.ReplaceAll(strings.ReplaceAll(token, "~1", "/"), "~0", "~")
		next := d.index.Get(value, key)
		if next == nil {
			return fail("leads nowhere: there is no "+diag.Quote(key), diag.DidYouMean(key, value.Keys())+"correct it, or choose operations that do not need it")
		}
		value = next
	}
	return value
}

func (d *Document) readReferenced(path string) (string, error) {
	if withheld := d.files.CheckReference(path, vfs.AsData); withheld != nil {
		return "", withheld
	}
	return d.files.ReadFile(path, maxFileSize)
}

func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

// object follows references to an object that is no schema, such as a parameter. It returns nil for a missing or faulty one.
func (d *Document) object(value *document.Value, what string) *document.Value {
	var seen []*document.Value
	for ref := value.Get("$ref"); ref != nil; ref = value.Get("$ref") {
		if slices.Contains(seen, ref) {
			d.report(ruleReference.At(ref.Place, "the reference %s leads in a circle", ref.Describe()).WithHint("point it at %s", what))
			return nil
		}
		seen = append(seen, ref)
		value = d.target(ref)
	}
	return d.expect(value, document.Object, what)
}

// expect returns a value of the kind. It returns nil for a missing one, and reports any other.
func (d *Document) expect(value *document.Value, kind document.Kind, what string) *document.Value {
	if document.Present(value) && !value.Is(kind) {
		d.invalid(value, "write "+kind.String()+" here", "%s must be %s, not %s", what, kind, value.Describe())
	}
	if !value.Is(kind) {
		return nil
	}
	return value
}

func (d *Document) invalid(at *document.Value, hint, format string, args ...any) {
	place := at.Place
	if len(at.Children) > 0 {
		place = cmp.Or(at.KeyPlace, at.Opening())
	}
	d.report(ruleInvalid.At(place, format, args...).WithHint("%s", hint))
}

// report adds a finding once, though many operations may lead to it.
func (d *Document) report(finding diag.Finding) {
	const most = 20
	if len(d.Findings) < most && !slices.ContainsFunc(d.Findings, func(other diag.Finding) bool { return other.Place == finding.Place }) {
		d.Findings.Add(finding)
	}
}

// ErrNoServer is the reason for an operation whose address the document does not give.
var ErrNoServer = errors.New("the document gives no full address for it; name the server with --server URL")

func documentWith(parameter string) diag.Example {
	return example.File("api.json", `{
  "openapi": "3.1.0",
  "servers": [{"url": "https://api.example.com"}],
  "paths": {"/items": {"get": {"parameters": [`+parameter+`]}}},
  "components": {"parameters": {"page": {"name": "page", "in": "query"}}}
}`)
}

var (
	ruleInvalid = diag.Define(diag.Rule{
		ID: "openapi/invalid", Basis: diag.Advice, Validate: diag.Error, Check: diag.Error, Command: "add api api.json --all",
		Summary:     "An API's document is not valid OpenAPI 3 or Swagger 2.0",
		Explanation: "`add api` writes nothing. Only what the chosen operations need is judged.",
		Failing:     documentWith(`{"name": "page", "in": "url"}`),
		Passing:     documentWith(`{"name": "page", "in": "query"}`),
	})
	ruleReference = diag.Define(diag.Rule{
		ID: "openapi/reference", Basis: diag.Advice, Validate: diag.Error, Check: diag.Error, Command: "add api api.json --all",
		Summary:     "A $ref in an API's document cannot be followed",
		Explanation: "It may lead into the same file, or by a relative path to a file that the package may import. Nothing is fetched.",
		Failing:     documentWith(`{"$ref": "#/components/parameters/pages"}`),
		Passing:     documentWith(`{"$ref": "#/components/parameters/page"}`),
	})
)
