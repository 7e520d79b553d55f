package document

import (
	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
)

// MaxValues is how many values a manifest, a tool or a workflow may hold.
// A parsed value takes over 100 bytes, so the limit on a file's size alone would allow a gigabyte.
const MaxValues = 1_000_000

// ParseJSONUpTo is ParseJSON, and refuses a document of more than maxValues values.
func ParseJSONUpTo(source *diag.Source, maxValues int, findings *diag.List) *Value {
	p := parser{source: source, text: source.Text, findings: findings, maxValues: maxValues}
	return p.document()
}

func (p *parser) tooManyValues() {
	p.findings.Add(ruleJSONTooManyValues.At(p.source.Span(p.at, p.at+1), "the file holds more than %d values", p.maxValues).
		WithHint("move bulk data to a file of its own"))
}

var ruleJSONTooManyValues = diag.Define(diag.Rule{
	ID: "json/too-many-values", Basis: diag.Advice, Validate: diag.Error, Check: diag.Error,
	Summary:     "A manifest, a tool or a workflow holds more than 1,000,000 values",
	Explanation: "No model could read such a schema. The file is not read to its end.",
	Failing:     example.Tool(`"examples": [`+diag.FillerMark+`0]`, "").Filled("0,", MaxValues),
	Passing:     example.Tool(`"examples": [0]`, ""),
})
