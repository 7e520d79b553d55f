package jsast

import (
	"iter"
	"slices"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

// A Token is a word, a literal, a piece of a template or a punctuator.
type Token struct {
	Kind       js.TokenType
	Text       []byte
	Start      int  // in bytes
	Depth      int  // the number of brackets around it; a bracket is not within its own pair
	StartsLine bool // a line break lies between it and the token before
	IsMember   bool // it follows a dot, so it is neither a keyword nor a variable
	// Comments are the offsets of the // comments between it and the token before.
	Comments []int
}

// End returns the offset after the token.
func (t Token) End() int { return t.Start + len(t.Text) }

// Is reports whether the token is this keyword, name or punctuator.
func (t Token) Is(text string) bool { return !t.IsMember && string(t.Text) == text }

// IsName reports whether the token may be a variable. It may also be a key or a label.
func (t Token) IsName() bool { return !t.IsMember && js.IsIdentifier(t.Kind) }

// Tokens yields the tokens of JavaScript or TypeScript. Unlike the tree, they all have positions, and no text is refused.
// A slash starts a regular expression unless it follows an operand, which is exact for what esbuild prints.
func Tokens(text []byte) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		input := parse.NewInputBytes(slices.Clip(text)) // clipped, or the lexer would write its end mark after the text
		lexer := js.NewLexer(input)
		var token Token
		var previous js.TokenType
		var openers []js.TokenType // the token before each open bracket
		for afterOperand := false; input.Offset() < len(text); {
			kind, data := lexer.Next()
			switch kind {
			case js.WhitespaceToken:
				continue
			case js.LineTerminatorToken, js.CommentLineTerminatorToken:
				token.StartsLine = true
				continue
			case js.CommentToken:
				if data[1] == '/' {
					token.Comments = append(token.Comments, input.Offset()-len(data))
				}
				continue
			case js.DivToken, js.DivEqToken:
				if !afterOperand || token.StartsLine && previous == js.CloseBraceToken {
					kind, data = lexer.RegExp()
				}
			}
			if len(data) == 0 || input.Offset() > len(text) { // after an error, the lexer may pass the end
				return
			}
			token.Kind, token.Text, token.Start, token.Depth = kind, data, input.Offset()-len(data), len(openers)
			token.IsMember = (previous == js.DotToken || previous == js.OptChainToken) && js.IsIdentifierName(kind)
			if token.IsMember {
				kind = js.IdentifierToken
			}
			switch kind {
			case js.OpenParenToken, js.OpenBracketToken, js.OpenBraceToken, js.TemplateStartToken:
				openers, afterOperand = append(openers, previous), false
			case js.CloseParenToken, js.CloseBracketToken, js.CloseBraceToken, js.TemplateEndToken:
				token.Depth = max(len(openers)-1, 0)
				afterOperand = len(openers) == 0 || !slices.Contains(conditionKeywords, openers[token.Depth])
				openers = openers[:token.Depth]
			case js.IncrToken, js.DecrToken: // these follow an operand or come before one, and change nothing
			case js.OfToken:
				// It is a keyword only after the variable in the head of a loop.
				afterOperand = !afterOperand || len(openers) == 0 || openers[len(openers)-1] != js.ForToken
			default:
				afterOperand = js.IsIdentifier(kind) || js.IsNumeric(kind) || slices.Contains(otherOperands, kind)
			}
			if !yield(token) {
				return
			}
			if token = (Token{}); previous != js.ForToken || kind != js.AwaitToken { // `for await (` opens as `for (` does
				previous = kind
			}
		}
	}
}

var (
	// conditionKeywords have a statement after their closing parenthesis.
	conditionKeywords = []js.TokenType{js.IfToken, js.WhileToken, js.ForToken, js.WithToken}
	otherOperands     = []js.TokenType{
		js.StringToken, js.TemplateToken, js.RegExpToken, js.PrivateIdentifierToken, js.ThisToken, js.NullToken, js.TrueToken, js.FalseToken,
	}
)
