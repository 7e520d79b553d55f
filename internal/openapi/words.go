package openapi

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

var markdownLink = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`!?\[([^\[\]]*)\]\([^()\s]*\)`) })

// visible drops the characters with which a text could say something to a model that its reviewer does not see.
func visible(r rune) rune {
	const zeroWidthNonJoiner, zeroWidthJoiner = 0x200c, 0x200d // some scripts spell with these
	if unicode.IsSpace(r) || r == zeroWidthNonJoiner || r == zeroWidthJoiner || !unicode.In(r, unicode.Cc, unicode.Cf) {
		return r
	}
	return -1
}

// shorten cuts a text to at most that many characters, after a sentence if one ends in time.
func shorten(text string, most int) string {
	if utf8.RuneCountInString(text) <= most {
		return text
	}
	head := string([]rune(text)[:most-1])
	if end := strings.LastIndex(head, ". "); end > len(head)/4 {
		return head[:end+1]
	}
	return head + "…"
}

// Words splits a name into lower-case ASCII words: "listHTTPItems" and "list.http-items" both give list, http and items.
func Words(name string) []string {
	var spaced strings.Builder
	runes := []rune(norm.NFD.String(name))
	for i, r := range runes {
		switch {
		case unicode.Is(unicode.Mn, r):
		case r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r):
			spaced.WriteByte(' ')
		default:
			// The "s" of "listIDs" starts no word.
			startsLower := i+1 < len(runes) && unicode.IsLower(runes[i+1]) && (runes[i+1] != 's' || i+2 < len(runes) && unicode.IsLower(runes[i+2]))
			if i > 0 && unicode.IsUpper(r) && (!unicode.IsUpper(runes[i-1]) || startsLower) {
				spaced.WriteByte(' ')
			}
			spaced.WriteRune(unicode.ToLower(r))
		}
	}
	return strings.Fields(spaced.String())
}

// portableKey returns the nearest name that model providers take for a property.
func portableKey(name string) string {
	const longest = 64
	key := strings.Join(strings.FieldsFunc(name, func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_.-", r)
	}), "_")
	if key == "" || key == "__proto__" {
		return "value"
	}
	return key[:min(len(key), longest)]
}
