package openapi

import (
	"neuralis/internal/document"
	"neuralis/internal/schema"
	"neuralis/internal/secret"
)

// The sizes, in bytes of compact JSON, past which a sample is too long to read in a test.
const (
	maxSampleInput  = 1500
	maxSampleAnswer = 3000
)

// sampleInput returns arguments that both the document and the tool's schema accept: the document's examples, where it has some.
func (d *Document) sampleInput(inputs []input, toolSchema *document.Value) (sample *document.Value) {
	const attempts, maxSampleFields = 4, 80 // past that many, a test has only the required fields
	c := d.exactConverter("readOnly")
	root, tried := c.root(inputs), 0
	if c.written > maxSampleFields {
		c = d.exactConverter("readOnly")
		c.requiredOnly = true
		root = c.root(inputs)
	}
	offered := schema.New(toolSchema)
	for value := range schema.New(root).Generator(1).Samples(root) {
		if value = withoutTokens(value); len(offered.Check(toolSchema, value)) == 0 {
			if sample == nil || len(document.Compact(value)) < len(document.Compact(sample)) {
				sample = value
			}
		}
		if tried++; tried == attempts || sample != nil && (len(document.Compact(sample)) <= maxSampleInput || tried > 1) {
			break
		}
	}
	if sample == nil { // as for a "oneOf" whose branches overlap
		if value, ok := offered.Generator(1).Typical("value", toolSchema); ok {
			return value
		}
	}
	return sample
}

// limitToSendable keeps a sample from the values that the client refuses.
func limitToSendable(converted *document.Value, in input) {
	if pattern := map[string]string{"path": `^[^.]|^\.[^.]`, "header": `^[!-~]([ -~]*[!-~])?$`}[in.in]; pattern != "" && converted.Get("pattern") == nil {
		converted.Children = append(converted.Children, document.ObjectOf("not", document.ObjectOf(
			"type", document.NewString("string"), "not", document.ObjectOf("pattern", pattern))).Children...)
	}
}

// sampleAnswer returns the document's example, or else a value of the schema.
func (d *Document) sampleAnswer(offered media, answer *document.Value) *document.Value {
	sample := offered.example
	if sample == nil && answer != nil {
		root := d.shallowSchema(answer)
		sample, _ = schema.New(root).Generator(1).Typical("value", root) // a near miss serves a mock too
	}
	if !document.Present(sample) || !offered.isJSON() && answer == nil && !sample.Is(document.String) {
		if offered.isJSON() {
			return document.NewObject()
		}
		return document.NewString("text")
	}
	for depth := 6; depth > 0 && len(document.Compact(sample)) > maxSampleAnswer; depth-- {
		sample = prune(sample, depth)
	}
	return withoutTokens(sample)
}

// shallowSchema describes an answer as deep as a small number of schemas reach. In some APIs each answer leads to all the others.
func (d *Document) shallowSchema(answer *document.Value) (root *document.Value) {
	const limit = 150
	for depth := 6; depth > 0; depth-- {
		c := d.converter("writeOnly", detail{depth: depth, enumLength: limit}, true, limit)
		root = c.withDefinitions(document.ObjectOf("allOf", document.NewArray(c.convert([]*document.Value{answer}, nil, 1))))
		if c.written <= limit {
			break
		}
	}
	return root
}

// prune keeps one item of each array, the start of each text, and nothing below a depth.
func prune(value *document.Value, depth int) *document.Value {
	pruned := *value
	if value.Is(document.String) {
		pruned.Text = shorten(value.Text, 200)
	}
	pruned.Children = nil
	for i, child := range value.Children {
		if depth > 0 && (i == 0 || value.Is(document.Object)) {
			pruned.Children = append(pruned.Children, prune(child, depth-1))
		}
	}
	return &pruned
}

// withoutTokens returns a copy without the example keys that `pack` and secret scanners would take for real ones,
// and without the integers that JavaScript would round.
func withoutTokens(value *document.Value) *document.Value {
	value = document.Clone(value)
	for inner := range document.All(value) {
		if size, _ := inner.Float(); size >= 1<<53 || size <= -(1<<53) {
			inner.Text = "1"
		}
		if inner.Is(document.String) && (len(secret.FindTokens(inner.Text)) > 0 || secret.ByContent("", []byte(inner.Text)) != "") {
			inner.Text = "example"
		}
	}
	return value
}
