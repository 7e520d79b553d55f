package schema

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"neuralis/internal/diag"
)

// manyCharacters is what an escape such as \d stands for.
const manyCharacters rune = -1

const hexDigits = digits + "abcdefABCDEF"

// atomEscape reads what follows a backslash outside a class.
func (p *patternParser) atomEscape(start int) (repeatable bool) {
	switch {
	case p.take("b"), p.take("B"):
		return false
	case p.take("k<"):
		p.backReferences = append(p.backReferences, backReference{name: p.groupName(start), Span: Span{start, p.at}})
	case p.takeAll(digits[1:]) != "":
		p.takeAll(digits)
		p.backReferences = append(p.backReferences, backReference{Span: Span{start, p.at}})
	default:
		p.escape(start)
	}
	return true
}

// escape reads what follows a backslash, and gives the character that it stands for.
func (p *patternParser) escape(start int) rune {
	if p.at == len(p.text) {
		p.fail(start, "it ends in a backslash", `write \\ for the character itself`)
		return 0
	}
	switch c := p.next(); {
	case strings.ContainsRune(`^$\.*+?()[]{}|/`, c):
		return c
	case strings.ContainsRune("dDsSwW", c):
		return manyCharacters
	case strings.ContainsRune("tnvfr", c):
		return '\t' + rune(strings.IndexRune("tnvfr", c))
	case c == 'p' || c == 'P':
		p.property(start)
		return manyCharacters
	case c == 'u':
		return p.unicodeEscape(start)
	case c == 'x':
		return p.hex(start, 2)
	case c == '0' && p.takeAll(digits) == "":
	case c == 'c':
		letter := p.next()
		if letter > unicode.MaxASCII || !unicode.IsLetter(letter) {
			p.fail(start, `\c needs a letter`, `write a control character as \x and two hexadecimal digits`)
		}
		return letter % 32
	case unicode.IsLetter(c) || unicode.IsDigit(c):
		p.fail(start, "it has no escape "+p.text[start:p.at], `use ^ and $ for the ends of the text, and \x or \u for a character's code`)
	default:
		p.fail(start, "the escape "+p.text[start:p.at]+" is needless, which the u flag forbids", fmt.Sprintf("write %s without the backslash", diag.Quote(string(c))))
	}
	return 0
}

func (p *patternParser) hex(start, length int) rune {
	written := p.takeAll(hexDigits)
	if len(written) < length {
		p.fail(start, fmt.Sprintf("%s needs %d hexadecimal digits", p.text[start:min(start+2, p.at)], length), `write it as \x41, \u0041 or \u{41}`)
		return 0
	}
	p.at -= len(written) - length
	code, _ := strconv.ParseUint(written[:length], 16, 16)
	return rune(code)
}

func (p *patternParser) unicodeEscape(start int) rune {
	if p.take("{") {
		code, err := strconv.ParseUint(p.takeAll(hexDigits), 16, 32)
		if !p.take("}") || err != nil || code > unicode.MaxRune {
			p.fail(start, `\u{…} needs a code point`, "write hexadecimal digits, up to 10FFFF")
		}
		return rune(code)
	}
	high := p.hex(start, 4)
	if rest, ok := strings.CutPrefix(p.text[p.at:], `\u`); ok && len(rest) >= 4 {
		low, _ := strconv.ParseUint(rest[:4], 16, 16)
		if pair := utf16.DecodeRune(high, rune(low)); pair != unicode.ReplacementChar {
			p.at += len(`\u0000`)
			return pair
		}
	}
	return high
}

func (p *patternParser) property(start int) {
	if p.take("{") {
		if name, _, closed := strings.Cut(p.text[p.at:], "}"); closed {
			p.at += len(name) + 1
			// The engine has ECMAScript's table of names.
			if _, err := compilePattern(p.text[start:p.at]); err == nil {
				return
			}
		}
	}
	p.fail(start, diag.Shorten(p.text[start:p.at], 40)+" is not a Unicode property", `write one such as \p{L} or \p{Script=Greek}, in that letter case`)
}
