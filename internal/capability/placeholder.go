package capability

import (
	"regexp"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/document"
)

// A Placeholder is a name in braces, with the byte range that it takes up in a text.
type Placeholder struct {
	Name       string
	Start, End int
}

var (
	configPattern = lazyPattern(`\{\{\s*capability_config\.([^\s{}]+)\s*\}\}`)
	toolPattern   = lazyPattern(`\{\{\s*TOOL:\s*([^{}]*?)\s*\}\}`)
	tokenPattern  = lazyPattern(`\{\{\s*([^\s{}]+)\s*\}\}`)
	// The first branch steps over double braces, which are never a parameter.
	parameterPattern = lazyPattern(`\{\{[^{}]*\}\}|\{([\pL_$][\pL\pM\pN_$.\[\]-]*)\}`)
)

// configPlaceholders finds each {{capability_config.KEY}}.
func configPlaceholders(text string) []Placeholder { return find(configPattern(), text) }

// ParameterPlaceholders finds each {name}.
func ParameterPlaceholders(text string) []Placeholder { return find(parameterPattern(), text) }

// Tokens finds each {{NAME}}.
func Tokens(text string) []Placeholder { return find(tokenPattern(), text) }

func find(pattern *regexp.Regexp, text string) []Placeholder {
	var found []Placeholder
	for _, match := range pattern.FindAllStringSubmatchIndex(text, -1) {
		if match[2] >= 0 {
			found = append(found, Placeholder{Name: text[match[2]:match[3]], Start: match[0], End: match[1]})
		}
	}
	return found
}

// Whole gives the placeholder's name if the text is that placeholder and nothing else.
func Whole(text string, found []Placeholder) (string, bool) {
	if len(found) != 1 || found[0].End-found[0].Start != len(text) {
		return "", false
	}
	return found[0].Name, true
}

// Fill replaces each placeholder for which fill has a text. What it puts in is not read again.
func Fill(text string, found []Placeholder, fill func(Placeholder) (string, bool)) string {
	var out strings.Builder
	done := 0
	for _, placeholder := range found {
		if filling, ok := fill(placeholder); ok {
			out.WriteString(text[done:placeholder.Start])
			out.WriteString(filling)
			done = placeholder.End
		}
	}
	return out.String() + text[done:]
}

// Past this offset a finding points at the whole string, so that many findings in a huge one stay cheap.
const furthestExactPlace = 64 << 10

// placeWithin is the place in the file of a byte range of a string's content.
func placeWithin(value *document.Value, start, end int) diag.Place {
	switch {
	case start > furthestExactPlace:
		return value.Place
	case value.Place.Start > 0:
		return document.Within(value.Place, start, end)
	}
	// The string is a whole file, read without its BOM and with LF for CRLF.
	written := value.Place.Text()
	at, read := len(written)-len(strings.TrimPrefix(written, diag.BOM)), 0
	seek := func(offset int) int {
		for ; read < offset && at < len(written); read, at = read+1, at+1 {
			if strings.HasPrefix(written[at:], "\r\n") {
				at++
			}
		}
		return at
	}
	return value.Place.Source.Span(seek(start), seek(end))
}
