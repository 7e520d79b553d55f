package capability

import (
	"slices"
	"strings"

	"neuralis/internal/document"
)

// A Configuration fills {{capability_config.KEY}} from the values that a stage gives a capability.
// The defaults in the configuration's schema belong to the host's form, and play no part.
type Configuration struct {
	Values *document.Value
	// Unresolved lists the keys of the placeholders that were left in a text, once each.
	Unresolved []string
}

// Get gives the value of a key, which may be dotted, or nil.
func (c *Configuration) Get(key string) *document.Value {
	if value := c.Values.Get(key); value != nil {
		return value
	}
	return c.Values.Get(strings.Split(key, ".")...)
}

// Text fills the placeholders in a text. One without a value stays.
func (c *Configuration) Text(text string) string { return c.encode(text, PlainText) }

func (c *Configuration) encode(text string, encode Encoder) string {
	return Fill(text, configPlaceholders(text), func(placeholder Placeholder) (string, bool) {
		value := c.Get(placeholder.Name)
		if value != nil {
			return encode(placeholder, value), true
		}
		if !slices.Contains(c.Unresolved, placeholder.Name) {
			c.Unresolved = append(c.Unresolved, placeholder.Name)
		}
		return "", false
	})
}

// Tool gives a copy of an inline tool with its config filled. A string that is one
// placeholder becomes the value, with its type, or goes if there is none.
func (c *Configuration) Tool(tool Tool) Tool {
	filled := Tool{document.Clone(tool.Value)}
	if config := filled.Get("config"); config != nil {
		c.fill(config, tool, config.Get("body_template"))
	}
	return filled
}

// fill changes a value in place, and reports whether it stays. What goes into the text of the tool's body is escaped.
func (c *Configuration) fill(value *document.Value, tool Tool, body *document.Value) bool {
	if !value.Is(document.String) {
		value.Children = slices.DeleteFunc(value.Children, func(child *document.Value) bool { return !c.fill(child, tool, body) })
		return true
	}
	key, whole := Whole(value.Text, configPlaceholders(value.Text))
	if !whole {
		encode := PlainText
		if value == body {
			encode = tool.BodyEncoder(value.Text)
		}
		value.Text = c.encode(value.Text, encode)
		return true
	}
	configured := document.Clone(c.Get(key))
	if configured != nil {
		value.Kind, value.Text, value.Children = configured.Kind, configured.Text, configured.Children
	}
	return configured != nil
}
