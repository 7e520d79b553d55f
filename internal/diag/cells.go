package diag

import (
	"strings"
	"unicode/utf8"

	"charm.land/lipgloss/v2"
	"golang.org/x/text/width"
)

// cellsOf is a text's width on a terminal. Most text is plain ASCII and our ellipsis, which needs no search for clusters.
func cellsOf(text string) int {
	if strings.ContainsFunc(text, func(r rune) bool { return (r < ' ' || r > '~') && r != '…' }) {
		return lipgloss.Width(text)
	}
	return utf8.RuneCountInString(text)
}

// cellsOfRune errs on the wide side: it counts a combining mark, or each part of an emoji.
func cellsOfRune(r rune) int {
	if r < utf8.RuneSelf {
		return 1
	}
	if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		return 2
	}
	return 1
}

// firstCells gives a start of the text that fits in cells. It looks no further.
func firstCells(text string, cells int) string {
	for i, r := range text {
		if cells -= cellsOfRune(r); cells < 0 {
			return text[:i]
		}
	}
	return text
}

// lastCells is firstCells from the other end.
func lastCells(text string, cells int) string {
	for i := len(text); i > 0; {
		r, size := utf8.DecodeLastRuneInString(text[:i])
		if cells -= cellsOfRune(r); cells < 0 {
			return text[i:]
		}
		i -= size
	}
	return text
}

// keepStart cuts a text that is wider than cells, and marks the cut.
func keepStart(text string, cells int) string {
	if firstCells(text, cells) == text {
		return text
	}
	return firstCells(text, cells-1) + "…"
}

// keepEnd is keepStart from the other end.
func keepEnd(text string, cells int) string {
	if lastCells(text, cells) == text {
		return text
	}
	return "…" + lastCells(text, cells-1)
}
