package bundle

import (
	"bytes"
	"context"
	"strings"
	"testing"
)

// cutAtComments joins files as esbuild does, and cuts before each but the first.
func cutAtComments(files ...string) (source []byte, stages [][]byte) {
	source = []byte(scopeStart + "\n" + files[0] + "\n")
	var cuts []int
	for _, file := range files[1:] {
		cuts = append(cuts, len(cuts)+1)
		source = append(source, "\n// file\n"+file+"\n"...)
	}
	source = append(source, scopeEnd+"\n"...)
	l := newLayout(source, portableNames("."))
	return source, l.outline(context.Background(), cuts[:len(l.sections)-1]).stages()
}

func TestOnlySafeCutsAreMade(t *testing.T) {
	for files, want := range map[string]int{
		"var a = 1; | use(a);":                                       2,
		"var a; a = 1; | use(a);":                                    2,
		"var a = {}; function f() { a.b = a[0] = 1; } | a.c++;":      2,
		"var a = 0; function f() { a++; } | f();":                    2,
		"var a = 1; | var b = a; | use(a, b);":                       3,
		"var a = 0; function f() { a++; } | use(a);":                 1,
		"var a; var f = () => a = 1; | use(a);":                      1,
		"var a; var f = () => a ||= 1; | use(a);":                    1,
		"var a; var o = { set x(v) { [a] = v; } }; | use(a);":        1,
		"var a; var C = class { x = ({ b: a = 1 } = o); }; | use(a)": 1,
		"var a; function f() { for (a of list); } | use(a);":         1,
		"var a; function f() { for (a in list); } | use(a);":         1,
		"var a; function f() { return a; } | a = 1;":                 1,
		"function f() { return later(); } | function later() {}":     1,
		"var f = () => later; | if (x) { var later = 1; }":           1,
		"var a; function f(code) { eval(code); } | use(a);":          1,
		"var text = ` | `;":                                          1,
		"var a = 1; | var f = () => b; | var b = a;":                 2,
		"var a; var f = () => a++; | use(); | use(a);":               1,
	} {
		if _, stages := cutAtComments(strings.Split(files, " | ")...); len(stages) != want {
			t.Errorf("%s has %d stages, want %d", files, len(stages), want)
		}
	}
}

func TestStagesKeepEachLineInItsPlace(t *testing.T) {
	source, stages := cutAtComments("var a = 1;\nfirst();", "var b = a;\n  second();", "third(a, b);")
	for i, call := range []string{"first()", "second()", "third("} {
		before, _, _ := bytes.Cut(source, []byte(call))
		inStage, _, _ := bytes.Cut(stages[i], []byte(call))
		lines, stageLines := strings.Split(string(before), "\n"), strings.Split(string(inStage), "\n")
		if len(lines) != len(stageLines) || lines[len(lines)-1] != stageLines[len(stageLines)-1] {
			t.Errorf("%s has moved in:\n%s", call, stages[i])
		}
	}
}
