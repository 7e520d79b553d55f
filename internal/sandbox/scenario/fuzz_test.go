package scenario

import (
	"mime/multipart"
	"net/url"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"neuralis/internal/diag"
	"neuralis/internal/document"
)

func FuzzTheIndexFindsTheFirstMockThatMatches(f *testing.F) {
	f.Add(`{"n":500}`, `{"$contains":"n="}`, `{"n":{"$any":true}}`, "n=500&b=1&b=2")
	f.Add(`{"a":[1,{"$matches":"^x"}]}`, `{"a":{"$contains":"x"}}`, `null`, `{"a":[1.0,"xy"]}`)
	f.Add(`{"b":["1",true]}`, `"text"`, `{}`, `"text"`)
	f.Fuzz(func(t *testing.T, first, second, third, sent string) {
		var mocks []string
		for _, when := range []string{first, second, third} {
			if document.ParseValue("", []byte(when)) == nil {
				t.Skip()
			}
			mocks = append(mocks, `{"url": "https://example.com/", "when": `+when+`}`)
		}
		var findings diag.List
		root := document.ParseValue(FileName, []byte(`{"scenarios": {"s": {"http": [`+strings.Join(mocks, ",")+`]}}}`))
		if root == nil {
			t.Skip()
		}
		s := readFile(ledgerIn(""), root, &findings).Scenario("s")
		request := Request{Method: "GET", Address: "https://example.com/", Body: sent}
		want := slices.IndexFunc(s.Mocks, func(mock *Mock) bool {
			return mock.when == nil || Matches(mock.when, request.parseBody().view(mock.when))
		})
		if got := slices.Index(s.Mocks, s.Find(request)); got != want {
			t.Fatalf("the index finds mock %d, and a search in order mock %d", got, want)
		}
	})
}

func FuzzFormFields(f *testing.F) {
	f.Add("amount", "500")
	f.Add(`a[b] "é"`, "x=1&y\r\n--")
	f.Fuzz(func(t *testing.T, name, value string) {
		if !utf8.ValidString(name) || !utf8.ValidString(value) || name == "" || strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || r == 0x7f }) {
			t.Skip()
		}
		var parts strings.Builder
		writer := multipart.NewWriter(&parts)
		_, _ = writer.WriteField(name, value), writer.Close()
		for kind, text := range map[string]string{"": url.Values{name: {value}}.Encode(), writer.FormDataContentType(): parts.String()} {
			fields := Request{Headers: map[string]string{"content-type": kind}, Body: text}.parseBody().parsed
			if len(fields.Members()) != 1 || fields.Get(name) == nil || fields.Get(name).Text != value {
				t.Fatalf("%q is not read back from %q", value, text)
			}
		}
	})
}
