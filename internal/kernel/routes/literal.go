package routes

import (
	"bytes"
	"strings"

	"neuralis/internal/jsast"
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
	return constant{value: jsast.Unquote(text), place: place}
}

func isPlainString(written string) bool {
	return len(written) >= 2 && strings.ContainsAny(written[:1], "\"'`") && written[len(written)-1] == written[0]
}

// endsInOperator reports whether a declaration's start leads to its string by more than "=" or a <Type>, and parentheses.
func endsInOperator(head string) (operator bool) {
	for next := range jsast.Tokens([]byte(head)) {
		if !next.Is("(") {
			operator = !bytes.HasSuffix(next.Text, []byte("=")) && !next.Is(">")
		}
	}
	return operator
}

// goesOn reports whether the expression before tail is an operand. No type holds the operators that esbuild folds.
func goesOn(tail string) bool {
	for next := range jsast.Tokens([]byte(tail)) {
		switch {
		case next.Is("+") || next.Is("||") || next.Is("&&") || next.Is("??"):
			return true
		case next.Is(";") || next.Is(",") || next.StartsLine && !next.Is(")"):
			return false
		}
	}
	return false
}
