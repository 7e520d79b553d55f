package diag

import (
	"strings"
	"testing"
)

func TestWords(t *testing.T) {
	features := []string{"notes.read", "notes.write", "files.read"}
	for _, c := range [][2]string{
		{Quote("say \"語\"\n"), `"say \"語\"\n"`},
		{Quote(strings.Repeat("語", 81)), `"` + strings.Repeat("語", 80) + `…"`},
		{Printable("a\xffb\x9b\u009b"), `a\xffb\x9b\u009b`},
		{OneOf([]string{"a", "b", "c"}), `"a", "b" or "c"`},
		{Size(1), "1 byte"},
		{Size(726_000), "709 KiB"},
		{Size(16 << 20), "16 MiB"},
		{DidYouMean("notes.wirte", features), `did you mean "notes.write"? `},
		{DidYouMean("calendar.edit", features), ""},
		{DidYouMean("", features), ""},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}
