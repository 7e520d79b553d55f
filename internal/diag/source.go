package diag

import (
	"sort"
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"

	"neuralis/internal/secret"
)

// BOM is the UTF-8 byte order mark. It takes up no column.
const BOM = "\uFEFF"

// A Source is the text of one file, byte for byte. It is safe for concurrent use.
type Source struct {
	Path string // as the file was opened; views make it relative to the working directory
	Text string

	indexOnce sync.Once
	marks     []mark
	maskOnce  sync.Once
	masked    string

	scriptOnce sync.Once
	script     *Source // see ScriptLine
}

// A Position counts from 1. Columns count Unicode code points, and a tab is one of them.
type Position struct {
	Line, Column int
}

// A mark is a known position. There is one at each line start and more along long
// lines, so that many findings in a minified file do not each rescan it.
type mark struct {
	offset int
	units  int // of UTF-16 before it, without a BOM
	Position
}

const bytesBetweenMarks = 1024

// NewSource wraps text that was read from path.
func NewSource(path, text string) *Source {
	return &Source{Path: path, Text: text}
}

// Masked returns the text as it may be shown: with asterisks for each token, and every offset unchanged.
func (s *Source) Masked() string {
	s.maskOnce.Do(func() { s.masked = secret.MaskTokens(s.Text) })
	return s.masked
}

// Span is the place between two byte offsets.
func (s *Source) Span(start, end int) Place {
	start = min(max(start, 0), len(s.Text))
	return Place{Source: s, Start: start, End: min(max(end, start), len(s.Text))}
}

// Position converts a byte offset.
func (s *Source) Position(offset int) Position {
	marks := s.index()
	nearest := marks[max(sort.Search(len(marks), func(i int) bool { return marks[i].offset > offset })-1, 0)]
	if offset > nearest.offset {
		nearest.Column += utf8.RuneCountInString(s.Text[nearest.offset:offset])
	}
	return nearest.Position
}

// Line gives the byte range of a line, without its line end or a BOM. A line past the last is empty.
func (s *Source) Line(line int) (start, end int) {
	marks := s.index()
	first := sort.Search(len(marks), func(i int) bool { return marks[i].Line >= line })
	if first == len(marks) {
		return len(s.Text), len(s.Text)
	}
	last := sort.Search(len(marks), func(i int) bool { return marks[i].Line > line }) - 1
	start, end = marks[first].offset, marks[max(last, first)].offset
	if rest := strings.IndexAny(s.Text[end:], "\r\n"); rest >= 0 {
		return start, end + rest
	}
	return start, len(s.Text)
}

// ScriptLine is Line as JavaScript counts, which ends a line at U+2028 and U+2029 too.
func (s *Source) ScriptLine(line int) (start, end int) {
	s.scriptOnce.Do(func() {
		if s.script = s; strings.Contains(s.Text, "\u2028") || strings.Contains(s.Text, "\u2029") {
			// Each stand-in is as long as what it replaces, and holds one line end.
			s.script = NewSource("", strings.NewReplacer("\u2028", "  \n", "\u2029", "  \n").Replace(s.Text))
		}
	})
	return s.script.Line(line)
}

// OffsetAfter returns the byte offset after so many UTF-16 units. A BOM is not counted.
func (s *Source) OffsetAfter(units int) int {
	marks := s.index()
	nearest := marks[max(sort.Search(len(marks), func(i int) bool { return marks[i].units > units })-1, 0)]
	for i, r := range s.Text[nearest.offset:] {
		if nearest.units >= units {
			return nearest.offset + i
		}
		nearest.units += utf16.RuneLen(r)
	}
	return len(s.Text)
}

// LineEnd is the line end that the file uses first; "\n" if it has none.
func (s *Source) LineEnd() string {
	switch i := strings.IndexAny(s.Text, "\r\n"); {
	case i < 0:
		return "\n"
	case strings.HasPrefix(s.Text[i:], "\r\n"):
		return "\r\n"
	default:
		return s.Text[i : i+1]
	}
}

func (s *Source) index() []mark {
	s.indexOnce.Do(func() {
		at := mark{len(s.Text) - len(strings.TrimPrefix(s.Text, BOM)), 0, Position{1, 1}}
		s.marks = append(s.marks, at)
		for at.offset < len(s.Text) {
			r, size := utf8.DecodeRuneInString(s.Text[at.offset:])
			at.offset += size
			at.units += utf16.RuneLen(r)
			at.Column++
			if r == '\r' && strings.HasPrefix(s.Text[at.offset:], "\n") {
				at.offset++
				at.units++
			}
			switch {
			case r == '\n' || r == '\r':
				at.Position = Position{at.Line + 1, 1}
				s.marks = append(s.marks, at)
			case at.offset-s.marks[len(s.marks)-1].offset >= bytesBetweenMarks:
				s.marks = append(s.marks, at)
			}
		}
	})
	return s.marks
}

// A Place is a range of bytes in a file. The zero Place is nowhere.
type Place struct {
	Source     *Source
	Start, End int
}

// InFile is the place of a file or folder as a whole: line 1, column 1, with no text to show.
func InFile(path string) Place {
	return Place{Source: NewSource(path, "")}
}

// Path is the file's path, or "" for nowhere.
func (p Place) Path() string {
	if p.Source == nil {
		return ""
	}
	return p.Source.Path
}

// Text is the text at the place.
func (p Place) Text() string {
	if p.Source == nil {
		return ""
	}
	return p.Source.Text[p.Start:p.End]
}

// Range gives the first position and the one just past the last.
func (p Place) Range() (start, end Position) {
	if p.Source == nil {
		return Position{1, 1}, Position{1, 1}
	}
	return p.Source.Position(p.Start), p.Source.Position(p.End)
}
