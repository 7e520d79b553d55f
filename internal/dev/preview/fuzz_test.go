package preview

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

func FuzzPageAndStack(f *testing.F) {
	f.Add("<!-- a --><!DOCTYPE html><p><SCRIPT src=a>'<script>'</script><a b", "Error\n  at async b (http://h/_preview/modules/0/a.js:1:2)\nc@http://h/_preview/modules/99999999999999999999/a.js:0:0")
	f.Fuzz(func(t *testing.T, page, stack string) {
		const head = "<meta probe>"
		if served := string(withHead([]byte(page), head)); !strings.Contains(page, head) && strings.Replace(served, head, "", 1) != page {
			t.Fatalf("%q is served as %q", page, served)
		}
		if marked := string(withOpenScripts([]byte(page))); !strings.Contains(page, " crossorigin") && strings.ReplaceAll(marked, " crossorigin", "") != page {
			t.Fatalf("%q is marked as %q", page, marked)
		}
		s := &scene{}
		s.Modules = []*module{{Name: "demo"}}
		frames := s.trace("at first (http://h/_preview/modules/0/a.js:1:2)\n" + stack).Frames
		if len(frames) == 0 || len(frames) > maxStackFrames || !strings.HasPrefix(frames[0], "at first (demo/") {
			t.Fatalf("the frames are %q", frames)
		}
	})
}
