package scenario

import (
	"cmp"
	"fmt"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/document"
)

// Describe says in one sentence how the value differs.
func (d Difference) Describe() string {
	return cmp.Or(d.Path, "the result") + " " + d.Predicate()
}

// Predicate is Describe without its subject, such as "is missing".
func (d Difference) Predicate() string {
	isMatcher := actsAsMatcher(d.Expected, d.Actual)
	switch {
	case d.Actual == nil:
		return "is missing"
	case isMatcher && !d.Actual.Is(document.String):
		return fmt.Sprintf("is %s, not a string", d.Actual.Kind)
	case isMatcher:
		member := unmet(d.Expected, d.Actual)
		if member.Is(document.String) && member.Key == contains {
			return "does not contain " + diag.Quote(member.Text)
		}
		return "does not match /" + diag.Shorten(d.Expected.Get(matches).Str(), 200) + "/"
	case d.Actual.Kind != d.Expected.Kind:
		return fmt.Sprintf("is %s, not %s%s", d.Actual.Kind, d.Expected.Kind, matcherHint(d.Expected))
	case d.Actual.Kind == document.Array:
		return fmt.Sprintf("has %s, not %d", diag.Count(len(d.Actual.Items()), "item"), len(d.Expected.Items()))
	default:
		return "differs"
	}
}

// matcherHint is for an object that may have been meant as a matcher.
func matcherHint(expected *document.Value) string {
	if keys := expected.Keys(); len(keys) == 0 || !strings.HasPrefix(keys[0], "$") {
		return ""
	}
	return `; a matcher is {"$contains": TEXT}, {"$matches": REGEX} or {"$any": true}`
}
