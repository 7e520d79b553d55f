package capability

import (
	"strings"
	"testing"

	"neuralis/internal/document"
)

func scope(parts []string) *document.Value {
	return document.ParseValue("", []byte(`{"n": 3, "s": "abc", "yes": true, "empty": [], "order": {"state": "paid"}, "größe": 1, "notes": 1}`)).Get(parts...)
}

var verdicts = map[string]bool{
	`n == 3.0`:                          true,
	`1 < n <= 3`:                        true,
	`1 < n < 3`:                         false,
	`n > -1.5e+1 and n >= .5`:           true,
	`order.state in ['paid', "sent",]`:  true,
	`order.state not in []`:             true,
	`'b' in s and 'state' in order`:     true,
	`not n == 4`:                        true,
	`yes or false and false`:            true,
	`(yes or false) and false`:          false,
	`missing == null and null == None`:  true,
	`missing.deeper`:                    false,
	`empty or 0 or ''`:                  false,
	`yes == True and yes != 1`:          true,
	`'it\'s' == "it's" and 'é' != '\d'`: true,
	`'and' != 'or' and s != "f(x)"`:     true,
	`größe and notes`:                   true,
	`missing and missing > 1`:           false,
	"n\n==\t3":                          true,
}

func TestHolds(t *testing.T) {
	for text, want := range verdicts {
		parsed, fault := ParseExpression(text)
		if fault != nil {
			t.Errorf("%s: %v", text, fault)
		} else if got, err := parsed.Holds(scope); got != want || err != nil {
			t.Errorf("%s gives %v, %v; want %v", text, got, err, want)
		}
	}
}

func TestWhatCannotBeComparedFailsClosed(t *testing.T) {
	for _, text := range []string{`missing > 1`, `not (s < 1)`, `1 not in missing`, `[n < s] or true`} {
		parsed, _ := ParseExpression(text)
		if holds, err := parsed.Holds(scope); holds || err == nil {
			t.Errorf("%s gives %v, %v", text, holds, err)
		}
	}
}

// refusals maps a text to the part of it that the fault points at.
var refusals = map[string]string{
	`len(s) > 0`: "len(", `s.lower() == 'a'`: "s.lower(", `(s)(1)`: "(s)(", `order['state']`: "order[",
	`n + 1`: "+", `n - 1`: "-", `n -1`: "-1", `a && b`: "&&", `n = 3`: "=", `n === 3`: "===", `!yes`: "!",
	`s.__class__`: "s.__class__", `lambda: 1`: ":", `a if b else c`: "if", `[x for x in s]`: "for", `{}`: "{",
	`a is None`: "is", `'open`: "'open", `a..b`: "a..b", `0x10`: "0x10", `1st`: "1st", `a not b`: "b",
	`a; b`: ";", `(a, b)`: ",", ``: "", `a and`: "", `(a`: "",
}

func TestRefusals(t *testing.T) {
	for text, want := range refusals {
		if _, fault := ParseExpression(text); fault == nil || text[fault.Start:fault.End] != want || fault.Hint == "" {
			t.Errorf("%s gives %+v, want a fault at %q", text, fault, want)
		}
	}
}

func TestDepthIsLimitedAndLengthIsNot(t *testing.T) {
	for _, opening := range []string{"(", "[", "not "} {
		if _, fault := ParseExpression(strings.Repeat(opening, 1_000_000)); fault == nil || !strings.Contains(fault.Message, "nested") {
			t.Errorf("a million of %q give %v", opening, fault)
		}
	}
	parsed, fault := ParseExpression(strings.Repeat("false or ", 100_000) + "true")
	if fault != nil {
		t.Fatal(fault)
	}
	if holds, _ := parsed.Holds(scope); !holds {
		t.Error("a long chain does not hold")
	}
}

func FuzzParse(f *testing.F) {
	for text := range verdicts {
		f.Add(text)
	}
	for text := range refusals {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		parsed, fault := ParseExpression(text)
		if fault != nil {
			if fault.Start < 0 || fault.Start > fault.End || fault.End > len(text) {
				t.Fatalf("the fault %+v lies outside the text", fault)
			}
			return
		}
		for _, name := range parsed.Names {
			if text[name.Start:name.End] != strings.Join(name.Parts, ".") {
				t.Fatalf("the name %+v is not at its place", name)
			}
		}
		if _, fault := ParseExpression(text + "()"); fault == nil {
			t.Fatal("a call is accepted")
		}
		negated, fault := ParseExpression("not (" + text + ")")
		if fault != nil {
			if !strings.Contains(fault.Message, "nested") {
				t.Fatalf("its negation is refused: %v", fault)
			}
			return
		}
		holds, err := parsed.Holds(scope)
		opposite, _ := negated.Holds(scope)
		if err == nil && holds == opposite || err != nil && (holds || opposite) {
			t.Fatalf("it gives %v, %v, and its negation %v", holds, err, opposite)
		}
	})
}
