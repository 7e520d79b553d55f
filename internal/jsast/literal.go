package jsast

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/tdewolff/parse/v2/js"
)

// Literal returns the token of a literal, of a member's name, or of a template without substitutions; otherwise nil.
func Literal(node js.INode) []byte {
	switch node := node.(type) {
	case js.LiteralExpr:
		return node.Data
	case *js.LiteralExpr:
		return node.Data
	case *js.TemplateExpr:
		if node.Tag == nil && len(node.List) == 0 {
			return node.Tail
		}
	}
	return nil
}

// String returns the value of a string, or of a template without substitutions.
func String(node js.INode) (value string, ok bool) {
	if token := Literal(node); IsQuoted(token) {
		return Unquote(token), true
	}
	return "", false
}

// LeadingString returns the token of the string, or the piece of a template, that an expression starts with; otherwise nil.
func LeadingString(node js.INode) []byte {
	if sum, ok := node.(*js.BinaryExpr); ok && sum.Op == js.AddToken {
		return LeadingString(sum.X)
	} else if template, ok := node.(*js.TemplateExpr); ok && len(template.List) > 0 {
		return template.List[0].Value
	} else if token := Literal(node); IsQuoted(token) {
		return token
	}
	return nil
}

// IsQuoted reports whether a token is a string or a piece of a template.
func IsQuoted(token []byte) bool {
	return len(token) >= 2 && strings.IndexByte("\"'`}", token[0]) >= 0
}

// Unquote returns the value of a string's token, or of a piece of a template. Any other token is its own value.
func Unquote(token []byte) string {
	if !IsQuoted(token) {
		return string(token)
	}
	text := token[1 : len(token)-1]
	if token[len(token)-1] == '{' {
		text = bytes.TrimSuffix(text, []byte("$"))
	}
	if bytes.IndexByte(text, '\\') < 0 {
		return string(text)
	}
	var units []uint16 // two escapes may make one character
	for rest := string(text); rest != ""; {
		var plain string
		var escaped []uint16
		if plain, rest, _ = strings.Cut(rest, `\`); rest != "" {
			escaped, rest = unescape(rest)
		}
		units = append(append(units, utf16.Encode([]rune(plain))...), escaped...)
	}
	return string(utf16.Decode(units))
}

// unescape reads what follows a backslash.
func unescape(after string) (units []uint16, rest string) {
	digits, rest := "", after[1:]
	switch i := strings.IndexByte(`0btnvfr\`, after[0]); {
	case i >= 0:
		return []uint16{uint16("\x00\b\t\n\v\f\r\\"[i])}, rest
	case after[0] == '\n' || after[0] == '\r': // the line goes on
		return nil, strings.TrimPrefix(strings.TrimPrefix(after, "\r"), "\n")
	case strings.HasPrefix(after, "u{"):
		digits, rest, _ = strings.Cut(after[2:], "}")
	case after[0] == 'u' && len(rest) >= 4:
		digits, rest = rest[:4], rest[4:]
	case after[0] == 'x' && len(rest) >= 2:
		digits, rest = rest[:2], rest[2:]
	}
	code, err := strconv.ParseUint(digits, 16, 21)
	if err != nil {
		return nil, after // any other character stands for itself
	} else if code > 0xFFFF {
		return utf16.AppendRune(nil, rune(code)), rest
	}
	return []uint16{uint16(code)}, rest
}
