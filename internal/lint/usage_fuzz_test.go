package lint

import (
	"strings"
	"testing"

	"neuralis/internal/jsast"
)

func FuzzMentions(f *testing.F) {
	for _, seed := range []string{
		"const { env } = process; fetch(env.A, typeof fetch);",
		"class A { b = globalThis; c(...d) { return this.b.fetch(d[0].env.B); } } new A().c(process);",
		"const f = ({ env: e = {} }) => e?.C; [process].map(f); x = { fetch, ...process };",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		script, err := jsast.Parse(text)
		if err != nil {
			t.Skip()
		}
		for _, found := range bareGlobals(script, []byte(text), []string{"fetch"}) {
			if !strings.HasPrefix(text[found.offset:], "fetch") {
				t.Fatalf("%+v is not at the name", found)
			}
		}
		for _, found := range members(script, []string{"fetch", "ctx.fs.read", "process.env.*"}, map[string]bool{"fetch": true, "process": true}) {
			if found.offset < 0 || found.offset >= len(text) || found.path != "fetch" && found.path != "ctx.fs.read" && !strings.HasPrefix(found.path, "process.env.") {
				t.Fatalf("%+v was not asked for, or lies outside the text", found)
			}
		}
	})
}
