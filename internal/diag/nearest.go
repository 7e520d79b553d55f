package diag

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Nearest gives up to limit candidates that word could be a misspelling of, the likeliest first.
func Nearest(word string, candidates []string, limit int) []string {
	type scored struct {
		name     string
		distance int
	}
	word = strings.ToLower(word)
	length := utf8.RuneCountInString(word)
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

// DidYouMean starts a hint: `did you mean "x"? `, or "" if no candidate is near.
func DidYouMean(word string, candidates []string) string {
	if nearest := Nearest(word, candidates, 1); len(nearest) > 0 {
		return "did you mean " + Quote(nearest[0]) + "? "
	}
	return ""
}
