package bundle

import (
	"slices"
	"strings"
	"testing"
)

func FuzzScanNames(f *testing.F) {
	for _, seed := range []string{"var a = 1, { b } = c; function d() { a++; }", "for (e of f) [g.h, i] = `${j}`;", "class K { l = () => m ||= 1 }", "}{", "}()//"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, statements string) {
		if strings.Contains(statements, "probe") {
			t.Skip()
		}
		found := namesIn([]byte("var probe; probe = 1;\n" + statements + "\n"))
		if found.Guessed {
			return
		}
		if !slices.Contains(found.Declared, "probe") || !slices.Contains(found.AssignedAtTop, "probe") || slices.Contains(found.AssignedInFunctions, "probe") {
			t.Fatalf("what follows an assignment changes it: %+v", found)
		}
		for _, name := range slices.Concat(found.AssignedAtTop, found.AssignedInFunctions) {
			if !slices.Contains(found.Used, name) {
				t.Fatalf("%s is assigned, and not used", name)
			}
		}
	})
}

func FuzzSections(f *testing.F) {
	f.Add("// src/a.ts\nvar a = `\n\n// b\n`;\n\n// node_modules/c/index.js\nvar { d } = e;")
	f.Fuzz(func(t *testing.T, code string) {
		text := scopeStart + "\nvar probe;\n\n" + code + "\n" + scopeEnd
		p := &Program{layout: newLayout([]byte(text), func(name string) string { return name })}
		end := len(scopeStart)
		for _, file := range p.sections {
			if file.start != end || file.end < file.start {
				t.Fatalf("%+v does not follow offset %d", file, end)
			}
			end = file.end
		}
		if end != len(p.text)-len(scopeEnd) || len(p.parseAuthorsCode().Text) != len(p.text) || !p.Declares("probe") {
			t.Fatalf("a part of %q is lost", p.text)
		}
	})
}
