package trial

import (
	"fmt"
	"slices"
	"strings"

	"neuralis/internal/capability"
	"neuralis/internal/document"
)

// A templater puts arguments in the place of {name}. Braces that name no parameter stay as they are.
type templater struct {
	tool      capability.Tool
	arguments *document.Value
	inURL     map[string]bool // the arguments that the URL consumed
	warnings  []string
}

func (t *templater) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(t.warnings, warning) {
		t.warnings = append(t.warnings, warning)
	}
}

// whole gives the parameter whose placeholder is the entire text.
func (t *templater) whole(text string) (string, bool) {
	name, ok := capability.Whole(text, capability.ParameterPlaceholders(text))
	return name, ok && t.tool.Parameter(name) != nil
}

// text fills the placeholders within a text. encode is given each argument, with its Key.
func (t *templater) text(template string, encode capability.Encoder) string {
	return capability.Fill(template, capability.ParameterPlaceholders(template), func(placeholder capability.Placeholder) (string, bool) {
		if t.tool.Parameter(placeholder.Name) == nil {
			return "", false
		}
		argument := document.First(t.arguments, placeholder.Name)
		if argument == nil {
			t.warn("{%s} has no argument, and is only part of a text, so it is sent as it is", placeholder.Name)
			return "", false
		}
		return encode(placeholder, argument), true
	})
}

// fill changes a value in place, and reports whether it stays. A placeholder
// without an argument is stripped, and so is a container that this leaves empty.
func (t *templater) fill(value *document.Value) bool {
	if !value.Is(document.String) {
		wasEmpty := len(value.Children) == 0
		value.Children = slices.DeleteFunc(value.Children, func(child *document.Value) bool { return !t.fill(child) })
		return wasEmpty || len(value.Children) > 0
	}
	name, whole := t.whole(value.Text)
	if !whole {
		value.Text = t.text(value.Text, capability.PlainText)
		return true
	}
	argument := document.First(t.arguments, name)
	if argument != nil {
		value.Kind, value.Text, value.Children = argument.Kind, argument.Text, argument.Children
	}
	return argument != nil
}

// url keeps the authored query, and adds to it the arguments that no placeholder in the URL consumed.
func (t *templater) url() string {
	template, _, _ := strings.Cut(t.tool.Get("config", "url").Str(), "#") // a fragment is never sent
	path, query, _ := strings.Cut(template, "?")
	consume := func(_ capability.Placeholder, argument *document.Value) string {
		t.inURL[argument.Key] = true
		if strings.HasPrefix(path, "{"+argument.Key+"}") {
			return document.TextOf(argument) // it is the start of the address
		}
		return capability.PercentEncode(document.TextOf(argument))
	}
	address := t.text(path, consume)

	var pairs []string
	for pair := range strings.SplitSeq(query, "&") {
		key, value, _ := strings.Cut(pair, "=")
		if name, whole := t.whole(value); whole {
			t.inURL[name] = true
			pairs = append(pairs, queryPairs(t.text(key, consume), t.arguments.Get(name))...)
		} else if pair != "" {
			pairs = append(pairs, t.text(pair, consume))
		}
	}
	var merged []*document.Value
	if t.tool.SendsQuery() {
		merged = t.leftOver()
	}
	for _, member := range append(merged, t.tool.Get("config", "auth", "query").Members()...) {
		pairs = append(pairs, queryPairs(capability.PercentEncode(member.Key), member)...)
	}
	if len(pairs) == 0 {
		return address
	}
	return address + "?" + strings.Join(pairs, "&")
}

func (t *templater) leftOver() []*document.Value {
	return slices.DeleteFunc(slices.Clone(t.arguments.Members()), func(argument *document.Value) bool {
		return t.inURL[argument.Key] || !document.Present(argument)
	})
}

// queryPairs gives one pair for a value, one for each item of an array, and none for nothing.
func queryPairs(key string, value *document.Value) []string {
	values := []*document.Value{value}
	if value.Is(document.Array) {
		values = value.Items()
	}
	var pairs []string
	for _, item := range values {
		if document.Present(item) {
			pairs = append(pairs, key+"="+capability.PercentEncode(document.TextOf(item)))
		}
	}
	return pairs
}
