package bundler

import (
	"unicode/utf16"

	"github.com/go-sourcemap/sourcemap"

	"neuralis/internal/diag"
)

// A SourceMap leads from esbuild's output back to its input. The zero SourceMap leads nowhere.
type SourceMap struct {
	output   *diag.Source
	consumer *sourcemap.Consumer
}

// An Origin is a point in an input.
type Origin struct {
	File   string // as the map names it
	Line   int    // from 1
	Column int    // from 0, in UTF-16 units
}

// NewSourceMap reads the map that came with the output.
func NewSourceMap(output string, encoded []byte) SourceMap {
	consumer, err := sourcemap.Parse("", encoded)
	if err != nil {
		return SourceMap{} // esbuild's map of an empty output has no mappings
	}
	return SourceMap{diag.NewSource("", output), consumer}
}

// Text returns an input as it was built, or "" if the map does not hold it.
func (m SourceMap) Text(file string) string {
	if m.consumer == nil {
		return ""
	}
	return m.consumer.SourceContent(file)
}

// AtOffset finds the origin of a byte of the output.
func (m SourceMap) AtOffset(offset int) (Origin, bool) {
	if m.consumer == nil {
		return Origin{}, false
	}
	line := m.output.Position(offset).Line
	start, _ := m.output.Line(line)
	return m.At(line, offset-start+1)
}

// AtOffsets is AtOffset for the starts of tokens, in order, in one pass. An offset without an origin gets the zero value.
func (m SourceMap) AtOffsets(offsets []int) []Origin {
	origins := make([]Origin, len(offsets))
	if m.consumer == nil || len(offsets) == 0 {
		return origins
	}
	line := m.output.Position(offsets[0]).Line
	passed, _ := m.output.Line(line)
	units := 0
	for i, offset := range offsets {
		for _, r := range m.output.Text[passed:offset] {
			if units += utf16.RuneLen(r); r == '\n' || r == '\u2028' || r == '\u2029' {
				line, units = line+1, 0
			}
		}
		passed = offset
		if file, _, sourceLine, sourceColumn, ok := m.consumer.Source(line, units); ok {
			origins[i] = Origin{file, sourceLine, sourceColumn}
		}
	}
	return origins
}

// At finds the origin of a position in the output. Both numbers count from 1, and column counts bytes.
func (m SourceMap) At(line, column int) (Origin, bool) {
	if m.consumer == nil || line < 1 {
		return Origin{}, false
	}
	start, end := m.output.Line(line)
	// A point in the indentation belongs to the line's first token, not to the line before.
	offset := start
	for offset < end && (offset < start+column-1 || m.output.Text[offset] == ' ') {
		offset++
	}
	units := len(utf16.Encode([]rune(m.output.Text[start:offset])))
	file, _, sourceLine, sourceColumn, ok := m.consumer.Source(line, units)
	return Origin{file, sourceLine, sourceColumn}, ok
}

// Offset converts the origin to a byte offset in its file's text.
func (o Origin) Offset(source *diag.Source) int {
	start, end := source.ScriptLine(o.Line)
	units := 0
	if o.Line == 1 && start > 0 {
		units = 1 // esbuild counts a BOM
	}
	for i, r := range source.Text[start:end] {
		if units >= o.Column {
			return start + i
		}
		units += utf16.RuneLen(r)
	}
	return end
}
