package schema

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// Go's parser has no lookarounds and no back-references, so they become groups with these names.
const (
	positiveGroup = "0positive"
	negativeGroup = "0negative"
	repeatGroup   = "0repeat"
)

var javaScriptToken = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\\u\{\w+\}|\\u\w{4}|\\[pP]\{\w+=|\\k<\w+>|\\.|\[\^\]|\(\?<?[=!]`)
})

// inGoSyntax rewrites a pattern closely enough to draw candidates from it. The validator judges them by the real one.
func inGoSyntax(pattern string) string {
	return javaScriptToken().ReplaceAllStringFunc(pattern, func(token string) string {
		switch {
		case token == "[^]":
			return `[\s\S]`
		case token[0] == '(' && strings.HasSuffix(token, "="):
			return "(?P<" + positiveGroup + ">"
		case token[0] == '(':
			return "(?P<" + negativeGroup + ">"
		case token[1] == 'u':
			return `\x{` + strings.Trim(token[2:], "{}") + "}"
		case token[1] == 'k', '1' <= token[1] && token[1] <= '9':
			return "(?P<" + repeatGroup + ">)"
		case len(token) > 2 && strings.HasSuffix(token, "="): // \p{Script=
			return token[:3]
		default:
			return token
		}
	})
}

// matching returns a text that the pattern probably matches, with a length within the bounds if it finds one.
func (g *Generator) matching(pattern string, least, most int, at position) (text string, ok bool) {
	tree, err := syntax.Parse(inGoSyntax(pattern), syntax.Perl)
	if err != nil {
		return "", false
	}
	// The first try of a typical value takes the first of each choice.
	isPlain := g.style != varied && at.attempt == 1
	repeats := 1
	if !isPlain {
		repeats = choose(g, at, 0, 1, 2, 3, 8, 70)
	}
	for range maxAttempts {
		w := patternWriter{Generator: g, repeats: repeats, isPlain: isPlain}
		w.write(tree)
		g.work += 1 + w.steps/100
		text = string(w.text)
		switch length := len(w.text); {
		case length < least:
			repeats += max(1, (least-length)/2)
		case length > most && repeats > 0:
			repeats = repeats * most / length
		default:
			return text, true
		}
	}
	return text, true
}

type patternWriter struct {
	*Generator
	repeats, steps  int
	isPlain         bool
	text, lastGroup []rune
}

func (w *patternWriter) choose(count int) int {
	if w.isPlain {
		return 0
	}
	return w.random.IntN(count)
}

func (w *patternWriter) write(node *syntax.Regexp) {
	if w.steps++; w.steps > maxWork || len(w.text) > maxWork {
		return
	}
	times, parts, start := 1, node.Sub, len(w.text)
	switch node.Op {
	case syntax.OpLiteral:
		w.text = append(w.text, node.Rune...)
	case syntax.OpCharClass:
		w.writeOneOf(node.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		w.writeOneOf([]rune{' ', utf8.MaxRune})
	case syntax.OpAlternate:
		parts = parts[w.choose(len(parts)):][:1]
	case syntax.OpQuest:
		times = 1 - w.choose(2)
	case syntax.OpStar:
		times = w.repeats
	case syntax.OpPlus:
		times = max(w.repeats, 1)
	case syntax.OpRepeat:
		if times = max(w.repeats, node.Min); node.Max >= 0 {
			times = min(times, node.Max)
		}
	case syntax.OpCapture:
		if node.Name == repeatGroup {
			w.text = append(w.text, w.lastGroup...)
		}
		// Writing out what a lookahead asks for often satisfies it, as with (?=.*\d).
		if node.Name == negativeGroup || node.Name == positiveGroup && w.choose(3) == 0 {
			return
		}
	default: // a sequence is its parts, and an anchor has none
	}
	for i := 0; i < times && w.steps <= maxWork; i++ {
		for _, part := range parts {
			w.write(part)
		}
	}
	if node.Op == syntax.OpCapture {
		w.lastGroup = w.text[start:]
	}
}

// writeOneOf writes a character of a class, which is given as the two ends of each range.
func (w *patternWriter) writeOneOf(class []rune) {
	ranges := slices.Collect(slices.Chunk(class, 2))
	w.steps += len(ranges) / 10
	readable := slices.DeleteFunc([]rune("aA1bcxyzBZ09-_."), func(wanted rune) bool {
		return !slices.ContainsFunc(ranges, func(ends []rune) bool { return ends[0] <= wanted && wanted <= ends[1] })
	})
	switch {
	case len(readable) > 0 && (w.style != varied || w.choose(2) == 0):
		w.text = append(w.text, readable[w.choose(len(readable))])
	case len(ranges) > 0:
		ends := ranges[w.choose(len(ranges))]
		w.text = append(w.text, ends[0]+rune(w.choose(int(ends[1]-ends[0])+1)))
	}
}
