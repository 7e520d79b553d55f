package bundle

import (
	"bytes"
	"context"
	"net/url"
	"slices"

	"neuralis/internal/bundler"
	"neuralis/internal/compiler"
)

// A Part is whole statements of one file in a bundle.
type Part struct {
	File  string // its path from the package's folder
	Code  []byte
	Start int // the offset of Code in the bundle
	// Wrapper is the offset of the parameters of the function in which the file loads on demand, or 0.
	Wrapper int
}

// Holds reports whether a point of the bundle's source map lies in the part's file.
func (p Part) Holds(origin bundler.Origin) bool {
	file, _ := url.PathUnescape(origin.File) // a source map holds URLs
	return file == p.File || origin.File == p.File
}

// AuthorsParts returns the parts that are neither a dependency's nor ours, and those of the entry.
func (p *Program) AuthorsParts() (parts []Part) {
	for _, file := range p.sections {
		if file.isAuthors() {
			start := file.start + bytes.IndexByte(p.text[file.start:], '\n') + 1 // past the comment that names it
			parts = append(parts, Part{File: file.name, Code: p.text[start:file.end], Start: start, Wrapper: file.labelEnd})
		}
	}
	return parts
}

// SourceMap leads from the bundle to its files.
func (p *Program) SourceMap() bundler.SourceMap { return p.origins().sourceMap }

// An Insertion is code without a line break, to add at an offset of a bundle.
type Insertion struct {
	Offset int
	Text   string
}

// A shift is an insertion at a column of the bundle as it was, counted from 1.
type shift struct{ column, length int }

// WithInsertions returns the program with more code, given in order. Its stacks and its runtime layer stay as they were.
func (p *Program) WithInsertions(insertions []Insertion) *Program {
	changed := *p
	changed.plain, changed.shifts = p, map[int][]shift{}
	var text []byte
	copied, line, lineStart := 0, 1, 0
	for _, added := range insertions {
		between := p.text[copied:added.Offset]
		if last := bytes.LastIndexByte(between, '\n'); last >= 0 {
			line, lineStart = line+bytes.Count(between, []byte("\n")), copied+last+1
		}
		changed.shifts[line] = append(changed.shifts[line], shift{added.Offset - lineStart + 1, len(added.Text)})
		text, copied = append(append(text, between...), added.Text...), added.Offset
	}
	changed.layout = newLayout(slices.Concat(text, p.text[copied:]), func(name string) string { return name })
	changed.Source = changed.text
	return &changed
}

// plainColumn returns the column that a frame would have without insertions.
func (p *Program) plainColumn(frame compiler.Frame) int {
	column := frame.Column
	for _, added := range p.shifts[frame.Line] {
		if column > added.column {
			column = max(added.column, column-added.length)
		}
	}
	return column
}

// plainStages returns what the stages would be without insertions, which may hide a name that reaches a feature of the layer.
func (p *Program) plainStages(ctx context.Context, stages [][]byte) [][]byte {
	if p.plain == nil {
		return stages
	}
	return p.plain.outline(ctx, p.plain.cuts()).stages()
}
