package diag

import (
	"strings"
	"testing"
)

func TestNoViewShowsAToken(t *testing.T) {
	token := "ghp_" + strings.Repeat("madeUp", 6)
	line := strings.Repeat("a ", 30) + token // so that Quote cuts it
	example := Example{{Path: "a.md"}}
	rule := &Rule{ID: "a/b", Validate: Error, Failing: example, Passing: example}
	finding := rule.At(NewSource("a.md", line).Span(0, 1), "%s and %s", Quote(line), token).
		WithHint("write %s", token).WithFix(Edit{0, len(line), token})
	for _, format := range Formats {
		var out strings.Builder
		if err := (Printer{Out: &out}).Print(Report{Findings: List{finding}}, Format(format)); err != nil {
			t.Fatal(err)
		}
		if text := out.String(); strings.Contains(text, "madeUp") || !strings.Contains(text, "ghp_***") {
			t.Errorf("%s: %s", format, text)
		}
	}
}
