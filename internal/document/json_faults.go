package document

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
)

const aKey = "a key"

// unexpected reports what stands at the current offset, by its likeliest cause.
func (p *parser) unexpected(expected string) {
	if p.at == len(p.text) {
		p.cutShort()
		return
	}
	rest, word := p.text[p.at:], p.word()
	r, size := utf8.DecodeRuneInString(rest)
	fault := func(length int, message, hint string) {
		p.findings.Add(ruleJSONSyntax.At(p.source.Span(p.at, p.at+length), "%s", message).WithHint("%s", hint))
	}
	switch {
	case isConflictMarker(rest):
		fault(len("<<<<<<<"), "a merge conflict marker is left in the file", "resolve the conflict and remove its markers")
	case len(p.open) == 0 && expected != "a value":
		fault(max(size, len(word)), "more text follows the end of the JSON document", "a file holds one value: remove the rest, or a bracket that closes too early")
	case r == '\'' || r == '`':
		fault(size, "JSON has no single quotes or backticks", `use double quotes: "text"`)
	case strings.ContainsRune("“”„‘’«»", r):
		fault(size, "the curly quote "+string(r)+" is not JSON", `use straight double quotes: "text"`)
	case r == '#':
		fault(size, "JSON has no comments", `remove the comment, or move it to a "description"`)
	case unicode.IsSpace(r) || unicode.Is(unicode.Cf, r):
		fault(size, fmt.Sprintf("the invisible character %U is not JSON white space", r), "delete it, or type an ordinary space")
	case word != "" && expected == aKey:
		fault(len(word), "the key "+diag.Shorten(word, 40)+" has no quotes", "write "+diag.Quote(word))
	case word != "" && expected == "a value":
		message, hint := badWord(word)
		fault(len(word), message, hint)
	default:
		length := max(size, len(word))
		fault(length, "expected "+expected+", found "+diag.Quote(rest[:length]), "look for a missing or extra comma, quote or bracket just before this")
	}
}

func isConflictMarker(text string) bool {
	return strings.HasPrefix(text, "<<<<<<<") || strings.HasPrefix(text, "=======") || strings.HasPrefix(text, ">>>>>>>")
}

func badWord(word string) (message, hint string) {
	shown := diag.Shorten(word, 40)
	switch lower := strings.ToLower(word); {
	case lower == "true" || lower == "false" || lower == "null":
		return shown + " is not a JSON value", "write " + lower + ", in lower case"
	case lower == "none" || lower == "undefined" || lower == "nil":
		return shown + " is not a JSON value", "write null, or leave the key out"
	case looksNumeric(word) || lower == "nan" || lower == "infinity":
		return shown + " is not a JSON number", "write a plain decimal such as 10 or 0.5, or put text in double quotes"
	default:
		return "the text " + shown + " has no quotes", "write " + diag.Quote(word)
	}
}

func (p *parser) cutShort() {
	end := len(strings.TrimRight(p.text, " \t\r\n"))
	finding := ruleJSONSyntax.At(p.source.Span(end, end), "the file ends before the JSON does: it is cut short")
	if len(p.open) == 0 {
		p.findings.Add(finding.WithHint("close the string"))
		return
	}
	bracket := p.open[len(p.open)-1]
	p.findings.Add(finding.WithHint("the %q on line %d is never closed", p.text[bracket:bracket+1], p.source.Position(bracket).Line))
}

func (p *parser) controlInString(start int) {
	if c := p.peek(); c == '\n' || c == '\r' {
		p.findings.Add(ruleJSONSyntax.At(p.source.Span(start, p.at), "the string is not closed on its line").
			WithHint(`end it with ", and write a line break within it as \n`))
		return
	}
	control := p.text[p.at : p.at+1]
	p.findings.Add(ruleJSONSyntax.At(p.source.Span(p.at, p.at+1), "a string holds the control character %s", diag.Quote(control)).
		WithHint("write it as %s", strings.Trim(QuoteJSON(control), `"`)))
}

func (p *parser) badEscape() {
	_, size := utf8.DecodeRuneInString(p.text[p.at+1:])
	place := p.source.Span(p.at, p.at+1+size)
	p.findings.Add(ruleJSONSyntax.At(place, "%s is not a JSON escape", diag.Printable(place.Text())).
		WithHint(`write a backslash as \\, and a code point as \u and four hexadecimal digits`))
}

var ruleJSONSyntax = diag.Define(diag.Rule{
	ID: "json/syntax", Basis: diag.Spec, Validate: diag.Error, Check: diag.Error,
	Summary:     "A file is not JSON",
	Explanation: "The host reads strict JSON: one value, with keys and strings in straight double quotes, and no comments.",
	Failing:     example.Tool(`"properties": {} // none yet`+"\n", ""),
	Passing:     example.Tool(`"properties": {}`, ""),
})
