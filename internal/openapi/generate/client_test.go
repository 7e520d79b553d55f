package generate_test

import (
	"fmt"
	"strings"
	"testing"

	"neuralis/internal/testenv"
)

func TestWhatTheClientSends(t *testing.T) {
	dir := testenv.Dir(t, map[string]string{"package.json": manifest, "api.yaml": testenv.Read(t, "testdata/wire.yaml")})
	output := mustRun(t, dir, "add", "api", "api.yaml", "--all", "--prefix", "")
	contains(t, output, `left out picture (GET /picture): it answers with "image/png"`)
	contains(t, testenv.Read(t, dir, "tools/leave.json"), `"destructiveHint": true`, `"shop.api.write"`)
	testenv.Write(t, dir, map[string]string{"testing.json": strings.Replace(testenv.Read(t, dir, "testing.json"), `"http": [`, `"http": [
		{"url": "`+server+`/logout", "status": 503},
		{"url": "`+server+`/basic", "status": 401, "body": "dummy-basic-auth is wrong"},
		{"url": "`+server+`/keys?cut=1&key=dummy-in-query", "body": "`+strings.Repeat("x", 19_985)+` ZHVtbXktaW4taGVhZGVy"},
		{"url": "`+server+`/long", "body": "`+strings.Repeat("x", 30_000)+`"},`, 1)})
	call := openPackage(t, dir)

	const notSent = "The request was not sent"
	for _, c := range []struct {
		tool, arguments string
		requests        int
		want            string // in the requests, or in the result
	}{
		// The values are those of the table of styles in the OpenAPI specification.
		{"simple", `{"a": {"R": 100, "G": 200}, "b": {"R": 100, "G": 200}}`, 1, "/v1/simple/R,100,G,200/R=100,G=200 "},
		{"label", `{"a": ["blue", "black"], "b": ["blue", "black"]}`, 1, "/label/.blue,black/.blue.black "},
		{"matrix", `{"a": ["blue", "black"], "b": ["blue", "black"]}`, 1, "/matrix/;a=blue,black/;b=blue;b=black "},
		{"matrix", `{"a": {"R": 100}, "b": {"R": 100, "G": 200}}`, 1, "/matrix/;a=R,100/;R=100;G=200 "},
		{"query", `{"form": {"R": 100, "G": 200}, "flat": {"R": 100}}`, 1, "?R=100&G=200&flat=R,100 "},
		{"query", `{"space": ["a", "b"], "pipe": ["a", "b"], "deep": {"R": {"x": 1}}}`, 1, "?space=a%20b&pipe=a%7Cb&deep%5BR%5D%5Bx%5D=1 "},
		{"query", `{"raw": "a/b&c=d#e", "json": {"a": 1}, "top": false}`, 1, "?raw=a/b%26c%3Dd%23e&json=%7B%22a%22%3A1%7D&%24top%22=false "},
		{"query", `{"header_form": ["a", "b"], "taste": "a; b=c"}`, 1, "cookie:taste=a%3B%20b%3Dc form:a,b"},
		{"form", `{"body": {"a": "x y&", "list": [1, 2], "meta": {"k": "v"}}}`, 1, "a=x%20y%26&list=1&list=2&meta%5Bk%5D=v"},
		{"upload", `{"body": {"file": "one\ntwo"}}`, 1, "name=\"file\"; filename=\"file\"\r\nContent-Type: application/octet-stream\r\n\r\none\ntwo\r\n--boundary--"},
		{"upload", `{"body": {"a\"\r\nb": "--boundary"}}`, 1, `name="a%22%0D%0Ab"`},

		{"simple", `{"a": "//other.example.com/?x#", "b": "%2e%2e"}`, 1, server + "/simple/%2F%2Fother.example.com%2F%3Fx%23/%252e%252e "},
		{"simple", `{"a": "x/../y", "b": 1}`, 0, notSent},
		{"simple", `{"a": "", "b": 1}`, 0, notSent},
		{"simple", `{"a": [], "b": 1}`, 0, notSent},
		{"label", `{"a": ".", "b": 1}`, 0, notSent},
		{"simple", `{"a": 9007199254740994, "b": 1}`, 0, "too large to be sent exactly"},
		{"query", `{"header_form": "a\r\nx-added: 1"}`, 0, notSent},
		{"query", `{"Host": "other.example.com"}`, 0, "Host"},
		{"query", `{"form": {"flat": 1}}`, 0, "another parameter"},

		{"basic", `{}`, 1, "authorization:Basic ZHVtbXktdXNlcjpkdW1teS1iYXNpYy1hdXRo"},
		{"basic", `{}`, 1, "HTTP 401: [secret] is wrong"},
		{"keys", `{"filter": {"key": "mine"}}`, 1, "/keys?key=dummy-in-query map[cookie:sid=dummy-in-cookie x-key:dummy-in-header]"},
		{"keys", `{"filter": {"cut": "1"}}`, 1, `x \n[Cut to the first 19986 of`},
		{"oauth", `{}`, 2, "grant_type=client_credentials&scope=read%20list"},
		{"oauth", `{}`, 1, "authorization:Bearer dummy-access-token"},
		{"leave", `{}`, 1, "HTTP 503: no body"},
		{"long", `{}`, 1, "Cut to the first 20000 of 30000 characters"},
	} {
		seen, sent := call(c.tool, c.arguments)
		for _, request := range sent {
			seen += fmt.Sprintf("\n%s %v %s", request.Target, request.Headers, request.Body)
		}
		if len(sent) != c.requests || !strings.Contains(seen, c.want) {
			t.Errorf("%s %s: want %d requests and %q, got %.600s", c.tool, c.arguments, c.requests, c.want, seen)
		}
	}
}

func TestAnEchoedPartOfALoginIsMasked(t *testing.T) {
	dir := testenv.Dir(t, map[string]string{"package.json": manifest, "api.yaml": head})
	mustRun(t, dir, "add", "api", "api.yaml", "--all", "--login", "basic")
	for _, login := range []string{"made/up-key:", "made/up-key:X", "ann:made/up-key"} {
		testenv.Write(t, dir, map[string]string{"testing.json": `{"schema_version": 1, "scenarios": {"api": {"trust": "trusted", "secrets": {"API_KEY": "` + login + `"},
			"http": [{"url": "` + server + `/good", "body": "made/up-key or made\\/up-key"}]}}}`})
		result, _ := openPackage(t, dir)("shop_good", `{}`)
		contains(t, result, "[secret] or [secret]")
	}
}
