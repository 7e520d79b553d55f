package vfs

import (
	"path"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzGlob(f *testing.F) {
	for _, seed := range [][2]string{
		{"a/**/*.{js,ts}", "a/b/c.ts"}, {"!(a|b)/+(x)?", "c/xxy"}, {`[[:alpha:]]\*`, "é*"}, {"{01..03}/[!a-c]", "02/d"}, {"a*/?b", "Aa/éb"},
	} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, pattern, file string) {
		if len(pattern) > 100 || !utf8.ValidString(pattern+"/"+file) || path.Clean("/"+file) != "/"+file || file == "" {
			t.Skip()
		}
		names := strings.Split(strings.ToLower(file), "/")
		literal, _ := ExpandBraces(LiteralGlob(file))
		if len(literal) != 1 || !NewGlob(literal[0]).Matches(names) || NewGlob(literal[0]).Matches(strings.Split(strings.ToLower(file)+"x", "/")) {
			t.Fatalf("%q does not stand for just %q", literal, file)
		}
		texts, ok := ExpandBraces(pattern)
		if ok != (len(texts) > 0) || len(texts) > MaxAlternatives {
			t.Fatalf("%q gives %d globs, and %v", pattern, len(texts), ok)
		}
		for _, text := range texts[:min(len(texts), 10)] {
			g := NewGlob(text)
			matches := g.Matches(names)
			if matches && !g.LeadsInto(names[:len(names)-1]) {
				t.Fatalf("%q matches %q, and does not lead into its folder", text, file)
			}
			// With only * and ?, Go's own matcher is the judge. Its * may end inside a character, so that ? takes the rest.
			isSimple := !strings.ContainsAny(text, `[(\`) && !strings.Contains(text, "**") && path.Clean("/"+text) == "/"+text
			if isSimple && (len(file) == utf8.RuneCountInString(file) || !strings.Contains(text, "*")) {
				if want, _ := path.Match(strings.ToLower(text), strings.ToLower(file)); matches != want {
					t.Fatalf("%q on %q gives %v", text, file, matches)
				}
			}
		}
	})
}
