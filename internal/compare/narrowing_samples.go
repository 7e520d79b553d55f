package compare

import (
	"slices"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/schema"
)

// Where the analysis cannot tell, values of the old schema are tried on the new one.
const (
	samplesPerDoubt = 100
	maxSamplingWork = 200_000 // for one tool, in the generator's units
)

// refusedSample returns a value that the old schemas accept and the new one refuses, and why; or nil if it finds none.
// It takes no steps, so that it never uses up those of the analysis.
func (c *schemaComparison) refusedSample(olds schemas, after *document.Value) (*document.Value, schema.Mismatch) {
	canAfford := func() bool { return c.generator.Work()+c.samplingWork < maxSamplingWork }
	if !canAfford() {
		return nil, schema.Mismatch{}
	}
	tried := 0
	for value := range c.generator.Samples(olds...) {
		compiled := c.after.Compiled()
		mismatches := c.after.Check(after, value)
		c.samplingWork += c.after.Compiled() - compiled
		if len(mismatches) > 0 && !mismatches[0].Unchecked() {
			return value, mismatches[0]
		}
		if len(mismatches) > 0 {
			c.samplingWork += maxSamplingWork / 3 // it may have run into the validator's time limit
		}
		if tried++; tried == samplesPerDoubt || !canAfford() || len(mismatches) > 0 {
			break
		}
	}
	return nil, schema.Mismatch{}
}

// unsure is the change for a keyword that is not proved harmless: a narrowing if some sample shows one, else a doubt.
func (c *schemaComparison) unsure(q question, part, keyword *document.Value) narrowing {
	if keyword.Key == "format" { // which the validator does not enforce
		return q.doubt(keyword)
	}
	only := document.NewObject()
	only.Children = []*document.Value{keyword}
	if keyword.Key == "if" {
		only = part
	}
	if value, _ := c.refusedSample(q.olds.and((q.types & constraints[keyword.Key]).schema()), only); value != nil {
		return q.change(kindNarrowed, keyword.KeyPlace, "no longer takes %s, for one, because of its %q", describe(value), keyword.Key)
	}
	return q.doubt(keyword)
}

func (q question) doubt(keyword *document.Value) narrowing {
	return q.change(kindDoubt, keyword.KeyPlace, "has a new or changed %q, which may refuse more than before", keyword.Key)
}

// settleDoubts tries whole values if the analysis has found only doubts, and puts a refusal before them.
func (c *schemaComparison) settleDoubts(found changes, before, after *document.Value) changes {
	if len(found) == 0 || slices.ContainsFunc(found, func(change narrowing) bool { return change.Kind != kindDoubt }) {
		return found
	}
	c.generator, c.samplingWork = c.before.Generator(0), 0
	value, mismatch := c.refusedSample(schemas{before}, after)
	if value == nil {
		return found
	}
	place := after.Opening()
	if len(found) == 1 {
		place, found = found[0].Place, nil
	}
	return append(changes{newChange(kindNarrowed, "", place, "no longer takes %s, for one: %s", describe(value), diag.Printable(mismatch.Describe("it")))}, found...)
}

// schema returns a schema that accepts just these types.
func (t typeSet) schema() *document.Value {
	names, made := document.NewArray(), document.NewObject()
	for _, name := range []string{"null", "boolean", "integer", "number", "string", "array", "object"} {
		if kinds := typesByName[name]; name == "number" && t&fraction != 0 || t&kinds == kinds {
			names.Children = append(names.Children, document.NewString(name))
		}
	}
	document.SetMember(made, "type", names)
	if t&number == fraction {
		document.SetMember(made, "not", integer.schema())
	}
	return made
}
