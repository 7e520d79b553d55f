package lint

import (
	"html"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2"
	htmllexer "github.com/tdewolff/parse/v2/html"

	"neuralis/internal/diag"
	"neuralis/internal/kernel"
)

// An htmlElement is a start tag, and the text that directly follows it.
type htmlElement struct {
	name       string
	attributes map[string]kernel.Named // each value is unescaped, and its place is within its quotes
	content    diag.Place
}

// isScript reports whether the element's content is code, and not data or a template.
func (e htmlElement) isScript() bool {
	return e.name == "script" && slices.Contains([]string{"", "module", "text/javascript"}, e.attributes["type"].Name)
}

func htmlElements(place diag.Place) (elements []*htmlElement) {
	// The lexer would skip a whole <svg>. Under another name of the same length, its children are read as tags.
	input := parse.NewInputString(strings.ReplaceAll(place.Text(), "<svg", "<box"))
	lexer := htmllexer.NewLexer(input)
	for last := new(htmlElement); ; {
		token, data := lexer.Next()
		switch end := place.Start + input.Offset(); token {
		case htmllexer.ErrorToken:
			return elements
		case htmllexer.StartTagToken:
			last = &htmlElement{strings.ToLower(string(lexer.Text())), map[string]kernel.Named{}, place.Source.Span(end, end)}
			elements = append(elements, last)
		case htmllexer.AttributeToken:
			value := place.Source.Span(end-len(lexer.AttrVal()), end)
			if written := value.Text(); len(written) >= 2 && (written[0] == '"' || written[0] == '\'') {
				value = place.Source.Span(value.Start+1, value.End-1)
			}
			last.attributes[strings.ToLower(string(lexer.Text()))] = kernel.Named{Name: strings.TrimSpace(html.UnescapeString(value.Text())), Place: value}
		case htmllexer.EndTagToken:
			last = new(htmlElement)
		case htmllexer.TextToken:
			last.content = place.Source.Span(end-len(data), end)
		}
	}
}
