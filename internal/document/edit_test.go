package document

import (
	"testing"

	"neuralis/internal/diag"
)

func TestEditsKeepTheLayout(t *testing.T) {
	appendB := func(v *Value) diag.Edit { return v.Append("b", `{"c":[1]}`) }
	insertB := func(v *Value) diag.Edit { return v.Insert(0, "b", `2`) }
	removeA := func(v *Value) diag.Edit { return v.Remove(v.Get("a")) }
	for _, c := range []struct {
		edit       func(*Value) diag.Edit
		text, want string
	}{
		{appendB, "{\r\n\t\"a\": 1\r\n}\r\n", "{\r\n\t\"a\": 1,\r\n\t\"b\": {\r\n\t\t\"c\": [\r\n\t\t\t1\r\n\t\t]\r\n\t}\r\n}\r\n"},
		{appendB, `{"a":1}`, `{"a":1,"b":{"c":[1]}}`},
		{func(v *Value) diag.Edit { return v.Append("b", `{"c": [1, " "]}`) }, `{"a":1}`, `{"a":1,"b":{"c":[1," "]}}`},
		{insertB, `{"a": 1}`, `{"b": 2, "a": 1}`},
		{insertB, diag.BOM + "{\n    \"a\": 1\n}", diag.BOM + "{\n    \"b\": 2,\n    \"a\": 1\n}"},
		{insertB, "{}\n", "{\n  \"b\": 2\n}\n"},
		{func(v *Value) diag.Edit { return v.Get("a").Append("", `"x"`) }, "{\n\t\"a\": []\n}", "{\n\t\"a\": [\n\t\t\"x\"\n\t]\n}"},
		{func(v *Value) diag.Edit { return v.Get("a").Append("", `"y"`) }, `{"a": ["x"]}`, `{"a": ["x", "y"]}`},
		{func(v *Value) diag.Edit { return v.Get("a").Replace(`"y"`) }, `{ "a" : "x" }`, `{ "a" : "y" }`},
		{removeA, "{\n  \"a\": 1,\n  \"b\": 2\n}", "{\n  \"b\": 2\n}"},
		{removeA, "{\r\n  \"b\": 2,\r\n  \"a\": 1\r\n}", "{\r\n  \"b\": 2\r\n}"},
		{removeA, `{"a": 1}`, `{}`},
	} {
		value, _ := parseText(c.text)
		if got := Apply(c.text, c.edit(value)); got != c.want {
			t.Errorf("%q became\n%q, want\n%q", c.text, got, c.want)
		}
	}
}

func TestOfTouchingEditsOnlyTheFirstIsMade(t *testing.T) {
	if got := Apply("abcdef", diag.Edit{Start: 5, End: 6, Text: "F"}, diag.Edit{Start: 0, End: 2}, diag.Edit{Start: 2, End: 3}); got != "cdeF" {
		t.Errorf("got %q", got)
	}
}
