package diag

import "testing"

func TestSuggestEditsOnlyTheWord(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ file, text, word, name, want string }{
		{"a.json", `"strng"`, "strng", "string", `"string"`},
		{"a.json", `"str\u006eg"`, "strng", "string", `"string"`},
		{"a.json", `"say"`, "say", `say "hi"`, `"say \"hi\""`},
		{"a.md", `{{capability_config.config}}`, "config", "conf", `{{capability_config.conf}}`},
		{"a.ts", `'note.read'`, "note.read", "notes.read", `'notes.read'`},
		{"a.ts", `FEATURE`, "note.read", "notes.read", `FEATURE`},
	} {
		place := NewSource(c.file, c.text).Span(0, len(c.text))
		finding := Finding{Place: place}.WithHint("or remove it").Suggest(c.word, c.name)
		got := c.text
		for _, edit := range finding.Suggestions[0].Edits {
			got = got[:edit.Start] + edit.Text + got[edit.End:]
		}
		if got != c.want || finding.Hint != "did you mean "+Quote(c.name)+"? or remove it" {
			t.Errorf("%s becomes %s, with the hint %s; want %s", c.text, got, finding.Hint, c.want)
		}
	}
}
