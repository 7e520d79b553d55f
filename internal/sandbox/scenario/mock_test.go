package scenario

import (
	"fmt"
	"testing"
	"time"

	"neuralis/internal/diag"
	"neuralis/internal/testenv"
)

func withMocks(t *testing.T, mocks string) (*Scenario, diag.List) {
	t.Helper()
	file, findings := read(testenv.Dir(t, map[string]string{FileName: `{"scenarios": {"s": {"http": [` + mocks + `]}}}`}))
	return file.Scenario("s"), findings
}

func TestVersion1WithMatchers(t *testing.T) {
	file, findings := read("testdata/v1-matchers")
	if len(findings) > 0 {
		t.Fatalf("findings: %+v", findings)
	}
	flaky, dated := file.Scenario("flaky"), file.Scenario("dated")
	if got := fmt.Sprint(flaky.Now.UTC().Format(time.DateTime), flaky.Seed, dated.Now.Format(time.RFC3339), dated.Seed); got != "2031-03-04 04:06:07"+"7"+"2031-03-04T00:00:00Z"+"words" {
		t.Errorf("the times and seeds are %s", got)
	}
	charge := Request{Method: "POST", Address: "https://pay.example.com/charges", Headers: map[string]string{"authorization": "Bearer k"}, Body: "cents=5&note=the+rent"}
	if mock := flaky.Find(charge); mock.Response(0).Status != 503 || mock.Response(1).Status != 201 || mock.Response(9).Text() != `{"id":7}` {
		t.Errorf("a charge gets %+v", mock.Responses)
	}
	if charge.Headers = nil; answer(flaky, charge).Status != 400 {
		t.Error("a charge without the header is not refused")
	}
	if answer(flaky, Request{Method: "GET", Address: "https://pay.example.com/events?since=12"}).Text() != "none" ||
		answer(flaky, Request{IsRoute: true, Package: "bank", Method: "GET", Address: "statement/12"}).Error != "route_not_bridgeable" {
		t.Error("a matcher does not stand for an address")
	}
	one, several := file.Tests[0].Steps[0], file.Tests[1]
	if len(one.ExpectedRequests.Items()) != 2 || several.Steps[0].ExpectedRequests == nil || several.ExpectedRoutes == nil || several.ExpectedRequests != nil {
		t.Errorf("the effects read as %+v and %+v", one.Effects, several.Effects)
	}
}

func TestWhenMatchesEachFormOfABody(t *testing.T) {
	const multipart = "--b\r\nContent-Disposition: form-data; name=\"n\"\r\n\r\n5\r\n--b--\r\n"
	for _, c := range []struct {
		when, media, body string
		want              bool
	}{
		{`{"n": "5"}`, "application/x-www-form-urlencoded;charset=UTF-8", "n=5&m=6", true},
		{`{"n": 5.0, "ok": true}`, "", "n=5&ok=true", true},
		{`{"n": 5}`, "", "n=6", false},
		{`{"n": 1480000000000000123}`, "", "n=1480000000000000123", true},
		{`{"n": 1480000000000000123}`, "", "n=1480000000000000000", false},
		{`{"n": 1480000000000000123}`, "", `{"n":1480000000000000124}`, false},
		{`{"n": 5}`, "", `{"n":"5"}`, false},
		{`{"n": 0}`, "", `{"n":-0}`, true},
		{`{"n": [1, "é"]}`, "", "n=1&n=%C3%A9", true},
		{`{"n": 5}`, "multipart/form-data; boundary=b", multipart, true},
		{`{"n": 5}`, "text/csv", "n=5", false},
		{`{}`, "", "", false},
		{`"n=5"`, "", "n=5", true},
		{`"five"`, "", `"five"`, true},
		{`"{\"n\":5}"`, "", `{"n":5}`, true},
		{`{"$contains": "\"n\":5"}`, "", `{"n":5}`, true},
		{`{"where": {"$contains": "a"}}`, "", `{"where":{"$contains":"a"}}`, true},
		{`{"where": {"$contains": "a"}}`, "", `{"where":{"$contains":"ab"}}`, false},
	} {
		s, _ := withMocks(t, `{"url": "https://a.example.com", "when": `+c.when+`}`)
		request := Request{Method: "GET", Address: "https://a.example.com/", Headers: map[string]string{"content-type": c.media}, Body: c.body}
		if got := s.Find(request) != nil; got != c.want {
			t.Errorf("%s matches %q: %v", c.when, c.body, got)
		}
	}
}

func TestSpellingsOfAnAddress(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"a%2Fb", "a/b", false},
		{"é a%2Fb", "é a/b", false},
		{"a%3Ab", "a:b", false},
		{"a%252Fb", "a%2Fb", false},
		{"a%3Fb", "a?b", false},
		{"a?b=1%26c=2", "a?b=1&c=2", false},
		{"a?b=%2B", "a?b=+", false},
		{"é a%2fb", "%C3%A9%20%61%2Fb", true},
		{"a?at[gte]=x/y z", "a?at%5Bgte%5D=x%2Fy+z", true},
	} {
		for isRoute, start := range map[bool]string{true: "", false: "https://a.example.com/"} {
			if got := normalAddress(isRoute, start+c.a) == normalAddress(isRoute, start+c.b); got != c.same {
				t.Errorf("%s%s and %s are the same: %v", start, c.a, c.b, got)
			}
		}
	}
	for name, sent := range map[string]string{"BÜCHER.example": "xn--bcher-kva.example", "faß.example": "xn--fa-hia.example", "A_b.example": "a_b.example"} {
		if a, b := normalAddress(false, "https://"+name), normalAddress(false, "https://"+sent); a != b {
			t.Errorf("%s is not %s", a, b)
		}
	}
}

func TestAMockThatCanNeverAnswerIsAWarning(t *testing.T) {
	const a = `"url": "https://a.example.com/?x=1&y=2"`
	for _, c := range []struct {
		first, second string
		hidden        bool
	}{
		{a, `"url": "https://A.example.com:443?y=2&x=1"`, true},
		{a, a + `, "method": "POST"`, false},
		{a, a + `, "when": {"n": 1}`, true},
		{a + `, "when": {"n": 1}`, a, false},
		{a + `, "when": {"n": 1}`, a + `, "when": {"m": 2, "n": 1}`, true},
		{a + `, "when": {"n": 1}`, a + `, "when": {"n": 2}`, false},
		{a + `, "when": {"n": {"$any": true}}`, a + `, "when": {"n": "x"}`, true},
		{a + `, "when": {"n": {"$matches": "x"}}`, a + `, "when": {"n": {"$matches": "x"}, "m": 1}`, true},
		{a + `, "when": {"n": {}}`, a + `, "when": {"n": {"$any": true}}`, false},
		{a + `, "when_headers": {"K": "v"}`, a, false},
		{a + `, "when_headers": {"K": "v"}`, a + `, "when_headers": {"k": "v", "l": "w"}`, true},
		{`"url": {"$any": true}`, a, true},
		{a, `"url": {"$contains": "example"}`, false},
		{`"url": {"$contains": "/a"}`, `"url": {"$contains": "/a/b"}`, true},
		{`"url": {"$contains": "/a/b"}`, `"url": {"$contains": "/a"}`, false},
	} {
		_, findings := withMocks(t, "{"+c.first+"}, {"+c.second+"}")
		if got := findings.Tally(); got != map[bool]string{true: "1 warning"}[c.hidden] {
			t.Errorf("%s, then %s: %q", c.first, c.second, got)
		}
	}
}

func TestAMockThatARequestCanReachIsNotHidden(t *testing.T) {
	const url = "https://a.example.com/"
	for _, c := range []struct{ first, second, query, body string }{
		{`"url": {"$contains": "x=1&y=2"}`, `"url": "` + url + `?x=1&y=2"`, "?y=2&x=1", ""},
		{`"url": {"$contains": "at[gte]"}`, `"url": "` + url + `?at[gte]=1"`, "?at%5Bgte%5D=1", ""},
		{`"url": "` + url + `", "when": {"n": {"$contains": "a"}}`, `"url": "` + url + `", "when": {"n": {"$contains": "ab"}}`, "", `{"n": {"$contains": "ab"}}`},
	} {
		s, findings := withMocks(t, "{"+c.first+"}, {"+c.second+"}")
		if s.Find(Request{Method: "GET", Address: url + c.query, Body: c.body}) != s.Mocks[1] || s.Mocks[1].Rival != s.Mocks[0] || len(findings) > 0 {
			t.Errorf("%s, then %s: the second must answer, with the first as its rival and no finding: %v", c.first, c.second, findings)
		}
	}
}

func TestTheEarliestMockAnswersWhateverItsKind(t *testing.T) {
	s, _ := withMocks(t, `{"url": {"$contains": "a.example"}, "when": {"n": 1}, "status": 201}, {"url": "https://a.example.com", "when": {"m": 1}, "status": 202},
		{"url": {"$any": true}, "when": {"m": {"$any": true}}, "status": 203}, {"url": "https://a.example.com", "status": 204}`)
	for body, want := range map[string]int{`{"n":1,"m":1}`: 201, `{"m":1}`: 202, `{"m":2}`: 203, ``: 204} {
		if got := answer(s, Request{Method: "GET", Address: "https://a.example.com/", Body: body}).Status; got != want {
			t.Errorf("%s gets %d, want %d", body, got, want)
		}
	}
}

func TestAPatternNeedsOnlyTheTextThatEveryMatchHolds(t *testing.T) {
	for _, pattern := range []string{`nowhere|items`, `(?:nowhere)?items`, `[^]|[a]nowhere`, `\\u0069tems`, `(?!nowhere)items`, `[Ii]tems/`, `items/x?1`} {
		s, _ := withMocks(t, `{"url": {"$matches": "`+pattern+`"}}`)
		if s.Find(Request{Method: "GET", Address: "https://a.example.com/items/1"}) == nil {
			t.Errorf("the mock of %s does not answer", pattern)
		}
	}
}
