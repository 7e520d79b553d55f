package scaffold

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"neuralis/internal/kernel"
)

// maxNameLength is the most that tool and skill names may have. The names that we derive keep to it.
const maxNameLength = 64

// IDFor derives a valid package id from any folder name.
func IDFor(folder string) string {
	id := cmp.Or(clean(strings.ToLower(folder), "-", "._-"), "my-package")
	if !isFreeID(id) {
		id += "-package"
	}
	return id
}

func isFreeID(id string) bool {
	return kernel.IsValidID(id) && !slices.Contains(kernel.ReservedIDs, id)
}

// slug gives the words of a text in lower case, joined by hyphens. It may be empty.
func slug(text string) string {
	return clean(strings.ToLower(text), "-", "")
}

// prefixOf gives what a package's features, operations and widgets start with.
func prefixOf(id string) string {
	return startWithLetter(slug(id[strings.LastIndex(id, "/")+1:]), "pkg-")
}

func startWithLetter(name, filler string) string {
	if name != "" && unicode.IsLetter(rune(name[0])) {
		return name
	}
	return clean(filler+name, "-", "_-")
}

// clean keeps ASCII letters, digits and the given punctuation, drops accents, and puts
// the joint in place of each run of anything else. The result starts and ends with a letter or a digit.
func clean(text, joint, punctuation string) string {
	text = strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFD.String(text))
	words := strings.FieldsFunc(text, func(r rune) bool { return !isAlphanumeric(r) && !strings.ContainsRune(punctuation, r) })
	joined := strings.TrimLeft(strings.Join(words, joint), joint+punctuation)
	return strings.TrimRight(joined[:min(len(joined), maxNameLength)], joint+punctuation)
}

func isAlphanumeric(r rune) bool {
	return r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r))
}

// titleOf turns "weekly-report" into "Weekly report".
func titleOf(name string) string {
	return capitalise(strings.Join(strings.FieldsFunc(name, func(r rune) bool { return r == '-' || r == '_' }), " "))
}

// pascalCase turns "weekly-report" into "WeeklyReport".
func pascalCase(name string) string {
	var out strings.Builder
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return !isAlphanumeric(r) }) {
		out.WriteString(capitalise(word))
	}
	return out.String()
}

func capitalise(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + text[size:]
}
