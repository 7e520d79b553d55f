package scenario

import (
	"strings"
	"testing"

	"neuralis/internal/document"
)

func parse(text string) *document.Value { return document.ParseValue("", []byte(text)) }

func TestMatchers(t *testing.T) {
	for _, c := range []struct{ expected, actual, says string }{
		{`{"$contains": "b"}`, `"abc"`, ``},
		{`{"$contains": "B"}`, `"abc"`, `the result does not contain "B"`},
		{`{"$contains": "1"}`, `1`, `the result is a number, not a string`},
		{`{"$matches": "^(?!x)\\p{L}+$"}`, `"żó"`, ``},
		{`{"$contains": "b", "$matches": "^b"}`, `"abc"`, `the result does not match /^b/`},
		{`{"a": {"$any": true}}`, `{"a":null}`, ``},
		{`{"a": {"$any": true}}`, `{}`, `a is missing`},
		{`{"$contains": "a"}`, `{"$contains":"a"}`, ``},
		{`{"$any": true}`, `{"$any":false}`, `["$any"] differs`},
		{`{"$contain": "a"}`, `"a"`, `the result is a string, not an object; a matcher is {"$contains": TEXT}, {"$matches": REGEX} or {"$any": true}`},
	} {
		var said []string
		for _, difference := range Compare("", parse(c.expected), parse(c.actual)) {
			said = append(said, difference.Describe())
		}
		if got := strings.Join(said, ""); got != c.says || Matches(parse(c.expected), parse(c.actual)) != (c.says == "") {
			t.Errorf("%s against %s: %q, want %q", c.expected, c.actual, got, c.says)
		}
	}
}

func TestEditsKeepMatchers(t *testing.T) {
	const id = `{"$matches":"^t"}`
	for _, c := range []struct{ expected, actual, edited string }{
		{`{"id":` + id + `,"n":1}`, `{"id":"t1","n":2}`, `{"id":` + id + `,"n":2}`},
		{`{"id":` + id + `,"gone":1}`, `{"id":"t1"}`, `{"id":` + id + `}`},
		{`[` + id + `]`, `["t1","t2","x"]`, `[` + id + `,` + id + `,"x"]`},
		{`{"id":` + id + `}`, `{"id":"x"}`, ``},
		{`{"a":[` + id + `]}`, `{"a":5}`, ``},
		{`[` + id + `]`, `["x","y"]`, ``},
	} {
		got := ""
		if expected, actual := parse(c.expected), parse(c.actual); KeepsMatchers(expected, actual) {
			got = recorded(c.expected, expected, actual)
		}
		if got != c.edited {
			t.Errorf("%s becomes %q for %s, want %q", c.expected, got, c.actual, c.edited)
		}
	}
}
