package scaffold

import (
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"neuralis/internal/kernel"
	"neuralis/internal/lint"
)

// maxNameLength is the most that tool and skill names may have. The names that we derive keep to it.
const maxNameLength = 64

// readFeature, after a package's prefix, is the feature of its new routes.
const readFeature = ".read"

// IDFor derives a valid package id from any folder name.
func IDFor(folder string) string {
	folder = strings.ToLower(norm.NFKD.String(folder))
	id := clean(folder, "-", "._-")
	if id == "" || strings.ContainsFunc(folder, unicode.IsLetter) && !strings.ContainsFunc(id, unicode.IsLetter) {
		// The name is in another script. Two such packages must not get one id.
		sum := sha256.Sum256([]byte(folder))
		return fmt.Sprintf("package-%x", sum[:3])
	}
	if !isFreeID(id) {
		id += "-package"
	}
	return id
}

func isFreeID(id string) bool {
	return kernel.IsValidID(id) && !slices.Contains(kernel.ReservedIDs, id)
}

// prefixOf gives what a package's features and operations start with.
func prefixOf(id string) string {
	prefix := startWithLetter(clean(strings.ToLower(path.Base(id)), "-", ""), "pkg-")
	if lint.IsHostFeature(prefix + readFeature) {
		return prefix + "-package" // every viewer holds "files.read", say
	}
	return prefix
}

// stemOf gives what a package's tool names and widget types start with. Those are global on the host, so it keeps
// the id's scope, and a hash stands for what a long id loses.
func stemOf(id string) string {
	const longest, hashLength = 40, 6 // leaves room for the rest of a name
	stem := startWithLetter(clean(strings.ToLower(id), "-", ""), "pkg-")
	if len(stem) <= longest {
		return stem
	}
	sum := sha256.Sum256([]byte(id))
	return fmt.Sprintf("%s-%x", strings.TrimRight(stem[:longest-hashLength-1], "-"), sum[:hashLength/2])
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
	text = strings.NewReplacer("ß", "ss", "æ", "ae", "œ", "oe", "ø", "o", "ł", "l", "đ", "d", "ð", "d", "þ", "th", "ı", "i").Replace(text)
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
