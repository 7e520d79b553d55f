package vfs

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// MaxAlternatives is how many globs the braces of one pattern may stand for.
const MaxAlternatives = 1000

// ExpandBraces returns the globs that {a,b} and {1..3} stand for. It reports false past MaxAlternatives.
func ExpandBraces(glob string) ([]string, bool) {
	var done []string
	for pending := []string{glob}; len(pending) > 0; {
		glob, pending = pending[0], pending[1:]
		before, choices, after := firstBraces(glob)
		if choices == nil {
			done = append(done, glob)
		}
		if len(done)+len(pending)+len(choices) > MaxAlternatives {
			return nil, false
		}
		for _, choice := range choices {
			pending = append(pending, before+choice+after)
		}
	}
	return done, true
}

func firstBraces(glob string) (before string, choices []string, after string) {
	for i := 0; i < len(glob); i++ {
		switch glob[i] {
		case '\\':
			i++
		case '{':
			choices, end := splitGroup(glob[i:], '}', ',')
			if len(choices) == 1 {
				choices = numberRange(choices[0])
			}
			if choices != nil {
				return glob[:i], choices, glob[i+end:]
			}
		}
	}
	return glob, nil, ""
}

func numberRange(text string) (numbers []string) {
	from, to, _ := strings.Cut(text, "..")
	first, firstErr := strconv.Atoi(from)
	last, lastErr := strconv.Atoi(to)
	width := 0
	if strings.HasPrefix(from, "0") {
		width = len(from)
	}
	for n := min(first, last); firstErr == nil && lastErr == nil && n <= max(first, last) && len(numbers) <= MaxAlternatives; n++ {
		numbers = append(numbers, fmt.Sprintf("%0*d", width, n))
	}
	return numbers
}

// splitGroup splits the bracketed group that text starts with, and returns its length. An unclosed one has no parts.
func splitGroup(text string, closer, separator byte) (parts []string, length int) {
	depth, start := 0, 1
	for i := 1; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == text[0]:
			depth++
		case c == closer && depth > 0:
			depth--
		case c == closer:
			return append(parts, text[start:i]), i + 1
		case c == separator && depth == 0:
			parts, start = append(parts, text[start:i]), i+1
		}
	}
	return nil, 0
}

// A segment is the part of a glob between two slashes, in lower case.
type segment struct {
	text   string
	shape  *regexp.Regexp   // nil for a plain name
	except []*regexp.Regexp // one for each !(a|b), since Go's regexp has no lookahead
}

const anyFolders = "**"

func newSegment(text string) segment {
	if text == anyFolders || IsPlainGlob(text) {
		return segment{text: text}
	}
	compile := func(t *translation) *regexp.Regexp {
		compiled, err := regexp.Compile("(?s)^" + t.translate(text) + "$")
		if err != nil {
			return regexp.MustCompile(`^/`) // a class such as [z-a] matches no name
		}
		return compiled
	}
	whole := &translation{}
	s := segment{text: text, shape: compile(whole)}
	for n := range whole.negations {
		s.except = append(s.except, compile(&translation{inverted: n + 1}))
	}
	return s
}

func (s segment) matches(name string) bool {
	if s.shape == nil {
		return name == s.text
	}
	return name != "" && s.shape.MatchString(name) && !slices.ContainsFunc(s.except, func(r *regexp.Regexp) bool { return r.MatchString(name) })
}

// A translation turns a segment into a regular expression, in which each !(a|b) matches anything.
type translation struct {
	negations int // met so far
	inverted  int // the one, from 1, that matches a or b instead
}

var characterClass = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\[([!^]?)(\]?(?:\[:\w+:\]|\\.|[^\]])+|\])\]`)
})

// unicodeClasses widens the named classes to every script, as npm does. Letter case plays no part.
var unicodeClasses = strings.NewReplacer("[:alpha:]", `\pL`, "[:upper:]", `\pL`, "[:lower:]", `\pL`, "[:alnum:]", `\pL\p{Nd}`, "[:word:]", `\pL\p{Nd}_`)

func (t *translation) translate(glob string) string {
	var out strings.Builder
	for glob != "" {
		piece, length := t.next(glob)
		out.WriteString(piece)
		glob = glob[length:]
	}
	return out.String()
}

func (t *translation) next(glob string) (piece string, length int) {
	if strings.HasPrefix(glob[1:], "(") && strings.ContainsAny(glob[:1], "@?*+!") {
		if choices, length := splitGroup(glob[1:], ')', '|'); choices != nil {
			return t.group(glob[:1], choices), 1 + length
		}
	}
	switch class := characterClass().FindStringSubmatch(glob); {
	case class != nil:
		return "[" + strings.ReplaceAll(class[1], "!", "^") + unicodeClasses.Replace(class[2]) + "]", len(class[0])
	case glob[0] == '*':
		return ".*", 1
	case glob[0] == '?':
		return ".", 1
	case glob[0] == '\\' && len(glob) > 1:
		return regexp.QuoteMeta(glob[1:2]), 2
	default:
		return regexp.QuoteMeta(glob[:1]), 1
	}
}

func (t *translation) group(operator string, choices []string) string {
	if operator == "!" {
		if t.negations++; t.negations != t.inverted {
			return ".*"
		}
	}
	for i, choice := range choices {
		choices[i] = t.translate(choice)
	}
	return "(?:" + strings.Join(choices, "|") + ")" + strings.Trim(operator, "@!")
}

// A Glob matches a path, split at its slashes. A leading or trailing slash leaves an empty name on either side.
type Glob []segment

// NewGlob parses a glob whose braces have been expanded.
func NewGlob(text string) Glob {
	var g Glob
	names := strings.Split(strings.ToLower(text), "/")
	for i, name := range names {
		if name != "" || i == 0 || i == len(names)-1 {
			g = append(g, newSegment(name))
		}
	}
	return g
}

// IsLoose reports whether the glob has no slash but a last one.
func (g Glob) IsLoose() bool { return len(g) == 1 || len(g) == 2 && g[1].text == "" }

// IsPlainGlob reports whether text has no wildcard, and so stands for itself.
func IsPlainGlob(text string) bool { return !strings.ContainsAny(text, `*?[(\`) }

// Matches reports whether the glob matches a path, given as its names in lower case.
func (g Glob) Matches(names []string) bool {
	// On a mismatch, the last ** takes one more name.
	retryAt, retryName := -1, 0
	for at, name := 0, 0; ; {
		switch {
		case at == len(g) && (name == len(names) || name == len(names)-1 && names[name] == ""):
			return true
		case name == len(names):
			return false
		case at < len(g) && g[at].text == anyFolders:
			if at++; at == len(g) {
				return true
			}
			retryAt, retryName = at, name
		case at < len(g) && g[at].matches(names[name]):
			at, name = at+1, name+1
		case retryAt < 0:
			return false
		default:
			retryName++
			at, name = retryAt, retryName
		}
	}
}

// LeadsInto reports whether the glob could match the folder, or something below it.
func (g Glob) LeadsInto(names []string) bool {
	for i, name := range names {
		if i < len(g) && g[i].text == anyFolders {
			return true
		}
		if i == len(g) || !g[i].matches(name) {
			return false
		}
	}
	return true
}

// LiteralGlob returns the glob that matches just this name.
func LiteralGlob(name string) string {
	var glob strings.Builder
	for _, r := range name {
		if strings.ContainsRune(`\*?[]{}(`, r) {
			glob.WriteByte('\\')
		}
		glob.WriteRune(r)
	}
	return glob.String()
}
