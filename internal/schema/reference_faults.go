package schema

import (
	"errors"
	"slices"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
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
	var speller diag.Speller
	for _, schema := range s.schemas {
		switch ref, err := schema.Get("$ref"), s.targets[schema].err; {
		case errors.Is(err, errOutside):
			findings.Add(ruleSchemaOutsideRef.At(ref.Place, "the $ref %s leads outside this file, and nothing is fetched", ref.Describe()).
				WithHint(`copy that schema under "definitions", and refer to it as "#/definitions/NAME"`))
		case errors.Is(err, errDangling):
			findings.Add(ruleSchemaDanglingRef.At(ref.Place, "the $ref %s leads to no schema", ref.Describe()).
				WithHint(`name one under "definitions", as "#/definitions/NAME"`).
				Suggest(ref.Text, speller.Nearest(ref.Text, slices.Values(known))...))
		}
		search.visit(schema)
	}
}

// maxCycles bounds the work on a tangle, which has as many circles as references, each as long as it is.
const maxCycles = 20

var alwaysApplied = Named("allOf", "anyOf", "oneOf", "not", "if")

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
	for _, branch := range c.branches(alwaysApplied, schema) {
		c.visit(branch)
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
		c.findings.Add(ruleSchemaRefCycle.At(ref.Place, "the $ref %s leads in a circle, and never reaches a schema", ref.Describe()).
			WithHint("put a schema in the place of one reference of the circle"))
		return
	}
	c.findings.Add(ruleSchemaEndless.At(ref.Place, "the $ref %s applies a schema to the same value again, without end", ref.Describe()).
		WithHint(`a schema may refer to itself only below "properties" or "items"`))
}

var (
	ruleSchemaOutsideRef = diag.Define(diag.Rule{
		ID: "schema/outside-ref", Basis: diag.Inference, Validate: diag.Error, Check: diag.Error,
		Summary:     "A $ref leads outside its file",
		Explanation: "A schema is sent to the model as it stands. Nothing fetches an address, or reads another file.",
		Failing:     example.WithProperty(`{"$ref": "common.json#/definitions/text"}`),
		Passing:     example.WithProperty(`{"type": "string"}`),
	})
	ruleSchemaDanglingRef = diag.Define(diag.Rule{
		ID: "schema/dangling-ref", Basis: diag.Spec, Validate: diag.Warning, Check: diag.Error,
		Summary:     "A $ref leads to no schema",
		Explanation: "The package may load, and then calls of the tool fail.",
		Failing:     example.WithProperty(`{"$ref": "#/definitions/text"}`),
		Passing:     example.Tool(`"properties": {"text": {"$ref": "#/definitions/text"}},`+"\n"+`"definitions": {"text": {"type": "string"}}`, ""),
	})
	ruleSchemaRefCycle = diag.Define(diag.Rule{
		ID: "schema/ref-cycle", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error,
		Summary:     "References lead in a circle",
		Explanation: "Each leads only to the next, so none stands for a schema.",
		Failing:     example.WithProperty(`{"$ref": "#/properties/text"}`),
		Passing:     example.WithProperty(`{"type": "string"}`),
	})
	ruleSchemaEndless = diag.Define(diag.Rule{
		ID: "schema/endless-recursion", Basis: diag.Spec, Validate: diag.Warning, Check: diag.Error,
		Summary:     "A schema applies itself to the same value",
		Explanation: "A validator recurses until its stack is full. Recursion is sound when each round moves into a property or an item.",
		Failing:     example.WithProperty(`{"allOf": [{"$ref": "#/properties/text"}]}`),
		Passing:     example.WithProperty(`{"type": "array", "items": {"$ref": "#/properties/text"}}`),
	})
)
