package diag

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestPositionCountsCodePointsOnAnyLineEnd(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cell := rapid.SampledFrom([]string{"a", "\t", "é", "語", "🙂", strings.Repeat("語x", 400)})
		lines := rapid.SliceOfN(rapid.SliceOfN(cell, 0, 6), 1, 6).Draw(t, "lines")
		lineEnd := rapid.SampledFrom([]string{"\n", "\r\n", "\r"}).Draw(t, "line end")
		text := rapid.SampledFrom([]string{"", BOM}).Draw(t, "BOM")
		want := map[int]Position{}
		for i, cells := range lines {
			column := 1
			for _, cell := range cells {
				want[len(text)] = Position{i + 1, column}
				text += cell
				column += len([]rune(cell))
			}
			want[len(text)] = Position{i + 1, column}
			text += lineEnd
		}
		source := NewSource("f", text)
		for offset, position := range want {
			if got := source.Position(offset); got != position {
				t.Fatalf("offset %d is at %v, want %v", offset, got, position)
			}
		}
		for i, cells := range lines {
			if start, end := source.Line(i + 1); text[start:end] != strings.Join(cells, "") {
				t.Fatalf("line %d is %q", i+1, text[start:end])
			}
		}
	})
}
