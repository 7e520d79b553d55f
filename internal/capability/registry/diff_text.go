package registry

import (
	"fmt"
	"strings"
	"unicode"

	"neuralis/internal/diag"
	"neuralis/internal/document"
)

// DiffText lists the changes for a terminal. Each line of a value starts with its sign, so none can pass for a heading.
func DiffText(changes []Change, style diag.Style) string {
	var out strings.Builder
	for _, change := range changes {
		path := visible(strings.Join(change.Path, "."))
		if change.Mark != "" {
			out.WriteString("  " + style.Severity(diag.Warning, "! "+change.Mark) + ": " + path + "\n")
		} else {
			out.WriteString("  " + change.Kind + ": " + path + "\n")
		}
		for _, line := range valueLines(change) {
			out.WriteString("      " + style.DiffLine(visible(line)) + "\n")
		}
	}
	return out.String()
}

func valueLines(change Change) []string {
	old, updated := lines(change.Old), lines(change.New)
	// Tests never reach an agent, and an item of a list is named by its own text.
	if last := change.Path[len(change.Path)-1]; change.Path[0] == "testing" || old+updated == last+"\n" {
		return nil
	}
	if old == updated && old != "" { // as "1" and 1 are
		old, updated = document.Compact(change.Old)+"\n", document.Compact(change.New)+"\n"
	}
	const contextLines = 2
	return diag.DiffLines(old, updated, contextLines, " ", "...")
}

func lines(value *document.Value) string {
	if value == nil {
		return ""
	}
	return strings.TrimSuffix(document.TextOf(value), "\n") + "\n"
}

// visible writes as escapes what a terminal would act on, and also what a model reads but a
// person does not see, such as tag characters. The two joiners stay: ordinary Persian needs them.
func visible(text string) string {
	var out strings.Builder
	for _, r := range diag.Printable(text) {
		if (unicode.Is(unicode.Cf, r) && r != '\u200c' && r != '\u200d') || r >= '\U000e0000' && r <= '\U000e0fff' {
			fmt.Fprintf(&out, `\u{%x}`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
