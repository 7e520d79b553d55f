package ship

import (
	"path"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"neuralis/internal/diag"
	"neuralis/internal/vfs"
)

func FuzzIgnoreFile(f *testing.F) {
	for _, seed := range [][2]string{{"dist/\n!dist/a.js\n# note\n", "dist/a.js"}, {"*.{log,tmp}\n!!./x\n", "a/b.log"}, {"**/é?\n![a-z]\n", "a/é1"}} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, text, file string) {
		if len(text) > 200 || !utf8.ValidString(text+"/"+file) || strings.HasPrefix(text, diag.BOM) || file == "" || path.Clean("/"+file) != "/"+file {
			t.Skip()
		}
		admits := func(saved string) bool {
			parsed, err := parsePatterns(strings.Split(decodeText(saved), "\n")...)
			if err != nil {
				t.Skip()
			}
			return (&filter{patterns: parsed}).admits(file, false)
		}
		windows := strings.ReplaceAll(text, "\n", "\r\n")
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
		if want := admits(text); admits(diag.BOM+windows) != want || admits(wide) != want {
			t.Fatalf("the encoding of %q decides about %q", text, file)
		}
		if line := "/" + vfs.LiteralGlob(file); !strings.Contains(file, "\n") && line == strings.TrimSpace(line) {
			if admits(text+"\n"+line) || !admits(text+"\n!"+line) {
				t.Fatalf("after %q, the last line does not decide about %q", text, file)
			}
		}
	})
}
