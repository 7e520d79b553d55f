package lint

import (
	"slices"
	"strings"
	"testing"

	"neuralis/internal/diag"
	"neuralis/internal/kernel"
)

func FuzzMarkdownMentions(f *testing.F) {
	for _, seed := range []string{"[a](b.md) ![c](<d e.png>) `f.py`", "> - [a]: b\\_c.md\n\n[a] [x]()", "```\n[a](b)\n", "\t`a\n  b` [&amp;](é&#35;)"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		const frontmatter, link = "---\n---\n", "[first](first.md)\n\n"
		source := diag.NewSource("", frontmatter+link+text)
		found := markdownMentions(source, len(frontmatter))
		if len(found.links) == 0 || found.links[0].Place.Text() != "first.md" {
			t.Fatalf("what follows a link hides it: %+v", found.links)
		}
		if i := slices.IndexFunc(slices.Concat(found.links, found.codeSpans), func(named kernel.Named) bool {
			return named.Place.Start < len(frontmatter) || named.Place.End > len(source.Text)
		}); i >= 0 {
			t.Fatalf("mention %d lies outside the body", i)
		}
		if !strings.Contains(text, "\r") {
			windows := markdownMentions(diag.NewSource("", strings.ReplaceAll(link+text, "\n", "\r\n")), 0)
			if !slices.EqualFunc(found.links, windows.links, func(a, b kernel.Named) bool { return a.Name == b.Name }) {
				t.Fatalf("with CRLF, %+v became %+v", found.links, windows.links)
			}
		}
	})
}

func FuzzFrameCode(f *testing.F) {
	f.Add(`<form action="/a" onsubmit='alert(1)'><script type=module>fetch("/api/x" + y); window.localStorage.a</script>`)
	f.Add("addEventListener('message', f); new WebSocket(`wss://${a}`); x.open('GET', '//b'); try { eval(c) } catch {}")
	f.Fuzz(func(t *testing.T, text string) {
		for name, check := range map[string]func(*page, diag.Place) []kernel.Named{"index.html": (*page).checkMarkup, "main.js": (*page).checkScript} {
			p := &page{subject: &subject{}, surface: &kernel.Surface{Kind: kernel.Widget}}
			check(p, diag.NewSource(name, text).Span(0, len(text)))
			for _, found := range p.findings {
				if place := found.Place; place.Start < 0 || place.Start > place.End || place.End > len(text) || diag.Printable(found.Message) != found.Message {
					t.Fatalf("%q at %d to %d has no place in %s, or is unfit for a terminal", found.Message, place.Start, place.End, name)
				}
			}
		}
	})
}
