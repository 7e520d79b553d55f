package capability

import (
	"os/exec"
	"strings"
	"testing"

	"neuralis/internal/document"
	"neuralis/internal/testenv"
)

// configured fills each @ in one string of a tool's config. It returns "refused" if the value is.
func configured(kind, template string, value *document.Value, path ...string) string {
	tool := parseManifest(`{"kind": "` + kind + `", "config": {"headers": {}}}`).Value
	parent, key := tool.Get("config").Get(path[:len(path)-1]...), path[len(path)-1]
	document.SetMember(parent, key, document.NewString(strings.ReplaceAll(template, "@", "{{capability_config.k}}")))
	config := Configuration{Values: document.NewObject()}
	document.SetMember(config.Values, "k", value)
	filled := config.Tool(Tool{tool}).Get("config").Get(path...).Str()
	if config.Refused != nil {
		return "refused"
	}
	return filled
}

func TestValuesInPython(t *testing.T) {
	for _, test := range [][3]string{
		{`a = "@"`, `"St Mary's"`, `a = "St Mary's"`},
		{`a = R"@"`, `"\\d+"`, `a = R"\d+"`},
		{`a = r"@"`, `"C:\\"`, "refused"},
		{`a = r"C:\@"`, `""`, "refused"},
		{`a = "C:\@"`, `"new"`, "refused"},
		{`a = "\x4@"`, `1`, "refused"},
		{`a = "C:\\@"`, `"new"`, `a = "C:\\new"`},
		{"# it's\na = @", `{"on": [true, null]}`, "# it's\na = {\"on\":[True,None]}"},
		{`a = @ ** 2`, `-3`, `a = (-3) ** 2`},
		{`a = f@`, `"{secret}"`, "refused"},
		{`a = 1 # @`, `"a\nb\rc"`, `a = 1 # a b c`},
		{`# @`, `"coding: utf-7"`, "refused"},
		{`a = f"{x:.@f} {@}"`, `2`, `a = f"{x:.2f} {2}"`},
		{`a = f"{@}"`, `"secret"`, "refused"},
		{`a = f"{d['@']}"`, `"it's"`, "refused"},
		{`a = f"{x:'>#9} {d["}"]} @"`, `"\""`, `a = f"{x:'>#9} {d["}"]} \""`},
		{`a = 1 if"@"else 2`, `"{"`, `a = 1 if"{"else 2`},
	} {
		if got := configured("python_sandboxed", test[0], document.ParseValue("", []byte(test[1])), "code"); got != test[2] {
			t.Errorf("%s with %s gives %s", test[0], test[1], got)
		}
	}
}

func TestPythonReadsEachValueBack(t *testing.T) {
	testenv.Need(t, "python3")
	templates := []string{"@ + '>'"}
	for _, prefix := range []string{"", "u", "r", "b", "Rb", "f", "fR"} {
		for _, quote := range []string{`"`, `'`, `"""`, `'''`} {
			templates = append(templates, prefix+quote+"@>"+quote)
		}
	}
	cases := document.NewArray()
	for _, template := range templates {
		for _, text := range []string{"", "plain", `"`, `'`, `"""`, `'''`, `\`, `\\`, `\n`, `\"`, `\N{DASH}`, `\{1}`, "{1}", "}", "a\nb", "a\r\nb", "\x00\t\f", "é😀\u2028", "#"} {
			code := configured("python_sandboxed", "# it's \"\n"+template, document.NewString(text), "code")
			if code != "refused" {
				cases.Children = append(cases.Children, document.NewArray(document.NewString(code), document.NewString(text+">")))
			} else if !strings.ContainsAny(template, "rR") {
				t.Errorf("%s refuses %q", template, text)
			}
		}
	}
	python := exec.CommandContext(t.Context(), "python3", "-I", "-c", `import json, sys
for code, want in json.load(sys.stdin.buffer):
    if eval(code) not in (want, want.encode()): print(ascii(code), "is not", ascii(want))`)
	python.Stdin = strings.NewReader(document.Compact(cases))
	if output, err := python.CombinedOutput(); err != nil || len(output) > 0 {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestValuesInARequest(t *testing.T) {
	for _, test := range [][4]string{
		{"url", "@/orders", "https://h.test:8443/v2", "https://h.test:8443/v2/orders"},
		{"url", "@", "https://h.test/a?b={id}", "https://h.test/a?b={id}"},
		{"url", "@", "https://h.test/a#b", "refused"},
		{"url", "@/orders", "https://h.test/?", "refused"},
		{"url", "https://@/orders", "h.test/v2", "https://h.test/v2/orders"},
		{"url", "https://@.h.test/", "other.test/", "refused"},
		{"url", "https://h.test/@/x", "a/b c?{id}#é%20%", "https://h.test/a/b%20c%3F%7Bid%7D%23%C3%A9%20%25/x"},
		{"url", "https://h.test/a/@", "../admin", "refused"},
		{"url", "https://h.test/?q=@&@", "a+b&c=d", "https://h.test/?q=a%2Bb%26c%3Dd&a%2Bb&c=d"},
		{"headers X", "Shop @", "a\r\nY: 1", "refused"},
		{"headers X", "@", "a\nb", "refused"},
		{"body_template", "<a>@<![CDATA[@]]></a>", "]]>&", "<a>]]&gt;&amp;<![CDATA[]]>]]&gt;&amp;<![CDATA[]]></a>"},
	} {
		if got := configured("manual", test[1], document.NewString(test[2]), strings.Fields(test[0])...); got != test[3] {
			t.Errorf("%s with %q gives %s", test[1], test[2], got)
		}
	}
}
