package scenario

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"neuralis/internal/diag"
	"neuralis/internal/document"
)

// A Difference is one place where a value is not as expected.
type Difference struct {
	Path     string // such as content[0].text; "" for the whole value
	Expected *document.Value
	Actual   *document.Value // nil if it is missing
}

// Matches reports whether Compare finds no difference.
func Matches(expected, actual *document.Value) bool {
	if actsAsMatcher(expected, actual) {
		return unmet(expected, actual) == nil
	}
	return sameOutline(expected, actual) && everyChild(expected, actual, Matches)
}

// sameOutline compares two values but for their children. Every digit of a number counts, so a long id differs from its rounded echo.
func sameOutline(expected, actual *document.Value) bool {
	return actual.Is(expected.Kind) && len(actual.Items()) == len(expected.Items()) &&
		(expected.Text == actual.Text || expected.Is(document.Number) && document.Equal(expected, actual))
}

// everyChild takes two values of the same outline.
func everyChild(expected, actual *document.Value, holds func(expected, actual *document.Value) bool) bool {
	for i, item := range expected.Items() {
		if !holds(item, actual.Items()[i]) {
			return false
		}
	}
	return !slices.ContainsFunc(expected.Members(), func(member *document.Value) bool { return !holds(member, actual.Get(member.Key)) })
}

// Compare holds an object to the keys that the expectation names, and an array to its items and its length.
// The path is that of the two values, or "".
func Compare(path string, expected, actual *document.Value) (found []Difference) {
	switch isMatcher := actsAsMatcher(expected, actual); {
	case isMatcher && unmet(expected, actual) == nil:
		return nil
	case isMatcher || !sameOutline(expected, actual):
		return []Difference{{path, expected, actual}}
	}
	for i, item := range expected.Items() {
		found = append(found, Compare(fmt.Sprintf("%s[%d]", path, i), item, actual.Items()[i])...)
	}
	for _, member := range expected.Members() {
		found = append(found, Compare(memberPath(path, member.Key), member, actual.Get(member.Key))...)
	}
	return found
}

func memberPath(path, key string) string {
	if key == "" || strings.ContainsFunc(key, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' }) {
		return path + "[" + document.QuoteJSON(key) + "]"
	}
	return strings.TrimPrefix(path+"."+key, ".")
}

// Narrow gives actual without the keys that the expectation leaves out, so that it can
// take the expectation's place and still ignore what changes from run to run. A matcher that matches stays.
func Narrow(expected, actual *document.Value) *document.Value {
	if actsAsMatcher(expected, actual) {
		if unmet(expected, actual) == nil {
			return expected
		}
		return actual
	}
	if expected == nil || !actual.Is(expected.Kind) {
		return actual
	}
	narrowed := *actual
	narrowed.Children = nil
	for i, item := range actual.Items() {
		if shapes := expected.Items(); len(shapes) > 0 {
			item = Narrow(shapes[min(i, len(shapes)-1)], item)
		}
		narrowed.Children = append(narrowed.Children, item)
	}
	for _, member := range expected.Members() {
		if kept := actual.Get(member.Key); kept != nil {
			narrowed.Children = append(narrowed.Children, Narrow(member, kept))
		}
	}
	if len(narrowed.Children) == 0 && len(expected.Children) > 0 {
		return actual // with none of its keys left, the expectation would match anything
	}
	return &narrowed
}

// A Change puts a new value in the place of a part of an expectation.
type Change struct{ Old, New *document.Value }

// Changes make an expectation match. What matches already is left as it was written,
// and so is every matcher if KeepsMatchers is true.
func Changes(expected, actual *document.Value) []Change {
	if actsAsMatcher(expected, actual) {
		return nil
	}
	lacksKey := slices.ContainsFunc(expected.Keys(), func(key string) bool { return actual.Get(key) == nil })
	if lacksKey || !sameOutline(expected, actual) {
		return []Change{{expected, Narrow(expected, actual)}}
	}
	var changes []Change
	for i, item := range expected.Items() {
		changes = append(changes, Changes(item, actual.Items()[i])...)
	}
	for _, member := range expected.Members() {
		changes = append(changes, Changes(member, actual.Get(member.Key))...)
	}
	return changes
}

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
