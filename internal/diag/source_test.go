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

func TestOffsetAfterCountsUTF16(t *testing.T) {
	text := BOM + "a\r\n🙂" + strings.Repeat("語", 2000) + "\nb"
	source := NewSource("", text)
	for units, rest := range map[int]string{0: text[len(BOM):], 2: text[len(BOM)+2:], 2004: "語\nb", 2006: "b", 9000: ""} {
		if got := source.OffsetAfter(units); got != len(text)-len(rest) {
			t.Errorf("%d units end at %d, want %d", units, got, len(text)-len(rest))
		}
	}
}
