package diag

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"neuralis/internal/secret"
)

const longestQuote = 80 // characters

// Quote puts a user's value in a message: in quotes, on one line, and cut if it is long.
// A token is masked first, since its shape would not survive the cut.
func Quote(value string) string {
	return QuotePath(Shorten(secret.MaskTokens(Shorten(value, 4*longestQuote)), longestQuote))
}

// QuotePath is Quote for a path, which is not shortened, since its end matters most.
func QuotePath(path string) string { return `"` + Printable(strings.ReplaceAll(path, `"`, `\"`)) + `"` }

// Shorten cuts text to a number of characters, and marks the cut.
func Shorten(text string, characters int) string {
	for offset := range text {
		if characters == 0 {
			return text[:offset] + "…"
		}
		characters--
	}
	return text
}

// Printable writes as escapes whatever a terminal would act on: control characters,
// line ends, marks that reorder text, and bytes that are not UTF-8.
func Printable(text string) string { return escape(text, "") }

// PrintableLines is Printable for text whose line feeds and tabs should stay.
func PrintableLines(text string) string {
	return escape(strings.ReplaceAll(text, "\r\n", "\n"), "\n\t")
}

func escape(text, kept string) string {
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&out, `\x%02x`, text[0])
		case strings.ContainsRune(kept, r):
			out.WriteRune(r)
		case r == '\n' || r == '\r' || r == '\t':
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\u2028' || r == '\u2029' || r == '\uFEFF':
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
		text = text[size:]
	}
	return out.String()
}

// Count words a number of things whose plural ends in s: "1 tool", "2 tools".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Size words a number of bytes, in units of 1,024.
func Size(bytes int64) string {
	switch {
	case bytes < 1<<10:
		return Count(int(bytes), "byte")
	case bytes < 1<<20:
		return fmt.Sprintf("%d KiB", (bytes+1<<9)>>10)
	default:
		return strings.TrimSuffix(fmt.Sprintf("%.1f", float64(bytes)/(1<<20)), ".0") + " MiB"
	}
}

// OneOf words a choice: "a", "b" or "c".
func OneOf(values []string) string {
	quoted := make([]string, len(values))
	for i, value := range values {
		quoted[i] = Quote(value)
	}
	return Or(quoted)
}

// Or joins words as a choice: a, b or c.
func Or(words []string) string {
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " or " + words[last]
	}
	return strings.Join(words, "")
}
