package lsp

import (
	"net/url"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"neuralis/internal/diag"
	"neuralis/internal/document"
)

// respell gives the edit that puts a suggested name in the place of the misspelt one, or nil if that cannot be found.
// A finding's place may hold more than the name: quotes, a placeholder's braces, a link's folders or a whole condition.
func respell(finding diag.Finding, name string) []diag.Edit {
	place := finding.Place
	text, written := place.Text(), name
	if filepath.Ext(place.Path()) == ".json" {
		quoted := document.QuoteJSON(name)
		written = quoted[1 : len(quoted)-1]
		if whole := document.ParseJSON(diag.NewSource("", text), &diag.List{}); whole.Is(document.String) && strings.Contains(text, `\`) && isQuotedIn(finding.Message, whole.Text) {
			return []diag.Edit{{Start: place.Start, End: place.End, Text: quoted}}
		}
	} else if strings.HasSuffix(place.Source.Text[:place.Start], "](") {
		written = strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29").Replace(name)
	}
	// The message quotes the bad value, so that is looked for first.
	var quoted []string
	for _, word := range diag.Quoted(finding.Message) {
		quoted = append(quoted, namePart(word, name), url.PathEscape(namePart(word, name)))
	}
	within := strings.FieldsFunc(text, func(r rune) bool { return !inName(r) && r != '-' })
	for _, words := range [][]string{quoted, append(within[:min(len(within), maxWords)], strings.Trim(text, `"'`))} {
		if word := likeliest(words, text, name); word != "" {
			var edits []diag.Edit
			for _, start := range occurrences(text, word) {
				edits = append(edits, diag.Edit{Start: place.Start + start, End: place.Start + start + len(word), Text: written})
			}
			return edits
		}
	}
	return nil
}

// renameKey changes a key of the object that starts at the place.
func renameKey(object diag.Place, key, wanted string) []diag.Edit {
	if inside := cursorInJSON(object.Source, object.Start+1); inside != nil && inside.parent().Get(key) != nil {
		at := inside.parent().Get(key).KeyPlace
		return []diag.Edit{{Start: at.Start, End: at.End, Text: document.QuoteJSON(wanted)}}
	}
	return nil
}

// maxWords is how many words of a long text are compared with a suggestion.
const maxWords = 1000

func isQuotedIn(message, word string) bool {
	return strings.Contains(message, diag.Quote(word))
}

// namePart gives the file's name in a path or a link, if the suggestion is only that.
func namePart(word, suggestion string) string {
	if strings.Contains(suggestion, "/") || !strings.Contains(suggestion, ".") {
		return word
	}
	if end := strings.IndexAny(word, "#?"); end > 0 {
		word = word[:end]
	}
	return word[strings.LastIndex(word, "/")+1:]
}

// likeliest gives the word of the text that is nearest to the name, or "".
func likeliest(words []string, text, name string) (best string) {
	const longestName = 256
	least := 0
	for _, word := range words {
		if word == "" || word == name || len(word) > longestName || occurrences(text, word) == nil {
			continue
		}
		if distance := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(name)); best == "" || distance < least {
			best, least = word, distance
		}
	}
	return best
}

// occurrences gives the offsets at which a word stands on its own.
func occurrences(text, word string) (offsets []int) {
	for from := 0; ; {
		i := strings.Index(text[from:], word)
		if i < 0 {
			return offsets
		}
		start, end := from+i, from+i+len(word)
		before, _ := utf8.DecodeLastRuneInString(text[:start])
		after, _ := utf8.DecodeRuneInString(text[end:])
		if !inName(before) && !inName(after) {
			offsets = append(offsets, start)
		}
		from = end
	}
}

func inName(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_'
}
