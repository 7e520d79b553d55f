package document

import (
	"neuralis/internal/diag"
	"neuralis/internal/vfs"
)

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
