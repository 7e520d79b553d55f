package lsp

import (
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"neuralis/internal/diag"
)

// A ruler converts between the byte offsets of a source and the editor's positions.
type ruler struct {
	source   *diag.Source
	encoding protocol.PositionEncodingKind
	showsBOM bool  // the editor counts the BOM as a character
	pairs    []int // the offsets of the characters that take two UTF-16 units
}

func newRuler(source *diag.Source, encoding protocol.PositionEncodingKind, open buffer) *ruler {
	r := &ruler{source: source, encoding: encoding, showsBOM: strings.HasPrefix(open.text, diag.BOM) && strings.HasPrefix(source.Text, diag.BOM)}
	if encoding == protocol.PositionEncodingKindUTF16 {
		for offset, character := range source.Text {
			if utf16.RuneLen(character) == 2 {
				r.pairs = append(r.pairs, offset)
			}
		}
	}
	return r
}

func (r *ruler) width(character rune) int {
	switch r.encoding {
	case protocol.PositionEncodingKindUTF8:
		return utf8.RuneLen(character)
	case protocol.PositionEncodingKindUTF16:
		return utf16.RuneLen(character)
	default:
		return 1
	}
}

func (r *ruler) position(offset int) protocol.Position {
	at := r.source.Position(offset)
	lineStart, _ := r.source.Line(at.Line)
	if offset < lineStart {
		return protocol.Position{}
	}
	column := offset - lineStart
	if r.encoding != protocol.PositionEncodingKindUTF8 {
		first, _ := slices.BinarySearch(r.pairs, lineStart)
		last, _ := slices.BinarySearch(r.pairs, offset)
		column = at.Column - 1 + last - first
	}
	if at.Line == 1 && r.showsBOM {
		column += r.width('\uFEFF')
	}
	return protocol.Position{Line: uint32(at.Line - 1), Character: uint32(column)}
}

func (r *ruler) span(start, end int) protocol.Range {
	return protocol.Range{Start: r.position(start), End: r.position(end)}
}

// offset takes a position past the end of its line for that end.
func (r *ruler) offset(at protocol.Position) int {
	start, end := r.source.Line(int(at.Line) + 1)
	if at.Line == 0 && r.showsBOM {
		start = 0
	}
	left := int(at.Character)
	for offset, character := range r.source.Text[start:end] {
		if left -= r.width(character); left < 0 {
			return start + offset
		}
	}
	return end
}

// A locator gives places as the editor names them. It measures each source once.
type locator struct {
	editor   editorState
	encoding protocol.PositionEncodingKind
	files    map[*diag.Source]locatedFile
}

type locatedFile struct {
	uri uri.URI
	*ruler
}

func (s *server) locator(editor editorState) locator {
	return locator{editor, s.client.encoding, map[*diag.Source]locatedFile{}}
}

func (l locator) file(source *diag.Source) locatedFile {
	file, known := l.files[source]
	if !known {
		open, isOpen := l.editor.buffer(source.Path)
		if file = (locatedFile{open.uri, newRuler(source, l.encoding, open)}); !isOpen {
			file.uri = uri.File(source.Path)
		}
		l.files[source] = file
	}
	return file
}

func (l locator) locate(place diag.Place) protocol.Location {
	file := l.file(place.Source)
	return protocol.Location{URI: file.uri, Range: file.span(place.Start, place.End)}
}
