package scenario

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"sync"
	"unicode/utf8"

	"neuralis/internal/document"
)

// requiredTexts returns texts that occur in every string that a string or a matcher matches. None is empty.
func requiredTexts(expected *document.Value) (texts []string) {
	if expected.Is(document.String) {
		texts = append(texts, expected.Text)
	}
	if text := expected.Get(contains); text.Is(document.String) {
		texts = append(texts, text.Text)
	}
	if pattern := expected.Get(matches); pattern.Is(document.String) && !differsInGo().MatchString(pattern.Text) {
		// regexp2 does not show what it parsed. A pattern that Go cannot parse requires nothing that we know of.
		if tree, err := syntax.Parse(pattern.Text, syntax.Perl); err == nil {
			texts = appendLiterals(texts, tree)
		}
	}
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

// differsInGo finds the escapes, classes and groups that Go's parser may read otherwise than JavaScript's.
var differsInGo = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\\[0-9aACQzpPx]|\[\^?\]|\[:|-\[|\(\?[^:]`)
})

func appendLiterals(texts []string, tree *syntax.Regexp) []string {
	if tree.Op == syntax.OpLiteral && tree.Flags&syntax.FoldCase == 0 && !slices.Contains(tree.Rune, utf8.RuneError) {
		return append(texts, string(tree.Rune))
	}
	if tree.Op == syntax.OpConcat || tree.Op == syntax.OpCapture || tree.Op == syntax.OpPlus {
		for _, part := range tree.Sub {
			texts = appendLiterals(texts, part)
		}
	}
	return texts
}
