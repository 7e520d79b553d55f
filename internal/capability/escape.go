package capability

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"neuralis/internal/diag"
	"neuralis/internal/document"
)

// An escaper is an Encoder that may refuse a value. Its error gives the reason, and a way out.
type escaper func(at Placeholder, value *document.Value) (string, error)

func (encode Encoder) escaper() escaper {
	return func(at Placeholder, value *document.Value) (string, error) { return encode(at, value), nil }
}

// An Insertion is a configured value in a tool.
type Insertion struct {
	Key, Tool string
	Reason    error // why it is refused, if it is
}

func (i Insertion) addTo(list []Insertion) []Insertion {
	if slices.ContainsFunc(list, func(other Insertion) bool { return other.Key == i.Key && other.Tool == i.Tool }) {
		return list
	}
	return append(list, i)
}

// Describe words a refusal.
func (i Insertion) Describe() string {
	return fmt.Sprintf("the value of %s cannot go into the tool %s: %v", diag.Quote(i.Key), diag.Quote(i.Tool), i.Reason)
}

// escapers gives the escaper of each string of a tool's config that is in some language or format.
func (t Tool) escapers() map[*document.Value]escaper {
	config := t.Get("config")
	body := config.Get("body_template")
	escapers := map[*document.Value]escaper{body: t.BodyEncoder(body.Str()).escaper()}
	if code := config.Get("code"); t.Kind() == Python {
		escapers[code] = pythonEscaper(code.Str())
	}
	escapers[config.Get("url")] = urlEscaper(config.Get("url").Str())
	for _, header := range config.Get("headers").Members() {
		escapers[header] = escapeHeader
	}
	return escapers
}

func escapeHeader(_ Placeholder, value *document.Value) (string, error) {
	text := document.TextOf(value)
	if strings.ContainsAny(text, "\r\n\x00") {
		return "", errors.New("a header cannot hold a line break or a NUL; remove it from the value")
	}
	return text, nil
}

var (
	// originPattern matches a URL that has not got to its path.
	originPattern = lazyPattern(`^(?:[^/?#]*://)?[^/?#]*$`)
	// In these parts of a URL, each pattern matches a percent-escape, which stays, or a character that needs one.
	pathPattern  = lazyPattern(`%[[:xdigit:]]{2}|[^\w.~!$&'()*+,;=:@/-]`)
	pairsPattern = lazyPattern(`%[[:xdigit:]]{2}|[^\w.~,:@/&=-]`)
	valuePattern = lazyPattern(`%[[:xdigit:]]{2}|[^\w.~,:@/-]`)
)

// urlEscaper returns the escaper that keeps a value within its part of a URL.
func urlEscaper(template string) escaper {
	return func(at Placeholder, value *document.Value) (string, error) {
		before, text, after := template[:at.Start], document.TextOf(value), template[at.End:]
		_, query, inQuery := strings.Cut(before, "?")
		pattern := pathPattern
		switch {
		case originPattern().MatchString(before):
			// The value may bring a path of its own, unless the template goes on with the host's name.
			endsHost := after == "" || strings.ContainsAny(after[:1], "/?{:")
			if strings.ContainsAny(text, `#\`) || strings.ContainsFunc(text, unicode.IsSpace) || strings.Contains(text, "?") && strings.HasPrefix(after, "/") ||
				before != "" && (strings.Contains(text, "@") || !endsHost && strings.ContainsAny(text, "/?")) {
				return "", errors.New("it would change where the URL's host or path ends; give only that part of the address")
			}
			return text, nil
		case !inQuery && slices.Contains(strings.Split(text, "/"), ".."):
			return "", errors.New(`its ".." would leave the URL's path; remove that from the value`)
		case inQuery && strings.Contains(query[strings.LastIndex(query, "&")+1:], "="):
			pattern = valuePattern
		case inQuery:
			pattern = pairsPattern
		}
		return pattern().ReplaceAllStringFunc(text, func(match string) string {
			if len(match) == 3 && match[0] == '%' {
				return match
			}
			return PercentEncode(match)
		}), nil
	}
}
