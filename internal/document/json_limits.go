package document

import (
	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/vfs"
)

// MaxValues is how many values a manifest, a tool or a workflow may hold.
// A parsed value takes over 100 bytes, so the limit on a file's size alone would allow a gigabyte.
const MaxValues = 1_000_000

// ParseJSONUpTo is ParseJSON, and refuses a document of more than maxValues values, unless that is 0.
func ParseJSONUpTo(source *diag.Source, maxValues int, findings *diag.List) *Value {
	p := parser{source: source, text: source.Text, findings: findings, maxValues: maxValues}
	return p.document()
}

// MaxBulkySize is the most that ReadBulkyJSON reads, in bytes.
const MaxBulkySize = 32 << 20

// ReadBulkyJSON is ReadJSON for a file that carries test data, which may be meant to pass a limit.
// The file may be larger, and the parser reads on past a value that is too deep: that is
// reported still, and kept unread, with no children and with its source as its Text.
func ReadBulkyJSON(files *vfs.Files, path string, findings *diag.List) *Value {
	source := readUpTo(files, path, MaxBulkySize, findings)
	if source == nil {
		return nil
	}
	p := parser{source: source, text: source.Text, findings: findings, keepsDeep: true}
	return p.document()
}

// unread passes over a container by its brackets alone.
func (p *parser) unread(kind Kind) *Value {
	start := p.at
	for depth := 0; p.at < len(p.text); {
		switch p.text[p.at] {
		case '"':
			if _, ok := p.string(); !ok {
				return nil
			}
			continue
		case '[', '{':
			depth++
		case ']', '}':
			depth--
		}
		if p.at++; depth == 0 {
			return &Value{Kind: kind, Text: p.text[start:p.at], Place: p.source.Span(start, p.at)}
		}
	}
	p.cutShort()
	return nil
}

var ruleJSONTooManyValues = diag.Define(diag.Rule{
	ID: "json/too-many-values", Basis: diag.Advice, Validate: diag.Error, Check: diag.Error,
	Summary:     "A manifest, a tool or a workflow holds more than 1,000,000 values",
	Explanation: "No model could read such a schema. The file is not read to its end.",
	Failing:     example.Tool(`"examples": [`+diag.FillerMark+`0]`, "").Filled("0,", MaxValues),
	Passing:     example.Tool(`"examples": [0]`, ""),
})
