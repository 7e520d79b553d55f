package document

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"neuralis/internal/diag"
)

func readFrontmatter(text string) (frontmatter *Value, body, rules string) {
	var findings diag.List
	frontmatter, offset := ParseFrontmatter(diag.NewSource("a.md", text), &findings)
	for _, finding := range findings {
		rules += strings.TrimPrefix(finding.Rule.ID, "frontmatter/") + " "
	}
	return frontmatter, text[offset:], strings.TrimSpace(rules)
}

var frontmatterCases = []struct{ text, json, rules string }{
	{"", `{}`, ""},
	{"name: 2048\nempty:\nquoted: ''", `{"name":"2048","empty":null,"quoted":""}`, ""},
	{"a: Use when: asked", `{"a":"Use when: asked"}`, "not-yaml"},
	{"a: **/*.ts, *.go", `{"a":"**/*.ts, *.go"}`, "not-yaml"},
	{"a: [file] [mode] | --all", `{"a":"[file] [mode] | --all"}`, "not-yaml"},
	{"a: [open\nb: c", `{"a":"[open","b":"c"}`, "not-yaml"},
	{`a: "say "hi" now"`, `{"a":"say \"hi\" now"}`, "not-yaml"},
	{`a: "Quoted" at first`, `{"a":"\"Quoted\" at first"}`, "not-yaml"},
	{`a: "this" or "that"`, `{"a":"\"this\" or \"that\""}`, "not-yaml"},
	{"a: 'it's so'", `{"a":"it's so"}`, "not-yaml"},
	{"a: \"issue\n  #12\"\n# why\nb: c", `{"a":"issue #12","b":"c"}`, ""},
	{"a: 'it''s' # why\nb: \"C:\\Users \\u00e9\\ud83d\\ude00\\n\"", `{"a":"it's","b":"C:\\Users é😀\n"}`, ""},
	{"a: \"one\n  two\n\n  th\\\n  ree\"", `{"a":"one two\nthree"}`, ""},
	{"a: C# code # and #12\ncolor: #fff", `{"a":"C# code # and #12","color":"#fff"}`, ""},
	{"a:\n  one two\n  three\nb: one\n  two", `{"a":"one two three","b":"one two"}`, ""},
	{"a:\n  Use when: asked\n  twice", `{"a":"Use when: asked twice"}`, "not-yaml"},
	{"a: |\n  x: 1\n    # y\n\n  ---\nb: >-\n  one\n  two\n\n  three\n", `{"a":"x: 1\n  # y\n\n---\n","b":"one two\nthree"}`, ""},
	{"a: [x, 'y, z', [1], {k: v},] # why", `{"a":["x","y, z",["1"],{"k":"v"}]}`, ""},
	{"a:\n  [\n    x, # why\n    y,\n  ]\nb: [\n  z\n]", `{"a":["x","y"],"b":["z"]}`, ""},
	{"a: # why\n- x # why\n# between\n- y\nb:\n\t- z", `{"a":["x","y"],"b":["z"]}`, ""},
	{"a:\n  - name: x\n    at: http://y\n  - - z\n  -", `{"a":[{"name":"x","at":"http://y"},["z"],null]}`, ""},
	{"name:tight\nmy key : x\n\"q\": y", `{"name":"tight","my key":"x","q":"y"}`, ""},
	{"  a: x\n  b: y", `{"a":"x","b":"y"}`, ""},
	{"a: x\nstray words\nb: y", `{"a":"x","b":"y"}`, "not-yaml"},
	{"a: x\na: y", `{"a":"y"}`, "duplicate-key"},
	{"a: &one [x]\nb: [*one, *one]\nc: *one", `{"a":["x"],"b":["*one","*one"],"c":"*one"}`, "alias"},
}

func TestFrontmatterIsReadAsMeant(t *testing.T) {
	for _, c := range frontmatterCases {
		for _, lineEnd := range []string{"\n", "\r\n", "\r", "  \n"} {
			frontmatter, body, rules := readFrontmatter(diag.BOM + strings.ReplaceAll("---\n"+c.text+"\n---\nbody", "\n", lineEnd))
			if got, _ := frontmatter.MarshalJSON(); string(got) != c.json || rules != c.rules || body != "body" {
				t.Errorf("%q with %q\n got %s [%s] %q\nwant %s [%s]", c.text, lineEnd, got, rules, body, c.json, c.rules)
			}
		}
	}
}

func TestFrontmatterFences(t *testing.T) {
	for _, c := range []struct {
		text  string
		found bool
		rules string
	}{
		{"---\na: b\n---", true, ""},
		{"\n\n---\na: b\n---\n", true, "not-first"},
		{"---\na: b\n\n# Title\n", false, "unclosed"},
		{"---\n\nA rule, then prose.\n", false, ""},
		{"# Title\n---\na: b\n---\n", false, ""},
		{"---", false, ""},
		{"", false, ""},
	} {
		if frontmatter, _, rules := readFrontmatter(c.text); (frontmatter != nil) != c.found || rules != c.rules {
			t.Errorf("%q: got %v [%s]", c.text, frontmatter != nil, rules)
		}
	}
}

func TestProseIsTextWhateverItLooksLike(t *testing.T) {
	frontmatter, _, _ := readFrontmatter("---\na: [in beta]\nb:\n  Note: one\n  two\nc: >\n  three\n---\n")
	for key, want := range map[string]string{"a": "[in beta]", "b": "Note: one two", "c": "three", "d": ""} {
		if got := frontmatter.Get(key).Prose(); got != want {
			t.Errorf("%s: got %q", key, got)
		}
	}
}

func TestFrontmatterReadsWhatAYAMLWriterWrites(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"word", "two words", "語", "😀", ": ", " #", "'", `"`, "\nnext", "\n\nnext", "- ", "[", "]", "{", ",", "*", `\`, "12", "|"}
	var generate func(depth int) any
	generate = func(depth int) any {
		text, items, members := "", []any{}, map[string]any{}
		kind := random.IntN(3)
		for i := range 1 + random.IntN(3) {
			if text += pieces[random.IntN(len(pieces))]; depth > 0 {
				child := generate(depth - 1)
				items, members[string(rune('a'+i))] = append(items, child), child
			}
		}
		if depth == 0 || kind == 0 {
			return strings.TrimLeft(strings.ReplaceAll(text+".", " \n", "\n"), " \n")
		}
		return []any{items, members}[kind-1]
	}
	for range 3000 {
		want := map[string]any{"key": generate(3), "last": "x"}
		text, err := yaml.Marshal(want)
		if err != nil {
			t.Fatal(err)
		}
		if got, _, rules := readFrontmatter("---\n" + string(text) + "---\n"); !reflect.DeepEqual(got.Any(), any(want)) || rules != "" {
			t.Fatalf("%s\n got %q [%s]\nwant %q", text, got.Any(), rules, want)
		}
	}
}

func FuzzFrontmatter(f *testing.F) {
	for _, c := range frontmatterCases {
		f.Add(c.text)
	}
	f.Add("a: " + strings.Repeat("[", 100))
	f.Add("a:\n" + strings.Repeat("- ", 100))
	f.Fuzz(func(t *testing.T, text string) {
		frontmatter, _, _ := readFrontmatter("---\n" + text + "\n---\n")
		var check func(parent *Value)
		check = func(parent *Value) {
			for _, child := range parent.Children {
				if child.Place.Start < parent.Place.Start || child.Place.Start > parent.Place.End {
					t.Fatalf("%q starts outside %q", child.Place.Text(), parent.Place.Text())
				}
				check(child)
			}
		}
		if frontmatter == nil {
			t.Fatal("a closed block is refused")
		}
		check(frontmatter)
	})
}
