package document

import "testing"

func TestEqualGoesByMeaning(t *testing.T) {
	for _, test := range []struct {
		a, b  string
		equal bool
	}{
		{`{"a": 1, "b": [2]}`, `{"b":[2],"a":1}`, true},
		{`[1, 100, 0, 0.5]`, `[1.0, 1e2, -0.0, 5E-1]`, true},
		{`"é"`, `"\u00e9"`, true},
		{`9007199254740993`, `9007199254740992`, false},
		{`1e99999999999`, `2e99999999999`, false},
		{`10`, `1`, false},
		{`-1`, `1`, false},
		{`[1, 2]`, `[2, 1]`, false},
		{`1`, `true`, false},
		{`{"a": null}`, `{}`, false},
	} {
		a, b := ParseValue("a", []byte(test.a)), ParseValue("b", []byte(test.b))
		if Equal(a, b) != test.equal || (Digest(a) == Digest(b)) != test.equal {
			t.Errorf("%s and %s: want equal = %v", test.a, test.b, test.equal)
		}
	}
}

func TestSetKeepsOrderAndNumbers(t *testing.T) {
	original := ParseValue("", []byte(`{"z": 1.50, "a": 2, "m": 12345678901234567890}`))
	changed := Clone(original)
	SetMember(changed, "a", NewString("<b>"))
	SetMember(changed, "b", NewArray())
	if got, want := Compact(changed), `{"z":1.50,"a":"<b>","m":12345678901234567890,"b":[]}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if original.Get("a").Text != "2" {
		t.Error("changing the clone changed the original")
	}
}

func TestRepeatsRoundsNumbersAsJavaScriptDoes(t *testing.T) {
	list := ParseValue("list", []byte(`[9007199254740992, 9007199254740993, 0, -0.0, "0", {"a": 1, "b": 2}, {"b": 2.0, "a": 1}, [], {}]`))
	if got, want := Compact(NewArray(Repeats(list.Items())...)), `[9007199254740993,-0.0,{"b":2.0,"a":1}]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
