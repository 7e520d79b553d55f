package trial

import (
	"strings"
	"testing"

	"neuralis/internal/capability"
	"neuralis/internal/document"
)

func build(config, arguments string) (*Request, error) {
	tool := document.ParseValue("", []byte(`{"kind": "manual", "name": "t", "config": {`+config+`},
		"parameters": [{"name": "a"}, {"name": "b"}, {"name": "n", "type": "integer", "enum": [1, 2]}]}`))
	return BuildRequest(capability.Tool{Value: tool}, document.ParseValue("", []byte(arguments)), document.ParseValue("", []byte(`{"base": "https://h"}`)))
}

func TestURL(t *testing.T) {
	for _, test := range []struct{ url, arguments, want string }{
		{"https://h/p?name={a}&fixed=1", `{"a": "x", "b": "y"}`, "https://h/p?name=x&fixed=1&b=y"},
		{"https://h/p?name={a}&born={b}", `{"b": "1989-11-25"}`, "https://h/p?born=1989-11-25"},
		{"https://h/p?name={a}", `{"a": null}`, "https://h/p"},
		{"https://h/{a}/x#top", `{"a": "../b?c d", "b": "é&=+"}`, "https://h/..%2Fb%3Fc%20d/x?b=%C3%A9%26%3D%2B"},
		{"https://h/p?tag={a}", `{"a": [1, true], "b": ""}`, "https://h/p?tag=1&tag=true&b="},
		{"https://h/p?q={other}&d=ge{a}&flag", `{"a": "{b}"}`, "https://h/p?q={other}&d=ge%7Bb%7D&flag"},
		{"{{capability_config.base}}/{a}", `{}`, "https://h/{a}"},
	} {
		got, err := build(`"url": "`+test.url+`"`, test.arguments)
		if err != nil || got.URL != test.want || got.Body != nil {
			t.Errorf("%+v gives %+v, %v", test, got, err)
		}
	}
}

func TestAnAddressThatIsNotSentAsWrittenWarns(t *testing.T) {
	for url, want := range map[string]int{"https://h/a b": 1, "https://h/?c=#1": 1, "https://h/{a}": 0} {
		if got, err := build(`"url": "`+url+`"`, `{"a": "x #"}`); err != nil || len(got.Warnings) != want {
			t.Errorf("%s gives %+v, %v", url, got, err)
		}
	}
}

func TestAJSONBodyUnderAnotherContentTypeWarns(t *testing.T) {
	for contentType, want := range map[string]int{"text/xml": 1, "multipart/form-data": 1, "application/fhir+json": 0} {
		got, err := build(`"method": "POST", "url": "https://h", "headers": {"Content-Type": "`+contentType+`"}`, `{"a": 1}`)
		if err != nil || len(got.Warnings) != want {
			t.Errorf("%s gives %+v, %v", contentType, got, err)
		}
	}
}

func TestBody(t *testing.T) {
	const form = `"headers": {"content-type": "Application/x-www-form-urlencoded; charset=utf-8"}`
	for _, test := range []struct{ template, arguments, want string }{
		{`{"z": "{n}", "l": ["{b}"], "o": {"p": {"q": "{b}"}}, "kept": [], "u": "{other}", "t": "n={n}"}`, `{"n": 2}`, `{"z":2,"kept":[],"u":"{other}","t":"n=2"}`},
		{`{"x": "{a}", "y": "{b}"}`, `{"a": "{b}", "b": false}`, `{"x":"{b}","y":false}`},
		{`{"x": "{a}"}`, `{}`, `{}`},
		{`"{\"x\": \"{a}\"}"`, `{"a": "say \"hi\""}`, `{"x":"say \"hi\""}`},
		{`"{\"x\": \"<{a}>\", \"n\": {n}, \"b\": {b}}"`, `{"a": "\"", "n": 1}`, `{"x":"<\">","n":1}`},
		{`"{\"x\": \"{a}\"}\n{\"y\": {b}}"`, `{"a": "\"", "b": "t"}`, `"{\"x\": \"\\\"\"}\n{\"y\": \"t\"}"`},
		{`"q={a}&n={n}"`, `{"a": "x&admin=1 é", "n": 1}`, `"q=x%26admin%3D1%20%C3%A9&n=1"`},
		{`"<q>{a}</q>", "headers": {"content-type": "text/xml"}`, `{"a": "<&"}`, `"<q>&lt;&amp;</q>"`},
		{`"q={a}", "headers": {"Content-Type": "text/plain"}`, `{"a": "x&y"}`, `"q=x&y"`},
		{`"a is {a}"`, `{"a": 1.50}`, `"a is 1.50"`},
		{`{"q r": "{a}", "t": "<{n}>", "b": "{b}", "l": [1, 2]}, ` + form, `{"a": "x&y=\"", "n": 1}`, `"q%20r=x%26y%3D%22&t=%3C1%3E&l=1&l=2"`},
		{`null, ` + form, `{"a": "x y", "b": {"c": 1}}`, `"a=x%20y&b=%7B%22c%22%3A1%7D"`},
		{`null`, `{"a": 1, "b": null}`, `{"a":1}`},
	} {
		got, err := build(`"method": "post", "url": "https://h/p", "body_template": `+test.template, test.arguments)
		if err != nil || document.Compact(got.Body) != test.want || got.URL != "https://h/p" {
			t.Errorf("%+v gives %v, %v", test, got, err)
		}
	}
}

func TestHeadersAndAuthQuery(t *testing.T) {
	got, err := build(`"method": "PUT", "url": "https://h/{a}", "auth": {"query": {"tenant": "t1"}},
		"headers": {"X-N": "{n}", "X-B": "{b}", "content-type": "application/fhir+json"}`, `{"a": "x", "n": 1}`)
	if want := "PUT https://h/x?tenant=t1\nX-N: 1\ncontent-type: application/fhir+json\n\n{\n  \"n\": 1\n}\n"; err != nil || got.String() != want {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestRefusals(t *testing.T) {
	for _, test := range []struct{ config, arguments, want string }{
		{`"url": "https://h"`, `{"n": 3}`, "one of 1, 2"},
		{`"url": "https://h"`, `{"n": "1"}`, "type integer"},
		{`"url": "{{capability_config.none}}"`, `{}`, "--config"},
		{`"url": "https://h", "headers": {"X": "{a}"}`, `{"a": "1\r\nY: 2"}`, "line break"},
	} {
		if _, err := build(test.config, test.arguments); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%+v gives %v", test, err)
		}
	}
}
