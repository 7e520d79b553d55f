package schema

import (
	"errors"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	"neuralis/internal/diag"
	"neuralis/internal/document"
)

// A Schema is a document whose references are resolved. It is safe for concurrent use.
type Schema struct {
	root *document.Value
	// schemas holds each object that is a schema, by its place or because a $ref leads to it.
	schemas []*document.Value
	targets map[*document.Value]target // by the schema that has the $ref

	patterns sync.Map // of compiled expressions, by their text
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
	s := &Schema{root: root}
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

// A resolver knows the address of each schema. "$id" gives one an address of its own, against which those within it resolve.
type resolver struct {
	schemas   []*document.Value
	bases     map[*document.Value]*url.URL
	addressed map[string]*document.Value
	members   map[*document.Value]map[string]*document.Value
}

func (s *Schema) resolveAll() {
	start := &url.URL{Scheme: "file", Path: "/"}
	r := resolver{
		bases:     map[*document.Value]*url.URL{},
		addressed: map[string]*document.Value{start.String(): s.root},
		members:   map[*document.Value]map[string]*document.Value{},
	}
	r.add(s.root, start)
	s.targets = map[*document.Value]target{}
	for i := 0; i < len(r.schemas); i++ { // the list grows as references lead to new places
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
			found = r.child(found, strings.ReplaceAll(strings.ReplaceAll(token, "~1", "/"), "~0", "~"))
		}
	default:
		found = r.addressed[address.String()+"#"+fragment]
	}
	if !isSchema(found) {
		return nil, errDangling
	}
	return found, nil
}

// child indexes each container once, so that many references into many definitions stay linear.
func (r *resolver) child(container *document.Value, token string) *document.Value {
	if container != nil && r.members[container] == nil {
		byToken := byKey(container)
		for i, item := range container.Items() {
			byToken[strconv.Itoa(i)] = item
		}
		r.members[container] = byToken
	}
	return r.members[container][token]
}

func byKey(object *document.Value) map[string]*document.Value {
	members := make(map[string]*document.Value, len(object.Members()))
	for _, member := range object.Members() {
		members[member.Key] = member
	}
	return members
}

func (s *Schema) checkReferences(findings *diag.List) {
	if len(s.targets) == 0 {
		return
	}
	search := cycleSearch{Schema: s, findings: findings, depths: map[*document.Value]int{}}
	var known []string
	for _, section := range []string{"definitions", "$defs"} {
		for _, name := range s.root.Get(section).Keys() {
			known = append(known, "#/"+section+"/"+name)
		}
	}
	known = known[:min(len(known), 200)] // each dangling reference is compared with them all
	for _, schema := range s.schemas {
		switch ref, err := schema.Get("$ref"), s.targets[schema].err; {
		case errors.Is(err, errOutside):
			findings.Add(diag.SchemaOutsideRef.At(ref.Place, "the $ref %s leads outside this file, and nothing is fetched", ref.Describe()).
				WithHint(`copy that schema under "definitions", and refer to it as "#/definitions/NAME"`))
		case errors.Is(err, errDangling):
			findings.Add(diag.SchemaDanglingRef.At(ref.Place, "the $ref %s leads to no schema", ref.Describe()).
				WithHint(`%sname one under "definitions", as "#/definitions/NAME"`, diag.DidYouMean(ref.Text, known)))
		}
		search.visit(schema)
	}
}

// A cycleSearch looks for references that come back to their start without moving into the value.
type cycleSearch struct {
	*Schema
	findings *diag.List
	path     []*document.Value
	depths   map[*document.Value]int // the length of the path at a schema on it; -1 once it is done
}

func (c *cycleSearch) visit(schema *document.Value) {
	if depth := c.depths[schema]; depth != 0 || schema == nil {
		if depth > 0 {
			c.report(c.path[depth-1:])
		}
		return
	}
	c.path = append(c.path, schema)
	c.depths[schema] = len(c.path)
	c.visit(c.Resolve(schema))
	for _, keyword := range schema.Members() {
		if slices.Contains([]string{"allOf", "anyOf", "oneOf", "not", "if"}, keyword.Key) {
			for _, child := range subschemas(keyword) {
				c.visit(child)
			}
		}
	}
	c.path = c.path[:len(c.path)-1]
	c.depths[schema] = -1
}

func (c *cycleSearch) report(cycle []*document.Value) {
	var ref *document.Value
	onlyReferences := true
	for i, schema := range cycle {
		if c.Resolve(schema) == cycle[(i+1)%len(cycle)] {
			ref = schema.Get("$ref")
		} else {
			onlyReferences = false
		}
	}
	if onlyReferences {
		c.findings.Add(diag.SchemaRefCycle.At(ref.Place, "the $ref %s leads in a circle, and never reaches a schema", ref.Describe()).
			WithHint("put a schema in the place of one reference of the circle"))
		return
	}
	c.findings.Add(diag.SchemaEndless.At(ref.Place, "the $ref %s applies a schema to the same value again, without end", ref.Describe()).
		WithHint(`a schema may refer to itself only below "properties" or "items"`))
}
