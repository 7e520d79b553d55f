package scenario

import (
	"strings"
	"testing"

	"neuralis/internal/diag"
	"neuralis/internal/document"
)

func TestCompareAndEdit(t *testing.T) {
	for _, c := range []struct{ expected, actual, paths, edited string }{
		{`{"a": 1.0, "b": [{}]}`, `{"z":0,"a":1,"b":[{"c":2}]}`, ``, `{"a": 1.0, "b": [{}]}`},
		{`{"a": 1.0,  "b": "x"}`, `{"a":1,"b":"y","time":3}`, `b`, `{"a": 1.0,  "b": "y"}`},
		{`{"a": "1", "b": true}`, `{"a":1,"b":false}`, `a b`, `{"a": 1, "b": false}`},
		{`{"a": null, "b": 1}`, `{"b":1,"c":2}`, `a`, `{"b":1}`},
		{`{"a": 1480000000000000123, "b": 1e21}`, `{"a":1480000000000000124,"b":1e+21}`, `a`, `{"a": 1480000000000000124, "b": 1e21}`},
		{`{"a": 1}`, `{"c":2}`, `a`, `{"c":2}`},
		{`{"l": [{"id": 1}]}`, `{"l":[{"id":1,"at":5},{"id":2,"at":6}]}`, `l`, `{"l": [{"id":1},{"id":2}]}`},
		{`{"l": [1, 2]}`, `{"l":[]}`, `l`, `{"l": []}`},
		{`{"l": []}`, `{"l":{}}`, `l`, `{"l": {}}`},
		{`{"a.b": [0, {"c": 1}]}`, `{"a.b":[0,{"c":2}]}`, `["a.b"][1].c`, `{"a.b": [0, {"c": 2}]}`},
	} {
		expected, actual := document.ParseValue("", []byte(c.expected)), document.ParseValue("", []byte(c.actual))
		var paths []string
		for _, difference := range Compare("", expected, actual) {
			paths = append(paths, difference.Path)
		}
		if got := strings.Join(paths, " "); got != c.paths {
			t.Errorf("%s and %s differ at %q, want %q", c.expected, c.actual, got, c.paths)
		}
		if got := recorded(c.expected, expected, actual); got != c.edited || !Matches(document.ParseValue("", []byte(got)), actual) {
			t.Errorf("%s becomes %s, want %s", c.expected, got, c.edited)
		}
	}
}

func recorded(text string, expected, actual *document.Value) string {
	var edits []diag.Edit
	for _, change := range Changes(expected, actual) {
		edits = append(edits, change.Old.Replace(document.Compact(change.New)))
	}
	return document.Apply(text, edits...)
}
