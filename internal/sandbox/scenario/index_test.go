package scenario

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"neuralis/internal/document"
)

func TestMocksAreNotTriedOneByOne(t *testing.T) {
	const count, url = 2000, "https://a.example.com/items/1999/x"
	body := document.ParseValue("", []byte(`{"query":"op1999(","variables":{"id":1999},"key1999":1}`))
	for _, shape := range []string{
		`"url": "` + url + `", "when": {"query": {"$any": true}, "variables": {"id": %d}}`,
		`"url": "` + url + `", "when": {"key%d": 1}`,
		`"url": {"$contains": "https://a.example.com/items/%d/"}`,
		`"url": {"$matches": "^https://a\\.example\\.com/\\w+/%d/\\w$"}`,
		`"url": {"$contains": "example"}, "when": {"query": {"$contains": "op%d("}}`,
	} {
		var mocks []string
		for i := range count {
			mocks = append(mocks, "{"+fmt.Sprintf(shape, i)+"}")
		}
		s, _ := withMocks(t, strings.Join(mocks, ","))
		last, tried := s.Mocks[count-1], 0
		found := s.index.first(last.endpoint(), document.NewString(url), nil, []*document.Value{body}, func(mock *Mock) bool {
			tried++
			return mock == last
		})
		if found != last || tried > 50 {
			t.Errorf("%s: %d mocks were tried, and the last was found: %v", shape, tried, found == last)
		}
	}
}

func TestTheIndexAgreesWithTryingEveryMock(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	word := func(length int) (text string) {
		for range length {
			text += pick("a", "b", "c", "A", "é")
		}
		return text
	}
	matcher := func() string {
		if random.IntN(2) == 0 {
			return fmt.Sprintf(`{"$contains": %q}`, word(3+random.IntN(3)))
		}
		joint := pick("", "?", "*", "+", "|", ".", "{0,2}", "[Aa]", `\w`, "(b|c)", "(ab)+", "(?:ab)?", "(?!a)", "[^]", `\x61`)
		return fmt.Sprintf(`{"$matches": %q}`, word(4)+joint+word(3))
	}
	answered, hidden := 0, 0
	for range 10 {
		var mocks []string
		for range 150 {
			when := pick(matcher(), `{"q": `+matcher()+`}`, `{"q": `+matcher()+`, "n": 1}`, `{"list": [`+matcher()+`]}`, `{"`+word(3)+`": 1}`)
			mocks = append(mocks, pick(`{"url": {"$contains": "example"}, "when": `+when+`}`, `{"url": `+matcher()+`}`))
		}
		s, _ := withMocks(t, strings.Join(mocks, ","))
		for i, mock := range s.Mocks {
			want := slices.IndexFunc(s.Mocks[:i], func(earlier *Mock) bool {
				return covers(earlier.address, mock.address) && (earlier.when == nil || covers(earlier.when, mock.when))
			})
			if got := slices.Index(s.Mocks, mock.Rival); got != want {
				t.Fatalf("%s is hidden by mock %d, want %d", mocks[i], got, want)
			} else if got >= 0 {
				hidden++
			}
		}
		for range 100 {
			request := Request{Method: "GET", Address: "https://example.com/" + word(4), Body: pick(
				word(12), "n=1&q="+word(12), `{"n": 1, "q": "`+word(12)+`"}`, `{"list": ["`+word(12)+`"]}`, `{"`+word(3)+`": 1}`, `{"q": `+matcher()+`}`)}
			want := slices.IndexFunc(s.Mocks, func(mock *Mock) bool {
				return Matches(mock.address, document.NewString(request.Address)) &&
					(mock.when == nil || Matches(mock.when, request.parseBody().view(mock.when)))
			})
			if got := slices.Index(s.Mocks, s.Find(request)); got != want {
				t.Fatalf("%+v gets mock %d, want %d", request, got, want)
			} else if got >= 0 {
				answered++
			}
		}
	}
	if answered < 100 || hidden < 20 {
		t.Errorf("only %d requests were answered and %d mocks hidden, which shows too little", answered, hidden)
	}
}
