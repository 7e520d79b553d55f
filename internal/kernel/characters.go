package kernel

import (
	"slices"
	"strings"
)

const (
	lowerCase    = "abcdefghijklmnopqrstuvwxyz"
	upperCase    = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	digits       = "0123456789"
	alphanumeric = lowerCase + upperCase + digits
)

// madeOf reports whether text has characters, and all are from the set.
func madeOf(text, set string) bool {
	return text != "" && strings.Trim(text, set) == ""
}

// startsWith reports whether the first character of text is from the set.
func startsWith(text, set string) bool {
	return text != "" && strings.IndexByte(set, text[0]) >= 0
}

// replaceOthers puts one separator for each run of characters outside the set, and none at the ends.
func replaceOthers(text, set, separator string) string {
	return strings.Join(strings.FieldsFunc(text, func(c rune) bool { return !strings.ContainsRune(set, c) }), separator)
}

// isPlainPath reports whether a path is relative, with no empty, "." or ".." segment.
func isPlainPath(path string) bool {
	return !slices.ContainsFunc(strings.Split(path, "/"), func(segment string) bool {
		return segment == "" || segment == "." || segment == ".." || strings.Contains(segment, `\`)
	})
}
