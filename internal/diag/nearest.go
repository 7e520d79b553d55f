package diag

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

const (
	// maxMisspelt is the longest word that gets a suggestion, since a comparison takes quadratic time.
	maxMisspelt = 256
	// maxComparisons is how many candidates one Speller looks at.
	maxComparisons = 100_000
)

// Nearest gives up to limit candidates that word could be a misspelling of, the likeliest first.
func Nearest(word string, candidates []string, limit int) []string {
	type scored struct {
		name     string
		distance int
	}
	word = strings.ToLower(word)
	length := utf8.RuneCountInString(word)
	if length > maxMisspelt {
		return nil
	}
	allowed := min(max(length/4, 2), length-1)
	var near []scored
	for _, candidate := range candidates {
		if gap := utf8.RuneCountInString(candidate) - length; max(gap, -gap) > allowed {
			continue
		}
		if distance := levenshtein.ComputeDistance(word, strings.ToLower(candidate)); distance <= allowed {
			near = append(near, scored{candidate, distance})
		}
	}
	slices.SortFunc(near, func(a, b scored) int {
		return cmp.Or(cmp.Compare(a.distance, b.distance), cmp.Compare(a.name, b.name))
	})
	var names []string
	for _, candidate := range slices.Compact(near) {
		if len(names) < limit {
			names = append(names, candidate.name)
		}
	}
	return names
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
