package compiler

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

// token is a word, a string or a mark of an interface file.
type token struct {
	kind       js.TokenType
	text       string // empty at the end of the file
	offset     int    // in bytes
	startsLine bool
}

// tokens walks an interface file. The first error sticks and ends the input.
type tokens struct {
	source []byte
	rest   []token
	err    *ProgramError
}

func newTokens(source []byte) *tokens {
	t := &tokens{source: bytes.TrimPrefix(source, []byte("\ufeff"))}
	lexer := js.NewLexer(parse.NewInputString(string(t.source)))
	for offset, startsLine := 0, false; ; {
		kind, text := lexer.Next()
		switch kind {
		case js.ErrorToken:
			if !errors.Is(lexer.Err(), io.EOF) {
				t.fail(token{offset: offset}, "this is not TypeScript, or a string or a comment is not closed")
			}
			return t
		case js.WhitespaceToken, js.CommentToken:
		case js.LineTerminatorToken, js.CommentLineTerminatorToken:
			startsLine = true
		default:
			t.rest, startsLine = append(t.rest, token{kind, string(text), offset, startsLine}), false
		}
		offset += len(text)
	}
}

func (t *tokens) more() bool { return len(t.rest) > 0 }

func (t *tokens) peek() token {
	if !t.more() {
		return token{offset: len(bytes.TrimRight(t.source, " \t\r\n"))}
	}
	return t.rest[0]
}

func (t *tokens) next() token {
	next := t.peek()
	t.rest = t.rest[min(1, len(t.rest)):]
	return next
}

// accept passes over the next token if it has that text.
func (t *tokens) accept(text string) bool {
	found := t.peek().text == text
	if found {
		t.next()
	}
	return found
}

func (t *tokens) expect(text string) {
	if !t.accept(text) {
		t.unexpected(fmt.Sprintf("%q", text))
	}
}

func (t *tokens) unexpected(wanted string) {
	found := "the end of the file"
	if t.more() {
		found = fmt.Sprintf("%q", t.peek().text)
	}
	t.fail(t.peek(), "expected %s but found %s", wanted, found)
}

// name reads an identifier, or a string without its quotes.
func (t *tokens) name() token {
	name := t.peek()
	if name.kind == js.StringToken {
		name.text = name.text[1 : len(name.text)-1]
	} else if !js.IsIdentifierName(name.kind) {
		t.unexpected("a name")
	}
	t.next()
	return name
}

// until reports whether there is more to read before the closing mark, which it passes over.
func (t *tokens) until(closing string) bool {
	if !t.more() {
		t.expect(closing)
		return false
	}
	return !t.accept(closing)
}

// skip passes over one token, or over a whole pair of brackets.
func (t *tokens) skip() {
	for depth := 0; ; {
		switch t.next().text {
		case "{", "(", "[":
			depth++
		case "}", ")", "]":
			depth--
		}
		if depth <= 0 {
			return
		}
		if !t.more() {
			t.expect("}")
			return
		}
	}
}

func (t *tokens) place(at token) (line, column int) {
	before := t.source[:at.offset]
	return bytes.Count(before, []byte("\n")) + 1, at.offset - bytes.LastIndexByte(before, '\n')
}

func (t *tokens) fail(at token, format string, args ...any) {
	if t.err == nil {
		t.err = &ProgramError{Fault: BadInterface, Message: fmt.Sprintf(format, args...), Hint: interfaceHint}
		t.err.Line, t.err.Column = t.place(at)
	}
	t.rest = nil
}
