package diag

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Suggestion is a repair that may be right. An editor offers it, and `check --fix` never applies it.
type Suggestion struct {
	Title    string
	Edits    []Edit // in the finding's file
	RenameTo string // a new name for that file, instead of edits
}

// WithSuggestion adds a suggestion.
func (f Finding) WithSuggestion(suggestion Suggestion) Finding {
	f.Suggestions = append(slices.Clip(f.Suggestions), suggestion)
	return f
}

// Suggest offers each name in place of a word that is written at the finding's place, and starts the hint with them.
// Call it after WithHint.
func (f Finding) Suggest(written string, names ...string) Finding {
	for _, name := range names {
		f = f.WithSuggestion(Suggestion{Title: "Change to " + Quote(name), Edits: f.Place.ReplaceWord(written, name)})
	}
	f.Hint = strings.TrimSpace(didYouMean(names) + f.Hint)
	return f
}

// SuggestNearest is Suggest with the candidate that is nearest to the word, if any is near.
func (f Finding) SuggestNearest(written string, candidates []string) Finding {
	return f.Suggest(written, Nearest(written, candidates, 1)...)
}

// ReplaceWord returns the edit that replaces a word within the place, or nil if it is not there.
// The place may hold more than the word, such as quotes, a placeholder's braces or a link's folders.
func (p Place) ReplaceWord(word, replacement string) []Edit {
	text := p.Text()
	if filepath.Ext(p.Path()) == ".json" {
		quoted, _ := json.Marshal(replacement) // a string always encodes
		replacement = string(quoted[1 : len(quoted)-1])
		if decoded := ""; json.Unmarshal([]byte(text), &decoded) == nil && decoded == word { // however it is escaped
			return []Edit{{p.Start, p.End, `"` + replacement + `"`}}
		}
	}
	inWord := func(r rune, _ int) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' }
	for end := 0; word != "" && strings.Contains(text[end:], word); {
		start := end + strings.Index(text[end:], word)
		end = start + len(word)
		if !inWord(utf8.DecodeLastRuneInString(text[:start])) && !inWord(utf8.DecodeRuneInString(text[end:])) {
			return []Edit{{p.Start + start, p.Start + end, replacement}}
		}
	}
	return nil
}
