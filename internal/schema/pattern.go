package schema

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"neuralis/internal/diag"
	"neuralis/internal/document"
)

// A Span is a range of bytes in a pattern. document.Within turns it into a place.
type Span struct{ Start, End int }

// A PatternFault is the first thing in a pattern that JavaScript refuses.
type PatternFault struct {
	Span
	Message, Hint string
}

// ParsePattern judges a pattern as `new RegExp(pattern, "u")` does in ECMAScript 2025, which is how the host reads it.
// It returns the opening of each lookaround: "(?=", "(?!", "(?<=" or "(?<!".
// No Go engine has that syntax exactly, nor says where the fault lies.
func ParsePattern(pattern string) (lookarounds []Span, fault *PatternFault) {
	p := patternParser{text: pattern, named: map[string]bool{}}
	p.disjunction(0)
	if p.at < len(p.text) {
		p.at++
		p.fail(p.at-1, "a ) closes no group", `write \) for the character itself`)
	}
	for _, reference := range p.backReferences {
		written := pattern[reference.Start+1 : reference.End]
		if reference.name != "" && !p.named[reference.name] || reference.name == "" && p.fault == nil && parseCount(written) > p.groups {
			p.at = reference.End
			p.fail(reference.Start, `\`+diag.Shorten(written, 40)+" refers to no group", "refer to a group that the pattern has")
		}
	}
	return p.lookarounds, p.fault
}

// After a fault, a patternParser is at the end of its text, so every loop ends.
type patternParser struct {
	text           string
	at             int
	fault          *PatternFault
	groups         int64
	named          map[string]bool
	inScope        []string // the names of the groups that could match along with the current one
	lookarounds    []Span
	backReferences []backReference
}

// A backReference is \1, or \k<name>. Its group may come later, so it is judged at the end.
type backReference struct {
	Span
	name string
}

func (p *patternParser) fail(start int, message, hint string) {
	if p.fault == nil {
		p.fault = &PatternFault{Span{start, p.at}, diag.Printable(message), hint}
	}
	p.at = len(p.text)
}

func (p *patternParser) take(prefix string) bool {
	found := strings.HasPrefix(p.text[p.at:], prefix)
	if found {
		p.at += len(prefix)
	}
	return found
}

func (p *patternParser) takeAll(set string) string {
	start := p.at
	p.at = len(p.text) - len(strings.TrimLeft(p.text[p.at:], set))
	return p.text[start:p.at]
}

func (p *patternParser) next() rune {
	character, size := utf8.DecodeRuneInString(p.text[p.at:])
	p.at += size
	return character
}

func (p *patternParser) disjunction(depth int) {
	outer := len(p.inScope)
	var earlier []string // two alternatives may use one name
	for p.at < len(p.text) && p.text[p.at] != ')' {
		if p.take("|") {
			earlier, p.inScope = append(earlier, p.inScope[outer:]...), p.inScope[:outer]
			continue
		}
		repeatable := p.atom(depth)
		if start := p.at; p.quantifier() && !repeatable {
			p.fail(start, "an anchor or a lookaround cannot be repeated", "remove "+p.text[start:p.at])
		}
	}
	p.inScope = append(p.inScope, earlier...)
}

func (p *patternParser) atom(depth int) (repeatable bool) {
	start := p.at
	switch c := p.next(); c {
	case '^', '$':
		return false
	case '(':
		return p.group(start, depth)
	case '[':
		p.class(start)
	case '\\':
		return p.atomEscape(start)
	case '*', '+', '?':
		p.fail(start, fmt.Sprintf("%c has nothing to repeat", c), fmt.Sprintf(`put something before it, or write \%c for the character itself`, c))
	case '{', '}', ']':
		p.fail(start, fmt.Sprintf("a lone %c is not allowed", c), fmt.Sprintf(`write \%c for the character itself; a count is {2}, {2,} or {0,2}`, c))
	}
	return true
}

const digits = "0123456789"

// parseCount stops at the largest count that an engine knows.
func parseCount(text string) int64 {
	count, _ := strconv.ParseInt(text, 10, 32)
	return count
}

func (p *patternParser) quantifier() bool {
	start := p.at
	switch {
	case p.take("*"), p.take("+"), p.take("?"):
	case p.take("{"):
		least, most := p.takeAll(digits), ""
		if p.take(",") {
			most = p.takeAll(digits)
		}
		if least == "" || !p.take("}") {
			p.at = start // atom reports the brace
			return false
		}
		if most != "" && parseCount(least) > parseCount(most) {
			p.fail(start, "the counts are out of order", "write the smaller one first")
		}
	default:
		return false
	}
	p.take("?")
	return true
}

func (p *patternParser) group(start, depth int) (repeatable bool) {
	repeatable = true
	switch {
	case depth == document.MaxDepth:
		p.fail(start, "its groups are nested too deeply", "flatten it")
	case p.take("?="), p.take("?!"), p.take("?<="), p.take("?<!"):
		p.lookarounds, repeatable = append(p.lookarounds, Span{start, p.at}), false
	case p.take("?<"):
		name := p.groupName(start)
		if p.named[name] && slices.Contains(p.inScope, name) {
			p.fail(start, "two groups are named "+diag.Quote(name), "rename one")
		}
		p.groups++
		p.named[name], p.inScope = true, append(p.inScope, name)
	case p.take("?"):
		p.modifiers(start)
	default:
		p.groups++
	}
	p.disjunction(depth + 1)
	if !p.take(")") {
		p.at = start + 1
		p.fail(start, "a ( is never closed", `close the group, or write \( for the character itself`)
	}
	return repeatable
}

// modifiers reads the ":" of "(?:", and the flags that may come before it, as in "(?i-s:".
func (p *patternParser) modifiers(start int) {
	flags := p.takeAll("ims")
	negated := p.take("-")
	flags += p.takeAll("ims")
	repeated := strings.Count(flags, "i") > 1 || strings.Count(flags, "m") > 1 || strings.Count(flags, "s") > 1
	if p.next() != ':' || repeated || negated && flags == "" {
		p.fail(start, "it has no group that starts with "+p.text[start:p.at], "it has (?:…) and (?<name>…); to ignore case, write [Aa]")
	}
}

func (p *patternParser) groupName(start int) string {
	var name []rune
	for !p.take(">") {
		character := p.next()
		if character == '\\' && p.take("u") {
			character = p.unicodeEscape(start)
		}
		begins := character == '$' || character == '_' || unicode.In(character, unicode.L, unicode.Nl, unicode.Other_ID_Start)
		continues := character == '\u200C' || character == '\u200D' || unicode.In(character, unicode.Mn, unicode.Mc, unicode.Nd, unicode.Pc, unicode.Other_ID_Continue)
		if !begins && (!continues || name == nil) {
			name = nil
			break
		}
		name = append(name, character)
	}
	if name == nil {
		p.fail(start, "a group's name is not an identifier", "write letters, digits and _ between < and >")
	}
	return string(name)
}

func (p *patternParser) class(start int) {
	p.take("^")
	for !p.take("]") {
		if p.at == len(p.text) {
			p.at = start + 1
			p.fail(start, "a [ is never closed", `close the class, or write \[ for the character itself`)
			return
		}
		rangeStart := p.at
		low := p.classAtom()
		if rest := p.text[p.at:]; rest == "-" || strings.HasPrefix(rest, "-]") || !p.take("-") {
			continue
		}
		switch high := p.classAtom(); {
		case low == manyCharacters || high == manyCharacters:
			p.fail(rangeStart, p.text[rangeStart:p.at]+" is not a range", `put the hyphen last in the class, or write \-`)
		case low > high:
			p.fail(rangeStart, "the range "+p.text[rangeStart:p.at]+" is out of order", "write the lower end first")
		}
	}
}

func (p *patternParser) classAtom() rune {
	switch start := p.at; {
	case p.take(`\b`):
		return '\b'
	case p.take(`\-`):
		return '-'
	case p.take(`\`):
		return p.escape(start)
	default:
		return p.next()
	}
}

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
