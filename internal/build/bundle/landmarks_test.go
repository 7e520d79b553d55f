package bundle

import (
	"slices"
	"strings"
	"testing"
)

func TestALayoutIsTheSameWhereverItsMiddleFalls(t *testing.T) {
	for _, second := range []string{
		"var b = 2;",
		"var b = `x;\n\n// src/fake.ts\n/fake/`;",
		"/* x;\n\n// src/fake.ts\n/fake/ */",
		"function b() {\nx;\n\n// src/fake.ts\nx;\n}",
		"var b = 2; // x;",
	} {
		rest := "\n\n// src/b.ts\n" + second + "\n\n// c.js\nvar c = __commonJS({\n\"c.js\"(exports) { /c/; }\n});\n" + scopeEnd
		for padding := range 2 * len(rest) {
			text := scopeStart + "\n\n// src/a.ts\nvar a = '" + strings.Repeat("a", padding) + "';" + rest
			l := newLayout([]byte(text), func(name string) string { return name })
			var got []string
			for _, file := range l.sections {
				got = append(got, file.name, text[file.label:file.labelEnd])
			}
			for _, offset := range l.regExps {
				got = append(got, text[offset:offset+3])
			}
			if want := []string{"", "", "src/a.ts", "", "src/b.ts", "", "c.js", `"c.js"`, "/c/"}; !slices.Equal(got, want) {
				t.Fatalf("got %q, want %q, in:\n%s", got, want, text)
			}
		}
	}
}
