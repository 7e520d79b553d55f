package capability

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"neuralis/internal/diag"
)

// An ExpressionError says where a text leaves the grammar. Start and End are byte offsets.
type ExpressionError struct {
	Start, End    int
	Message, Hint string
}

func (e *ExpressionError) Error() string { return e.Message }

const grammarHint = "use literals, dotted names, lists, comparisons, in, and, or, not and parentheses"

type tokenKind uint8

const (
	endToken tokenKind = iota
	symbolToken
	wordToken
	numberToken
	stringToken
)

type token struct {
	kind       tokenKind
	text       string // of a string, its content
	start, end int
}

func (t token) fault(hint, format string, args ...any) *ExpressionError {
	return &ExpressionError{Start: t.start, End: t.end, Message: fmt.Sprintf(format, args...), Hint: hint}
}

// symbols are tried in order. One with a spelling belongs to another language, and is refused with that hint.
var symbols = []struct{ text, spelling string }{
	{"===", "=="}, {"!==", "!="}, {"<>", "!="}, {"&&", "and"}, {"||", "or"},
	{"==", ""}, {"!=", ""}, {"<=", ""}, {">=", ""}, {"=", "=="}, {"!", "not"},
	{"<", ""}, {">", ""}, {"(", ""}, {")", ""}, {"[", ""}, {"]", ""}, {",", ""},
}

// scan reads the token at or after an offset.
func scan(text string, at int) (token, *ExpressionError) {
	rest := strings.TrimLeft(text[at:], " \t\r\n")
	at = len(text) - len(rest)
	first, size := utf8.DecodeRuneInString(rest)
	switch {
	case rest == "":
		return token{start: at, end: at}, nil
	case first == '"' || first == '\'':
		return scanString(text, at)
	case first == '_' || unicode.IsLetter(first):
		word := rest[:len(rest)-len(strings.TrimLeftFunc(rest, isNamePart))]
		return token{wordToken, word, at, at + len(word)}, nil
	case numberPattern().MatchString(rest):
		return scanNumber(numberPattern().FindString(rest), at)
	}
	for _, symbol := range symbols {
		if !strings.HasPrefix(rest, symbol.text) {
			continue
		}
		found := token{symbolToken, symbol.text, at, at + len(symbol.text)}
		if symbol.spelling != "" {
			return found, found.fault("write "+symbol.spelling, "%s is not an operator here", diag.Quote(symbol.text))
		}
		return found, nil
	}
	found := token{start: at, end: at + size}
	return found, found.fault(grammarHint, "%s is not allowed", diag.Quote(rest[:size]))
}

func isNamePart(r rune) bool {
	return r == '_' || r == '.' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

// numberPattern takes in the letters after a number too, so that 1x is refused as a whole.
var numberPattern = lazyPattern(`^-?\.?[0-9](?:[eE][+-]|[\w.])*`)

func scanNumber(text string, start int) (token, *ExpressionError) {
	found := token{numberToken, text, start, start + len(text)}
	if _, err := strconv.ParseFloat(found.text, 64); err != nil || strings.ContainsAny(found.text, "xX_") {
		return found, found.fault("write a decimal number, or put text in quotes", "%s is not a number", diag.Quote(found.text))
	}
	return found, nil
}

func scanString(text string, start int) (token, *ExpressionError) {
	quote := text[start]
	var content strings.Builder
	for rest := text[start+1:]; rest != ""; {
		if rest[0] == quote {
			return token{stringToken, content.String(), start, len(text) - len(rest) + 1}, nil
		}
		r, _, after, err := strconv.UnquoteChar(rest, quote)
		switch {
		case err == nil:
		case strings.HasPrefix(rest, `\'`), strings.HasPrefix(rest, `\"`):
			r, after = rune(rest[1]), rest[2:]
		default:
			r, after = '\\', rest[1:] // an unknown escape stands for itself, as in Python
		}
		content.WriteRune(r)
		rest = after
	}
	found := token{start: start, end: len(text)}
	return found, found.fault("end it with "+string(quote), "a string is never closed")
}
