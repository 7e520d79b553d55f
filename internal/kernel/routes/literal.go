package routes

import (
	"iter"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

// literal gives a name's string, if the author wrote that string and no more: esbuild folds "a" + "b",
// null ?? "a" and an enum's member into one, and the host's own builder may not.
func (m *module) literal(name, text token) constant {
	place := m.place(text)
	start := place.Start // a default export has no name to start from
	if name != nil {
		start = min(m.place(name).Start, start)
	}
	if !isPlainString(place.Text()) || endsInOperator(m.source.Text[start:place.Start]) || goesOn(m.source.Text[place.End:]) {
		return constant{problem: "is computed", place: place}
	}
	return constant{value: unquote(text), place: place}
}

func isPlainString(written string) bool {
	return len(written) >= 2 && strings.ContainsAny(written[:1], "\"'`") && written[len(written)-1] == written[0]
}

// endsInOperator reports whether a declaration's start leads to its string by more than "=" or a <Type>, and parentheses.
func endsInOperator(head string) (operator bool) {
	for next := range lexemes(head) {
		if next.text != "(" {
			operator = !strings.HasSuffix(next.text, "=") && next.text != ">"
		}
	}
	return operator
}

// goesOn reports whether the expression before tail is an operand. No type holds the operators that esbuild folds.
func goesOn(tail string) bool {
	for next := range lexemes(tail) {
		switch {
		case next.text == "+" || next.text == "||" || next.text == "&&" || next.text == "??":
			return true
		case next.text == ";" || next.text == "," || next.startsLine && next.text != ")":
			return false
		}
	}
	return false
}

type lexeme struct {
	text       string
	startsLine bool
}

// lexemes yields the tokens of some TypeScript, without white space and comments.
func lexemes(code string) iter.Seq[lexeme] {
	return func(yield func(lexeme) bool) {
		lexer := js.NewLexer(parse.NewInputString(code))
		for startsLine := false; ; {
			switch kind, text := lexer.Next(); kind {
			case js.ErrorToken:
				return
			case js.WhitespaceToken, js.CommentToken:
			case js.LineTerminatorToken, js.CommentLineTerminatorToken:
				startsLine = true
			default:
				if !yield(lexeme{string(text), startsLine}) {
					return
				}
				startsLine = false
			}
		}
	}
}
