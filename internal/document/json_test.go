package document

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"neuralis/internal/diag"
)

func parseText(text string) (*Value, diag.List) {
	var findings diag.List
	return ParseJSON(diag.NewSource("f.json", text), &findings), findings
}

func TestJSONFaultsNameTheirCause(t *testing.T) {
	for _, c := range []struct {
		text, place, says string
		readOn            bool
	}{
		{" \n", "1:1", "empty", false},
		{"{\"a\": 1,\n}", "1:8", "trailing comma", true},
		{"[1, 2 ,]", "1:7", "trailing comma", true},
		{"{\n  // why\n  \"a\": 1}", "2:3", "comments", true},
		{`{"a": /* why */ 1}`, "1:7", "comments", true},
		{"{\n# why\n}", "2:1", "comments", false},
		{diag.BOM + "{}", "1:1", "byte order mark", true},
		{"{\"a\": 1,\r\n\t\"\\u0061\": 2}", "2:2", `duplicate key "a"`, true},
		{`{'a': 1}`, "1:2", "single quotes", false},
		{`{"語": “x”}`, "1:7", "curly quote", false},
		{"{\"a\":\u00a01}", "1:6", "U+00A0", false},
		{`{a: 1}`, "1:2", "key a has no quotes", false},
		{`{"a": False}`, "1:7", "write false", false},
		{`{"a": None}`, "1:7", "write null", false},
		{`{"a": 01}`, "1:7", "not a JSON number", false},
		{`{"a": read}`, "1:7", `write "read"`, false},
		{"{\"a\": 1\n \"b\": 2}", "1:8", "comma is missing", false},
		{`{"a" 1}`, "1:6", `expected ":"`, false},
		{`[1,,2]`, "1:4", "expected a value", false},
		{`{"a": [1}`, "1:9", `expected "," or "]"`, false},
		{"{}\n{}", "2:1", "follows the end", false},
		{"{\n<<<<<<< HEAD\n", "2:1", "merge conflict", false},
		{"{\n \"a\": [1,\n\n", "2:10", `"[" on line 2 is never closed`, false},
		{`{"a": "x`, "1:9", "cut short", false},
		{"{\"a\": \"x\n}", "1:7", "not closed on its line", false},
		{"\"a\tb\"", "1:3", `write it as \t`, false},
		{`"\d+"`, "1:2", `\d is not a JSON escape`, false},
		{`"\u12g4"`, "1:2", `\u is not a JSON escape`, false},
		{strings.Repeat("[", 100_000), "1:257", "256 levels", false},
	} {
		value, findings := parseText(c.text)
		if len(findings) != 1 {
			t.Errorf("%.40q gives %d findings", c.text, len(findings))
			continue
		}
		at, _ := findings[0].Place.Range()
		got := fmt.Sprintf("%d:%d %s; %s", at.Line, at.Column, findings[0].Message, findings[0].Hint)
		if !strings.HasPrefix(got, c.place+" ") || !strings.Contains(got, c.says) || (value != nil) != c.readOn {
			t.Errorf("%.40q gives %q (value: %t), want %s %q", c.text, got, value != nil, c.place, c.says)
		}
	}
}

func TestRepeatedKeyKeepsTheLastValueInTheFirstPlace(t *testing.T) {
	for _, size := range []int{2, 100} {
		var members []string
		for i := range size {
			members = append(members, fmt.Sprintf(`"k%d": %d`, i, i))
		}
		value, findings := parseText("{" + strings.Join(members, ",") + `, "k0": "last"}`)
		if len(findings) != 1 || len(value.Members()) != size || value.Members()[0].Str() != "last" {
			t.Errorf("%d members: %d findings, first is %s", size, len(findings), value.Members()[0].Describe())
		}
	}
}

func TestAFloodOfWarningsHidesNoError(t *testing.T) {
	if _, findings := parseText("{" + strings.Repeat(`"a": 1,`, 5000) + "}"); !findings.HasErrors() || len(findings) > maxSlips+1 {
		t.Errorf("got %s", findings.Tally())
	}
}

func TestOnePassRemovesCommasThatAreNotReported(t *testing.T) {
	text := "[" + strings.Repeat("[1,],", 3*maxSlips) + "]"
	_, findings := parseText(text)
	var edits []diag.Edit
	for _, finding := range findings {
		edits = append(edits, finding.Fix...)
	}
	if _, left := parseText(Apply(text, edits...)); len(findings) != maxSlips || len(left) > 0 {
		t.Errorf("%d findings were reported, and %d are left", len(findings), len(left))
	}
}

func TestMissingValuesChain(t *testing.T) {
	value, _ := parseText(`{"a": {"b": ["x", 1]}}`)
	if got := value.Get("a", "b").Strings(); !reflect.DeepEqual(got, []string{"x"}) {
		t.Errorf("got %q", got)
	}
	if missing := value.Get("a", "b", "c", "d"); missing != nil || missing.Str() != "" || missing.Items() != nil || missing.IsTrue() {
		t.Errorf("got %v", missing)
	}
}

// FuzzParseJSON holds the parser to encoding/json's verdict and value.
func FuzzParseJSON(f *testing.F) {
	for _, seed := range []string{`{"a": [1, -2.5e3, true, null, "é\n\ud83d\ude42\ud800"], "a": {}}`, `[1,]`, "/* */ 1", `"\`, "-", "\xff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		value, findings := parseText(text)
		if value == nil && !findings.HasErrors() {
			t.Fatal("no value and no error")
		}
		for _, finding := range findings {
			finding.Place.Range()
		}
		text = strings.TrimPrefix(text, diag.BOM)
		if !utf8.ValidString(text) || strings.Count(text, "[")+strings.Count(text, "{") > MaxDepth {
			return
		}
		if json.Valid([]byte(text)) == findings.HasErrors() {
			t.Fatalf("encoding/json disagrees with %+v", findings)
		}
		if findings.HasErrors() {
			return
		}
		compact, _ := value.MarshalJSON()
		for _, form := range []string{text, string(compact), value.Place.Text()} {
			var want any
			decoder := json.NewDecoder(strings.NewReader(form))
			decoder.UseNumber()
			if err := decoder.Decode(&want); err != nil || !reflect.DeepEqual(value.Any(), want) {
				t.Fatalf("got %#v, want %#v (%v)", value.Any(), want, err)
			}
		}
	})
}
