package schema

import (
	"errors"
	"slices"

	"neuralis/internal/diag"
	"neuralis/internal/document"
)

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

// maxCycles bounds the work on a tangle, which has as many circles as references, each as long as it is.
const maxCycles = 20

// A cycleSearch looks for references that come back to their start without moving into the value.
type cycleSearch struct {
	*Schema
	findings *diag.List
	reported int
	path     []*document.Value
	depths   map[*document.Value]int // the length of the path at a schema on it; -1 once it is done
}

func (c *cycleSearch) visit(schema *document.Value) {
	if depth := c.depths[schema]; depth != 0 || schema == nil {
		if depth > 0 && c.reported < maxCycles {
			c.reported++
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
