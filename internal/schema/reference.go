package schema

import (
	"errors"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"neuralis/internal/document"
)

// A Schema is a document whose references are resolved. It is safe for concurrent use.
type Schema struct {
	root *document.Value
	// schemas holds each object that is a schema, by its place or because a $ref leads to it.
	schemas []*document.Value
	targets map[*document.Value]target // by the schema that has the $ref

	checking sync.Mutex // held by Check, for the fields below
	compiled map[*document.Value]*jsonschema.Schema
	enums    map[*document.Value]*jsonschema.Format
	deadline time.Time
	copied   int // how many schemas have been prepared for the validator
}

// A target is where a $ref leads, or why it leads nowhere.
type target struct {
	schema *document.Value
	err    error
}

var (
	errOutside    = errors.New("it leads outside the file")
	errDangling   = errors.New("it leads to no schema")
	errMetaschema = errors.New("it names the metaschema") // which every validator has at hand
)

// New resolves the references of a document. It need not be sound: Check says whether it is.
func New(root *document.Value) *Schema {
	s := &Schema{root: root, compiled: map[*document.Value]*jsonschema.Schema{}, enums: map[*document.Value]*jsonschema.Format{}}
	hasReference := false
	Walk(root, func(node *Node) {
		s.schemas = append(s.schemas, node.Value)
		hasReference = hasReference || node.Value.Get("$ref") != nil
	})
	if hasReference {
		s.resolveAll()
	}
	return s
}

// Resolve gives the schema that a schema's "$ref" leads to; nil if it has none, or if that leads nowhere.
func (s *Schema) Resolve(schema *document.Value) *document.Value {
	return s.targets[schema].schema
}

// Parts returns the schemas that are given, and all that those lead to through "$ref" and the keywords that follows accepts.
// Each comes once, the nearest first.
func (s *Schema) Parts(follows Keywords, schemas ...*document.Value) (parts []*document.Value) {
	seen := map[*document.Value]bool{nil: true}
	for pending := slices.Clone(schemas); len(pending) > 0; pending = pending[1:] {
		if part := pending[0]; !seen[part] {
			seen[part], parts = true, append(parts, part)
			pending = append(pending, s.branches(follows, part)...)
		}
	}
	return parts
}

// branches is one step of Parts. The target of "$ref" comes first, and may be nil.
func (s *Schema) branches(follows Keywords, schema *document.Value) []*document.Value {
	branches := []*document.Value{s.Resolve(schema)}
	for _, keyword := range schema.Members() {
		if follows(schema, keyword) {
			branches = append(branches, subschemas(keyword)...)
		}
	}
	return branches
}

// Keywords chooses the keywords of a schema that Parts follows.
type Keywords func(schema, keyword *document.Value) bool

// Named chooses keywords by name.
func Named(names ...string) Keywords {
	return func(_, keyword *document.Value) bool { return slices.Contains(names, keyword.Key) }
}

// InPlace lists the keywords whose schemas describe the same value as their parent does.
var InPlace = []string{"allOf", "anyOf", "oneOf", "not", "if", "then", "else", "dependencies"}

// A resolver knows the address of each schema. "$id" gives one an address of its own, against which those within it resolve.
type resolver struct {
	schemas   []*document.Value
	bases     map[*document.Value]*url.URL
	addressed map[string]*document.Value
	children  document.Index
}

func (s *Schema) resolveAll() {
	start := &url.URL{Scheme: "file", Path: "/"}
	r := resolver{
		bases:     map[*document.Value]*url.URL{},
		addressed: map[string]*document.Value{start.String(): s.root},
		children:  document.Index{},
	}
	r.add(s.root, start)
	s.targets = map[*document.Value]target{}
	for i := 0; i < len(r.schemas); i++ { //nolint:intrange // the list grows as references lead to new places
		schema := r.schemas[i]
		if ref := schema.Get("$ref"); ref.Is(document.String) {
			found, err := r.resolve(r.bases[schema], ref.Text)
			s.targets[schema] = target{found, err}
			r.add(found, r.bases[schema])
		}
	}
	s.schemas = r.schemas
}

func (r *resolver) add(root *document.Value, outer *url.URL) {
	if r.bases[root] != nil {
		return
	}
	Walk(root, func(node *Node) {
		if r.bases[node.Value] != nil {
			return
		}
		base := outer
		if node.Parent != nil {
			base = r.bases[node.Parent.Value]
		}
		if id := node.Value.Get("$id").Str(); id != "" {
			if address, fragment, err := split(base, id); err == nil {
				base = address
				r.addressed[strings.TrimSuffix(address.String()+"#"+fragment, "#")] = node.Value
			}
		}
		for _, keyword := range anchorKeywords { // of later drafts, and AJV reads them in this one
			if name := node.Value.Get(keyword).Str(); name != "" {
				r.addressed[base.String()+"#"+name] = node.Value
			}
		}
		r.bases[node.Value] = base
		r.schemas = append(r.schemas, node.Value)
	})
}

// split resolves a reference to the address of a document and a fragment within it.
func split(base *url.URL, reference string) (address *url.URL, fragment string, err error) {
	reference, fragment, _ = strings.Cut(reference, "#")
	if decoded, err := url.PathUnescape(fragment); err == nil {
		fragment = decoded
	}
	if reference == "" {
		return base, fragment, nil
	}
	address, err = base.Parse(reference)
	return address, fragment, err
}

func (r *resolver) resolve(base *url.URL, reference string) (*document.Value, error) {
	address, fragment, err := split(base, reference)
	if err != nil {
		return nil, errOutside
	}
	found := r.addressed[address.String()]
	switch {
	case found == nil && address.String()+"#"+fragment == Draft07:
		return nil, errMetaschema
	case found == nil:
		return nil, errOutside
	case fragment == "" || fragment == "/":
	case fragment[0] == '/':
		for token := range strings.SplitSeq(fragment[1:], "/") {
			found = r.children.Get(found, strings.ReplaceAll(strings.ReplaceAll(token, "~1", "/"), "~0", "~"))
		}
	default:
		found = r.addressed[address.String()+"#"+fragment]
	}
	if !isSchema(found) {
		return nil, errDangling
	}
	return found, nil
}
