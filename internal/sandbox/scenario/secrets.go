package scenario

import (
	"regexp"
	"strings"

	"neuralis/internal/document"
	"neuralis/internal/secret"
)

// WithoutSecrets returns an expectation that a value meets, and still meets with other keys: each text that holds a secret is a matcher.
func WithoutSecrets(value *document.Value, secrets *secret.Masker) *document.Value {
	secrets.Learn(document.Compact(value))
	return withoutSecrets(value, secrets)
}

func withoutSecrets(value *document.Value, secrets *secret.Masker) *document.Value {
	if IsMatcher(value) {
		return value
	}
	safe := *value
	safe.Children = nil
	if found := secrets.Find(value.Text); len(found) > 0 {
		member := textMember(matches, patternAround(value.Text, found))
		if !value.Is(document.String) {
			member = &document.Value{Kind: document.Bool, Key: anyValue, Text: "true"}
		}
		safe.Kind, safe.Text, safe.Children = document.Object, "", []*document.Value{member}
	}
	for _, child := range value.Children {
		if len(secrets.Find(child.Key)) == 0 { // an expectation may leave a key out
			safe.Children = append(safe.Children, withoutSecrets(child, secrets))
		}
	}
	return &safe
}

// patternAround returns a pattern for the whole text, with any value in the place of each secret.
func patternAround(text string, found []secret.Match) string {
	pattern, end := "^", 0
	for _, match := range found {
		pattern += regexp.QuoteMeta(text[end:match.Start])
		switch hidden := text[match.Start:match.End]; {
		case strings.HasSuffix(pattern, "=") && !strings.Contains(hidden, "&"):
			pattern += "[^&]+" // so that a new parameter fails the test
		case strings.ContainsAny(hidden, "\r\n\u2028\u2029"):
			pattern += `[\s\S]+`
		default:
			pattern += ".+"
		}
		end = match.End
	}
	return pattern + regexp.QuoteMeta(text[end:]) + "$"
}

// Masked returns a copy of a value, which may be nil, that is safe to show.
func Masked(value *document.Value, secrets *secret.Masker) *document.Value {
	if value == nil {
		return nil
	}
	secrets.Learn(document.Compact(value))
	masked := document.Clone(value)
	for part := range document.All(masked) {
		if text := secrets.Mask(part.Text); text != part.Text {
			part.Kind, part.Text = document.String, text
		}
		part.Key = secrets.Mask(part.Key)
	}
	return masked
}
