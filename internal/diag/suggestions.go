package diag

import (
	"cmp"
	"encoding/json"
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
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

const (
	// maxMisspelt is the longest word that gets a suggestion, since a comparison takes quadratic time.
	maxMisspelt = 256
	// maxComparisons is how many candidates one Speller looks at.
	maxComparisons = 100_000
)

// Nearest gives up to limit candidates that word could be a misspelling of, the likeliest first.
func Nearest(word string, candidates []string, limit int) []string {
	word = strings.ToLower(word)
	length := utf8.RuneCountInString(word)
	if length > maxMisspelt {
		return nil
	}
	allowed := min(max(length/4, 2), length-1)
	distances := map[string]int{}
	for _, candidate := range candidates {
		if gap := utf8.RuneCountInString(candidate) - length; max(gap, -gap) > allowed {
			continue
		}
		if distance := levenshtein.ComputeDistance(word, strings.ToLower(candidate)); distance <= allowed {
			distances[candidate] = distance
		}
	}
	near := slices.SortedFunc(maps.Keys(distances), func(a, b string) int {
		return cmp.Or(cmp.Compare(distances[a], distances[b]), cmp.Compare(a, b))
	})
	return near[:min(len(near), limit)]
}

// Resembles reports whether a word is one of the names, but for letter case, "_" and "-", and one slip of the fingers (two in a long name).
// It is stricter than Nearest, for which "texture" is near to "feature", so an error can rest on it.
func Resembles(word string, names ...string) bool {
	const longName = 12
	if len(word) > maxMisspelt || strings.HasPrefix(word, "x-") {
		return false
	}
	fold := func(text string) string {
		return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(text, "_", ""), "-", ""))
	}
	word = fold(word)
	return slices.ContainsFunc(names, func(name string) bool {
		name = fold(name)
		if gap := len(word) - len(name); max(gap, -gap) > 2 {
			return false
		}
		distance := levenshtein.ComputeDistance(word, name)
		return distance < 2 || distance == 2 && (len(name) >= longName || slices.Equal(slices.Sorted(slices.Values([]byte(word))), slices.Sorted(slices.Values([]byte(name)))))
	})
}

// DidYouMean starts the advice in an error: `did you mean "x"? `, or "" if no candidate is near. A finding has SuggestNearest.
func DidYouMean(word string, candidates []string) string {
	return didYouMean(Nearest(word, candidates, 1))
}

func didYouMean(names []string) string {
	if len(names) == 0 {
		return ""
	}
	return "did you mean " + OneOf(names) + "? "
}

// A Speller finds near names in input that may hold thousands of both words and candidates.
// After a fixed amount of work it finds no more.
type Speller struct{ compared int }

// Nearest returns the nearest candidate, or none.
func (s *Speller) Nearest(word string, candidates iter.Seq[string]) []string {
	if s.compared >= maxComparisons {
		return nil
	}
	all := slices.Collect(candidates)
	s.compared += len(all)
	return Nearest(word, all, 1)
}
