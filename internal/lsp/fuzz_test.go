package lsp

import (
	"strings"
	"testing"
	"unicode/utf8"

	"go.lsp.dev/protocol"

	"neuralis/internal/diag"
)

func FuzzAPositionLeadsBackToItsOffset(f *testing.F) {
	f.Add(diag.BOM + "a😀é\r\n\rb\n")
	f.Fuzz(func(t *testing.T, text string) {
		if len(text) > 2000 || !utf8.ValidString(text) {
			t.Skip()
		}
		for _, encoding := range []protocol.PositionEncodingKind{protocol.PositionEncodingKindUTF8, protocol.PositionEncodingKindUTF16, protocol.PositionEncodingKindUTF32} {
			r := newRuler(diag.NewSource("", text), encoding, buffer{text: text})
			for offset := range text + " " {
				withinLineEnd := offset > 0 && strings.HasPrefix(text[offset-1:], "\r\n")
				if back := r.offset(r.position(offset)); back != offset && !withinLineEnd {
					t.Fatalf("in %s, offset %d of %q comes back as %d", encoding, offset, text, back)
				}
			}
		}
	})
}
