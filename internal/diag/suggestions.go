package diag

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

const quotedPattern = `"(?:[^"\\]|\\.)*"`

var (
	quotedValue = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(quotedPattern) })
	suggestion  = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`did you mean (?:` + quotedPattern + `(?:, | or )?)+\?`)
	})
)

// Suggestions gives the names that the hint offers with "did you mean", the likeliest first.
func (f Finding) Suggestions() []string {
	return Quoted(suggestion().FindString(f.Hint))
}

// MisspeltKey reads the hint of a missing key: the key that may be meant for it, and the key itself. Both are "" if there is none.
func (f Finding) MisspeltKey() (written, wanted string) {
	if keys := Quoted(f.Hint); len(keys) > 1 && strings.HasSuffix(f.Hint, " meant for it?)") {
		return keys[len(keys)-1], keys[0]
	}
	return "", ""
}

// Quoted gives the values that Quote has put in a message, but for those that it had to cut.
func Quoted(message string) (values []string) {
	for _, quoted := range quotedValue().FindAllString(message, -1) {
		if value, err := strconv.Unquote(quoted); err == nil && !strings.HasSuffix(value, "…") {
			values = append(values, value)
		}
	}
	return values
}
