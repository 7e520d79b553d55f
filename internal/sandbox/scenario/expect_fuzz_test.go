package scenario

import (
	"strings"
	"testing"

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
		if differences := Compare("", wide, actual); matched != (len(differences) == 0) {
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
