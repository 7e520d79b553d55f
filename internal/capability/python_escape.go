package capability

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"neuralis/internal/document"
)

// A pythonContext is what a placeholder stands in. The zero value is bare code.
type pythonContext struct {
	isComment     bool
	prefix, quote string // of a string; the prefix is in lower case
	inField       bool   // between the braces of an f-string, where Python before 3.12 has no escapes
	inEscape      bool   // after a backslash whose sequence the value would continue
}

// A pythonScanner finds the context of each offset at which a placeholder starts.
type pythonScanner struct {
	code     string // with each placeholder blanked out as a run of blanks
	at       int
	contexts map[int]pythonContext
}

// blank stands for a placeholder's bytes. Valid UTF-8 never has it.
const blank = "\xff"

var (
	stringStartPattern = lazyPattern(`^(?i:[rubft]|r[bft]|[bft]r)?(?:"""|'''|"|')`)
	openEscapePattern  = lazyPattern(`^\\(?:[0-7]{1,2}|x[[:xdigit:]]?|u[[:xdigit:]]{0,3}|U[[:xdigit:]]{0,7}|N(?:\{[\w -]*)?)?$`)
	codingPattern      = lazyPattern(`coding[:=]`)
)

func (s *pythonScanner) take(text string) bool {
	found := strings.HasPrefix(s.code[s.at:], text)
	if found {
		s.at += len(text)
	}
	return found
}

// step passes one byte.
func (s *pythonScanner) step(context pythonContext) {
	if _, known := s.contexts[s.at]; s.code[s.at] == blank[0] && !known {
		s.contexts[s.at] = context
	}
	s.at++
}

// scanCode reads to the end of the code or, in a field of an f-string, past its closing brace.
func (s *pythonScanner) scanCode(fields int) {
	const maxFields = 150 // Python's own limit on f-strings within one another
	context, brackets, inFormat := pythonContext{inField: fields > 0}, 0, false
	for s.at < len(s.code) {
		next := s.code[s.at]
		if !inFormat && (next == '"' || next == '\'' || !endsInWord(s.code[:s.at])) {
			if start := stringStartPattern().FindString(s.code[s.at:min(s.at+5, len(s.code))]); start != "" && fields < maxFields {
				s.scanString(start, fields)
				continue
			}
		}
		switch {
		case next == '#' && !inFormat:
			for s.at < len(s.code) && s.code[s.at] != '\n' && s.code[s.at] != '\r' {
				s.step(pythonContext{isComment: true, inField: context.inField})
			}
			continue
		case next == '}' && brackets == 0 && context.inField:
			s.at++
			return
		case next == ':' && brackets == 0 && context.inField:
			inFormat = true
		case next == '{', !inFormat && (next == '(' || next == '['):
			brackets++
		case next == '}', !inFormat && (next == ')' || next == ']'):
			brackets--
		}
		s.step(context)
	}
}

func (s *pythonScanner) scanString(start string, fields int) {
	s.at += len(start)
	prefix := strings.TrimRight(start, `"'`)
	context := pythonContext{prefix: strings.ToLower(prefix), quote: start[len(prefix):], inField: fields > 0}
	for s.at < len(s.code) && !s.take(context.quote) {
		switch {
		case s.code[s.at] == '\\':
			s.scanEscape(context)
		case context.isFormatted() && s.take("{{"):
		case context.isFormatted() && s.take("{"):
			s.scanCode(fields + 1)
		default:
			s.step(context)
		}
	}
}

func (s *pythonScanner) scanEscape(context pythonContext) {
	const longestEscape = 100
	sequence, _, found := strings.Cut(s.code[s.at:min(s.at+longestEscape, len(s.code))], blank)
	if found && (sequence == `\` || !context.isRaw() && openEscapePattern().MatchString(sequence)) {
		context.inEscape = true
		s.contexts[s.at+len(sequence)] = context
	}
	if s.at++; s.at < len(s.code) && s.code[s.at] != '{' {
		s.at++
	}
}

func (c pythonContext) isRaw() bool       { return strings.Contains(c.prefix, "r") }
func (c pythonContext) isFormatted() bool { return strings.ContainsAny(c.prefix, "ft") }

func isWordCharacter(character rune) bool {
	return character == '_' || character >= utf8.RuneSelf || unicode.IsLetter(character) || unicode.IsDigit(character)
}

func endsInWord(text string) bool { return text != "" && isWordCharacter(rune(text[len(text)-1])) }

// pythonEscaper returns the escaper with which Python reads each value in the code as that value.
func pythonEscaper(code string) escaper {
	blanked := Fill(code, configPlaceholders(code), func(at Placeholder) (string, bool) { return strings.Repeat(blank, at.End-at.Start), true })
	scanner := pythonScanner{code: blanked, contexts: map[int]pythonContext{}}
	scanner.scanCode(0)
	return func(at Placeholder, value *document.Value) (string, error) {
		context, text := scanner.contexts[at.Start], document.TextOf(value)
		switch {
		case context.inField && (strings.ContainsAny(text, "\"'\\{}#") || strings.ContainsFunc(text, unicode.IsControl) || context.quote == "" && value.Is(document.String)):
			return "", errors.New("it stands between the braces of an f-string; assign it to a variable first")
		case context.isComment && codingPattern().MatchString(text) && strings.Count(code[:at.Start], "\n") < 2:
			return "", errors.New("in that comment it would declare the file's encoding; move the comment below line 2")
		case context.isComment:
			return strings.NewReplacer("\n", " ", "\r", " ", "\x00", " ").Replace(text), nil
		case context.quote != "":
			return context.escape(text)
		default:
			return bareLiteral(blanked[:at.Start], value, blanked[at.End:])
		}
	}
}

// escape writes a text for the inside of a string.
func (c pythonContext) escape(text string) (string, error) {
	if c.inEscape && !c.isRaw() {
		return "", errors.New(`it would continue the escape sequence before it; write \\ for a backslash`)
	}
	var out strings.Builder
	for _, character := range text {
		switch {
		case c.isFormatted() && (character == '{' || character == '}'):
			out.WriteString(strings.Repeat(string(character), 2))
		case character == '\\' && c.isRaw(), character == '\t', character == '\n' && len(c.quote) == 3:
			out.WriteRune(character)
		case character != '\\' && character != rune(c.quote[0]) && character >= ' ' && (character < utf8.RuneSelf || !strings.Contains(c.prefix, "b")):
			out.WriteRune(character)
		case c.isRaw():
			return "", fmt.Errorf("a raw string cannot hold its %q; drop the string's r", character)
		case character == '\\', character == rune(c.quote[0]):
			out.WriteString(`\` + string(character))
		case character == '\n':
			out.WriteString(`\n`)
		default:
			for _, b := range []byte(string(character)) {
				fmt.Fprintf(&out, `\x%02x`, b)
			}
		}
	}
	if c.inEscape {
		text = `\` + text
	}
	if backslashes := len(text) - len(strings.TrimRight(text, `\`)); c.isRaw() && backslashes%2 == 1 {
		return "", errors.New("in a raw string it would end in a backslash; drop the string's r")
	}
	return out.String(), nil
}

// bareLiteral writes a value for a place outside any string, between two stretches of code.
func bareLiteral(before string, value *document.Value, after string) (string, error) {
	literal := pythonLiteral(value)
	touches := func(neighbour string) bool {
		return strings.ContainsAny(neighbour, `"'`) || strings.ContainsFunc(neighbour, isWordCharacter)
	}
	isJoined := touches(before[max(len(before)-1, 0):]) || strings.HasSuffix(before, ".") || touches(after[:min(len(after), 1)])
	switch {
	case isJoined && strings.Trim(literal, "0123456789") != "":
		return "", errors.New("it would join the name or the literal beside it; put the placeholder in a string")
	case literal[0] == '-' && strings.HasPrefix(strings.TrimLeft(after, " \t"), "**"):
		return "(" + literal + ")", nil
	default:
		return literal, nil
	}
}

// pythonLiteral is compact JSON, with Python's words for true, false and null.
func pythonLiteral(value *document.Value) string {
	var parts []string
	for _, child := range value.Children {
		if value.Is(document.Object) {
			parts = append(parts, document.QuoteJSON(child.Key)+":"+pythonLiteral(child))
		} else {
			parts = append(parts, pythonLiteral(child))
		}
	}
	switch {
	case value.Is(document.Object):
		return "{" + strings.Join(parts, ",") + "}"
	case value.Is(document.Array):
		return "[" + strings.Join(parts, ",") + "]"
	case value.Is(document.Null):
		return "None"
	case value.IsTrue():
		return "True"
	case value.IsFalse():
		return "False"
	default:
		return document.Compact(value)
	}
}
