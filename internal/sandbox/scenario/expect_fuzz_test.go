package scenario

import (
	"strings"
	"testing"
	"unicode/utf8"

	"neuralis/internal/document"
)

func FuzzExpectation(f *testing.F) {
	f.Add(`{"a":{"$contains":"b"}}`, `{"a":{"$contains":"abc"},"n":1}`, `{"a":"xabc","n":1.0}`)
	f.Add(`[{"$any":true},{"$matches":"^a+$"}]`, `[{"k":null},"aa"]`, `[{"k":null,"l":[]},"aa"]`)
	f.Add(`{"$contains":"a"}`, `{"$contains":"ab"}`, `{"$contains":"ab"}`)
	f.Add(`{"$any":true}`, `{}`, `{"$any":false}`)
	f.Add(`{"$any":true}`, `{"$contains":"a","$any":true}`, `{"$any":false}`)
	f.Fuzz(func(t *testing.T, wideText, narrowText, actualText string) {
		wide, narrow, actual := document.ParseValue("", []byte(wideText)), document.ParseValue("", []byte(narrowText)), document.ParseValue("", []byte(actualText))
		if wide == nil || narrow == nil || actual == nil {
			t.Skip()
		}
		matched := Matches(wide, actual)
		if differences := Compare(wide, actual); matched != (len(differences) == 0) {
			t.Fatalf("Matches gives %v, and Compare %v", matched, differences)
		}
		if !Matches(actual, actual) {
			t.Fatal("a value does not match itself")
		}
		if recorded := Narrow(wide, actual); !Matches(recorded, actual) {
			t.Fatalf("the recorded expectation %s does not match", document.Compact(recorded))
		}
		if !matched && alwaysCovers(wide, narrow) && Matches(narrow, actual) {
			t.Fatal("the wide expectation always covers the narrow one, and matches less")
		}
		if !matched && covers(wide, narrow) && Matches(narrow, actual) && !strings.Contains(document.Compact(actual), `"$`) {
			t.Fatal("the wide expectation covers the narrow one, and matches less")
		}
	})
}

// Go's parser reads a pattern for the index of mocks, and regexp2 matches it.
func FuzzRequiredTexts(f *testing.F) {
	for _, seed := range [][2]string{{`^a(?:bc)+d?\.`, "abcbc."}, {`[x]{2}|y`, "y"}, {`é\b[^a-c]{1,}\t`, "éz\t"}} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, pattern, text string) {
		if len(pattern) > 40 || len(text) > 20 || !utf8.ValidString(pattern+" "+text) {
			t.Skip()
		}
		expected := document.NewObject()
		document.SetMember(expected, matches, document.NewString(pattern))
		for _, required := range requiredTexts(expected) {
			if !strings.Contains(text, required) && Matches(expected, document.NewString(text)) {
				t.Fatalf("%q matches %q, which lacks %q", pattern, text, required)
			}
		}
	})
}
