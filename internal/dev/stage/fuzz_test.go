package stage

import (
	"strings"
	"testing"
)

func FuzzClasses(f *testing.F) {
	f.Add(`<a className="md:w-[calc(1px+2%)] bg-(--x)">`, "cn({ 'p-2': on, flex: true })")
	f.Add("`a ${b} [", "] (é")
	f.Fuzz(func(t *testing.T, before, after string) {
		const class = "hover:grid-cols-[1fr_2fr]"
		text, found := before+` "`+class+`" `+after, map[string]bool{}
		if addClasses(text, found); !found[class] {
			t.Fatalf("the text around a class hides it: %q", text)
		}
		for word := range found {
			if word == "" || strings.ContainsAny(word, " \t\r\n") || !strings.Contains(text, word) {
				t.Fatalf("%q is not a word of %q", word, text)
			}
		}
	})
}
