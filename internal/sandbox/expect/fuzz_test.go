package expect

import (
	"strings"
	"testing"
	"unicode/utf8"

	"neuralis/internal/document/jsontree"
)

func FuzzExpectation(f *testing.F) {
	f.Add(`{"a":{"$contains":"b"}}`, `{"a":{"$contains":"abc"},"n":1}`, `{"a":"xabc","n":1.0}`)
	f.Add(`[{"$any":true},{"$matches":"^a+$"}]`, `[{"k":null},"aa"]`, `[{"k":null,"l":[]},"aa"]`)
	f.Add(`{"$contains":"a"}`, `{"$contains":"ab"}`, `{"$contains":"ab"}`)
	f.Add(`{"$any":true}`, `{}`, `{"$any":false}`)
	f.Add(`{"$any":true}`, `{"$contains":"a","$any":true}`, `{"$any":false}`)
	f.Fuzz(func(t *testing.T, wideText, narrowText, actualText string) {
		wide, narrow, actual := jsontree.Parse("", []byte(wideText)), jsontree.Parse("", []byte(narrowText)), jsontree.Parse("", []byte(actualText))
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
			t.Fatalf("the recorded expectation %s does not match", jsontree.Compact(recorded))
		}
		if !matched && AlwaysCovers(wide, narrow) && Matches(narrow, actual) {
			t.Fatal("the wide expectation always covers the narrow one, and matches less")
		}
		if !matched && Covers(wide, narrow) && Matches(narrow, actual) && !strings.Contains(jsontree.Compact(actual), `"$`) {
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
		expected := jsontree.Object()
		jsontree.Set(expected, matches, jsontree.String(pattern))
		for _, required := range RequiredTexts(expected) {
			if !strings.Contains(text, required) && Matches(expected, jsontree.String(text)) {
				t.Fatalf("%q matches %q, which lacks %q", pattern, text, required)
			}
		}
	})
}
