package capability

import (
	"cmp"
	"regexp"
	"slices"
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

// A Configuration fills {{capability_config.KEY}} from the values that a stage gives a capability.
// The defaults in the configuration's schema belong to the host's form, and play no part.
type Configuration struct {
	Values *document.Value
	// Unresolved lists the keys of the placeholders that were left in a text, once each.
	Unresolved []string
	// Refused lists the values that cannot be written where their placeholders stand, which then stay.
	// EscapedInCode lists those that Python would misread as they are. Each has a key once for each tool.
	Refused, EscapedInCode []Insertion
}

// Get gives the value of a key, which may be dotted, or nil.
func (c *Configuration) Get(key string) *document.Value {
	return cmp.Or(c.Values.Get(key), c.Values.Get(strings.Split(key, ".")...))
}

// Text fills the placeholders in a text. One without a value stays.
func (c *Configuration) Text(text string) string { return c.fillText(text, Tool{}, nil) }

// fillText fills a string of a tool. Without an escaper, values go in as they are.
func (c *Configuration) fillText(text string, tool Tool, escape escaper) string {
	return Fill(text, configPlaceholders(text), func(placeholder Placeholder) (string, bool) {
		value := c.Get(placeholder.Name)
		if value == nil {
			if !slices.Contains(c.Unresolved, placeholder.Name) {
				c.Unresolved = append(c.Unresolved, placeholder.Name)
			}
			return "", false
		}
		if escape == nil {
			return document.TextOf(value), true
		}
		escaped, err := escape(placeholder, value)
		if insertion := (Insertion{placeholder.Name, tool.Name(), err}); err != nil {
			c.Refused = insertion.addTo(c.Refused)
		} else if tool.Kind() == Python && text == tool.Get("config", "code").Str() && escaped != document.TextOf(value) {
			c.EscapedInCode = insertion.addTo(c.EscapedInCode)
		}
		return escaped, err == nil
	})
}

// Tool gives a copy of an inline tool with its config filled. A string that is one
// placeholder becomes the value, with its type, or goes if there is none.
func (c *Configuration) Tool(tool Tool) Tool {
	filled := Tool{document.Clone(tool.Value)}
	if config := filled.Get("config"); config != nil {
		c.fill(config, tool, filled.escapers())
	}
	return filled
}

// fill changes a value in place, and reports whether it stays.
func (c *Configuration) fill(value *document.Value, tool Tool, escapers map[*document.Value]escaper) bool {
	if !value.Is(document.String) {
		value.Children = slices.DeleteFunc(value.Children, func(child *document.Value) bool { return !c.fill(child, tool, escapers) })
		return true
	}
	key, whole := Whole(value.Text, configPlaceholders(value.Text))
	// A text that is a whole URL or header is checked too. One that is all of the code or the body is meant as that.
	isChecked := c.Get(key).Is(document.String) && value.Key != "code" && value.Key != "body_template"
	if !whole || isChecked {
		value.Text = c.fillText(value.Text, tool, escapers[value])
		return true
	}
	configured := document.Clone(c.Get(key))
	if configured != nil {
		value.Kind, value.Text, value.Children = configured.Kind, configured.Text, configured.Children
	}
	return configured != nil
}
