package capability

import (
	"html"
	"net/url"
	"strings"

	"neuralis/internal/document"
)

var (
	jsonStartPattern = lazyPattern(`^\s*(\{\s*"|\[\s*["{\[].*\]\s*$|\[\s*\n)`)
	xmlStartPattern  = lazyPattern(`^\s*<[\pL?!]`)
	formStartPattern = lazyPattern(`^[\w.\[\]%-]+=`)
)

// BodyTemplate is a manual tool's body, or nil if it has none. A string that holds a JSON object or array
// is read as that, so that a quote in an argument cannot break it. A {parameter} may stand there without quotes.
func (t Tool) BodyTemplate() *document.Value {
	template := document.First(t.Get("config"), "body_template")
	text := template.Str()
	quotes := jsonQuotes{text: text}
	quoted := Fill(text, ParameterPlaceholders(text), func(placeholder Placeholder) (string, bool) {
		return `"{` + placeholder.Name + `}"`, !quotes.open(placeholder.Start)
	})
	if parsed := document.ParseValue("", []byte(quoted)); parsed.Is(document.Object) || parsed.Is(document.Array) {
		return parsed
	}
	return template
}

// An Encoder writes a value for its place in a text. Call it for the placeholders in order.
type Encoder func(at Placeholder, value *document.Value) string

// PlainText is the Encoder that escapes nothing.
func PlainText(_ Placeholder, value *document.Value) string { return document.TextOf(value) }

// FormType is the media type of a form's body.
const FormType = "application/x-www-form-urlencoded"

// BodyEncoder returns the Encoder for a body template that is a text.
// The tool's Content-Type decides its format, or without one, how the text starts.
func (t Tool) BodyEncoder(template string) Encoder {
	contentType := ""
	for _, header := range t.Get("config", "headers").Members() {
		if strings.EqualFold(header.Key, "Content-Type") && !strings.HasPrefix(header.Str(), "{") {
			contentType = strings.ToLower(header.Str())
		}
	}
	switch {
	case strings.Contains(contentType, "json"), contentType == "" && jsonStartPattern().MatchString(template):
		quotes := jsonQuotes{text: template}
		return func(at Placeholder, value *document.Value) string {
			if !quotes.open(at.Start) {
				return document.Compact(value)
			}
			quoted := document.QuoteJSON(document.TextOf(value))
			return quoted[1 : len(quoted)-1]
		}
	case strings.Contains(contentType, FormType), contentType == "" && formStartPattern().MatchString(template):
		return func(_ Placeholder, value *document.Value) string { return PercentEncode(document.TextOf(value)) }
	case strings.Contains(contentType, "xml"), strings.Contains(contentType, "html"), contentType == "" && xmlStartPattern().MatchString(template):
		return func(at Placeholder, value *document.Value) string {
			text := html.EscapeString(document.TextOf(value))
			if before := template[:at.Start]; strings.LastIndex(before, "<![CDATA[") > strings.LastIndex(before, "]]>") && strings.ContainsAny(text, "&]") {
				return "]]>" + text + "<![CDATA[" // nothing can be escaped within that section
			}
			return text
		}
	default:
		return PlainText
	}
}

// PercentEncode writes a space as %20, which means a space in a path, a query and a form alike.
func PercentEncode(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }

// jsonQuotes follows the quotes of a JSON text from left to right.
type jsonQuotes struct {
	text     string
	read     int
	inString bool
}

// open reports whether an offset lies within a string. Offsets must not decrease from call to call.
func (q *jsonQuotes) open(offset int) bool {
	for ; q.read < offset; q.read++ {
		switch q.text[q.read] {
		case '\\':
			q.read++
		case '"':
			q.inString = !q.inString
		}
	}
	return q.inString
}
