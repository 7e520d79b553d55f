package scenario

import (
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dlclark/regexp2/v2"

	"neuralis/internal/document"
)

// The keys of a matcher.
const (
	contains = "$contains"
	matches  = "$matches"
	anyValue = "$any"
)

// patternTimeLimit ends a pattern that backtracks for ever. It then does not match.
const patternTimeLimit = time.Second

// IsMatcher reports whether a value is an object of only "$contains": TEXT, "$matches": REGEX and "$any": true.
func IsMatcher(value *document.Value) bool {
	return len(value.Members()) > 0 && !slices.ContainsFunc(value.Members(), func(member *document.Value) bool {
		isText := (member.Key == contains || member.Key == matches) && member.Is(document.String)
		return !isText && (member.Key != anyValue || !member.IsTrue())
	})
}

// actsAsMatcher is false if the actual value has the matcher's key itself, as a database's query may.
// The two are then compared as plain objects.
func actsAsMatcher(expected, actual *document.Value) bool {
	return IsMatcher(expected) && actual.Get(expected.Children[0].Key) == nil
}

// unmet returns the first member of a matcher that the value does not satisfy, or nil.
func unmet(matcher, actual *document.Value) *document.Value {
	for _, member := range matcher.Members() {
		if !satisfies(member, actual) {
			return member
		}
	}
	return nil
}

func satisfies(member, actual *document.Value) bool {
	switch {
	case member.Key == anyValue:
		return actual != nil
	case !actual.Is(document.String):
		return false
	case member.Key == contains:
		return strings.Contains(actual.Text, member.Text)
	}
	pattern, err := compile(member.Text)
	if err != nil {
		return false
	}
	found, _ := pattern.MatchString(actual.Text) // the error is the time limit
	return found
}

var compiled sync.Map // *regexp2.Regexp by its text

func compile(text string) (*regexp2.Regexp, error) {
	if pattern, ok := compiled.Load(text); ok {
		return pattern.(*regexp2.Regexp), nil
	}
	pattern, err := regexp2.Compile(text, regexp2.ECMAScript|regexp2.Unicode)
	if err == nil {
		pattern.MatchTimeout = patternTimeLimit
		compiled.Store(text, pattern)
	}
	return pattern, err
}

// alwaysCovers reports whether wide matches every value that narrow does. Where it cannot tell, it returns false.
func alwaysCovers(wide, narrow *document.Value) bool {
	if IsMatcher(wide) && !narrow.Is(document.Object) {
		return unmet(wide, narrow) == nil
	}
	// An object may have a matcher's key itself, so here a matcher is held to its very text.
	return (IsMatcher(wide) || !IsMatcher(narrow)) && sameOutline(wide, narrow) && everyChild(wide, narrow, alwaysCovers)
}

// matchesAnything reports whether a value is {"$any": true} and no more.
func matchesAnything(value *document.Value) bool {
	return len(value.Members()) == 1 && value.Get(anyValue).IsTrue()
}

// covers is alwaysCovers for values that have no matcher's key themselves, such as text.
func covers(wide, narrow *document.Value) bool {
	if IsMatcher(wide) {
		return !slices.ContainsFunc(wide.Members(), func(member *document.Value) bool { return !implies(narrow, member) })
	}
	return !IsMatcher(narrow) && sameOutline(wide, narrow) && everyChild(wide, narrow, covers)
}

func implies(narrow, member *document.Value) bool {
	if !IsMatcher(narrow) || member.Key == anyValue {
		return satisfies(member, narrow)
	}
	own := narrow.Get(member.Key)
	return own != nil && (own.Text == member.Text || member.Key == contains && strings.Contains(own.Text, member.Text))
}

// KeepsMatchers reports whether an expectation can be made to match without giving up one of its matchers.
func KeepsMatchers(expected, actual *document.Value) bool {
	if actsAsMatcher(expected, actual) {
		return unmet(expected, actual) == nil
	}
	for i, item := range expected.Items() {
		switch {
		case !actual.Is(document.Array) && !KeepsMatchers(item, nil):
			return false
		case i < len(actual.Items()) && !KeepsMatchers(item, actual.Items()[i]):
			return false
		}
	}
	return !slices.ContainsFunc(expected.Members(), func(member *document.Value) bool { return !KeepsMatchers(member, actual.Get(member.Key)) })
}
