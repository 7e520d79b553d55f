package expect

import (
	"strings"
	"testing"

	"neuralis/internal/document/jsontree"
)

func FuzzExpectation(f *testing.F) {
	f.Add(`{"a":{"$contains":"b"}}`, `{"a":{"$contains":"abc"},"n":1}`, `{"a":"xabc","n":1.0}`)
	f.Add(`[{"$any":true},{"$matches":"^a+$"}]`, `[{"k":null},"aa"]`, `[{"k":null,"l":[]},"aa"]`)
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
		// Covers does not allow for a value that has a matcher's key itself.
		if !matched && Covers(wide, narrow) && Matches(narrow, actual) && !strings.Contains(jsontree.Compact(actual), `"$`) {
			t.Fatal("the wide expectation covers the narrow one, and matches less")
		}
	})
}
