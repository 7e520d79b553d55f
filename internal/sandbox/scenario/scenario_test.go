package scenario

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/kernel"
	"neuralis/internal/testenv"
)

func read(dir string) (*File, diag.List) {
	var findings diag.List
	return Check(ledgerIn(dir), nil, &findings), findings
}

func ledgerIn(dir string) *kernel.Package {
	return &kernel.Package{Dir: dir, Tools: []*kernel.Tool{{Name: "book"}}}
}

func frozenSample(t *testing.T) *File {
	t.Helper()
	file, findings := read("testdata/v1")
	if len(findings) > 0 {
		t.Fatalf("findings: %+v", findings)
	}
	return file
}

func TestVersion1(t *testing.T) {
	file := frozenSample(t)
	clerk, visitor := file.Scenario("clerk"), file.Scenario("visitor")
	if want := (Session{"u1", "p1", "a1", []string{"ledger.read", "ledger.write"}}); !reflect.DeepEqual(clerk.Session, want) ||
		clerk.Trust != kernel.Trusted || clerk.Data["2031/march.csv"] != "rent,900\n" {
		t.Errorf("clerk is %+v", clerk)
	}
	if visitor.Session.Or(clerk.Session).Has("ledger.read") || visitor.Data != nil {
		t.Errorf("visitor is %+v", visitor)
	}
	var got strings.Builder
	for _, test := range file.Tests {
		fmt.Fprintln(&got, test.Name, test.Scenario.Name, test.Session.ProjectID, document.Compact(test.ExpectedData))
		for _, step := range test.Steps {
			fmt.Fprintln(&got, "-", step.Call(), step.Session.UserID, document.Compact(step.Payload), document.Compact(step.Expected), document.Compact(step.ExpectedData))
		}
	}
	want := `books an entry clerk  null
- book  {"cents":5} {"content":[{"type":"text"}]} {"last.txt":"5"}
POST entries visitor  null
- POST entries  {"cents":5} {"status":403} null
another user sees the entry clerk p2 {"lock":null}
- book  {"cents":1} null null
- GET entries?last=1 u2 null {"status":200} null
`
	if got.String() != want {
		t.Errorf("the tests read as\n%s", &got)
	}
}

func answer(s *Scenario, request Request) Response {
	if mock := s.Find(request); mock != nil {
		return mock.Response(0)
	}
	return Response{}
}

func TestTheFirstMatchingMockAnswers(t *testing.T) {
	clerk := frozenSample(t).Scenario("clerk")
	for call, want := range map[[4]string]int{
		{"bank", "POST", "balance", `{"account":"main","at":1}`}: 200,
		{"bank", "POST", "/balance/", `{"account":"other"}`}:     404,
		{"bank", "POST", "balance", ``}:                          404,
		{"bank", "GET", "statement?as=pdf&year=2031", ``}:        200,
		{"bank", "GET", "balance", ``}:                           0,
		{"shop", "POST", "balance", ``}:                          0,
	} {
		if mock := answer(clerk, Request{IsRoute: true, Package: call[0], Method: call[1], Address: call[2], Body: call[3]}); mock.Status != want {
			t.Errorf("%q answers %d, want %d", call, mock.Status, want)
		}
	}
	for request, want := range map[[3]string]string{
		{"GET", "https://RATES.example.com:443?to=NOK&from=%45UR#top", ""}: "11.5",
		{"GET", "https://rates.example.com/?from=EUR", ""}:                 "",
		{"GET", "http://rates.example.com/?from=EUR&to=NOK", ""}:           "",
		{"POST", "https://rates.example.com/watch", "pair=EURNOK"}:         `{"id":7}`,
		{"POST", "https://rates.example.com/watch", "pair=EURSEK"}:         "",
	} {
		if mock := answer(clerk, Request{Method: request[0], Address: request[1], Body: request[2]}); mock.Text() != want {
			t.Errorf("%q answers %q, want %q", request, mock.Text(), want)
		}
	}
}

func TestEachFaultIsOneFindingAtItsPlace(t *testing.T) {
	inScenario := func(members string) string { return `{"scenarios": {"member": {` + members + `}}}` }
	inTest := func(members string) string { return `{"scenarios": {"member": {}}, "tests": [{` + members + `}]}` }
	for _, c := range []struct{ text, at, says string }{
		{`[]`, `[]`, "must be an object"},
		{`{"schema_version": 2, "suites": []}`, `2`, "reads version 1"},
		{`{"test": []}`, `"test"`, `did you mean "tests"`},
		{`{"tests": [7]}`, `7`, "a test must be an object"},
		{`{"default_scenario": "x"}`, `"x"`, "define it"},
		{inScenario(`"trust": "trustd"`), `"trustd"`, `did you mean "trusted"`},
		{inScenario(`"session": {"user_id": "u"}`), `"user_id"`, `did you mean "userId"`},
		{inScenario(`"session": {"features": [1]}`), `1`, "must be a string"},
		{inScenario(`"data": {"../a": ""}`), `"../a"`, "relative path"},
		{inScenario(`"data": {"a": {}}`), `{}`, "must be a string"},
		{inScenario(`"data": {"a": "", "a/b": ""}`), `"a/b"`, "which is a file"},
		{inScenario(`"routes": [{"path": "p"}]`), `{"path": "p"}`, `"package" is missing`},
		{inScenario(`"http": [{"url": "example.com"}]`), `"example.com"`, "not a web address"},
		{inScenario(`"http": [{"url": "http://example.com", "status": 20}]`), `20`, "200 to 599"},
		{inScenario(`"http": [{"url": {"$contain": "a"}}]`), `{"$contain": "a"}`, "a string or a matcher"},
		{inScenario(`"http": [{"url": {"$matches": "("}}]`), `"("`, "not a regular expression"},
		{inScenario(`"http": [{"url": "http://example.com", "responses": []}]`), `[]`, "has no answer"},
		{inScenario(`"http": [{"url": "http://example.com", "responses": [{}], "status": 201}]`), `"status"`, `beside "responses"`},
		{inScenario(`"http": [{"url": "http://example.com", "when_headers": {"a": 1}}]`), `1`, "a string or a matcher"},
		{inScenario(`"now": "2031-03-04T05:06:07"`), `"2031-03-04T05:06:07"`, "with its zone"},
		{inScenario(`"now": "9999-01-01"`), `"9999-01-01"`, "1970 to 2200"},
		{inScenario(`"seed": true`), `true`, "not a seed"},
		{inTest(`"tool": "book", "expected_requests": [{"header": {}}]`), `"header"`, `did you mean "headers"`},
		{inTest(`"tool": "book", "expected_routes": {}`), `{}`, "must be an array"},
		{inTest(`"scenario": "membre", "tool": "book"`), `"membre"`, `did you mean "member"`},
		{inTest(`"tool": "bok"`), `"bok"`, `did you mean "book"`},
		{inTest(`"tool": "book", "body": {}`), `"body"`, `write "input"`},
		{inTest(`"tool": "book", "route": "GET a"`), `"GET a"`, "keep one"},
		{inTest(`"name": "n"`), `{"name": "n"}`, "nothing is called"},
		{inTest(`"route": "notes"`), `"notes"`, "method"},
		{inTest(`"steps": []`), `[]`, "no step"},
		{inTest(`"steps": [{"tool": "book"}], "expected": {}`), `"expected"`, `a test that has "steps"`},
		{inTest(`"tool": "book", "expected_data": {"/a": null}`), `"/a"`, "relative path"},
	} {
		_, findings := read(testenv.Dir(t, map[string]string{FileName: c.text}))
		if len(findings) != 1 || findings[0].Place.Text() != c.at || !strings.Contains(findings[0].Message+findings[0].Hint, c.says) {
			t.Errorf("%s gives %+v, want %q at %s", c.text, findings, c.says, c.at)
		}
	}
}

func TestABrokenTestKeepsItsErrorsToItself(t *testing.T) {
	const tests = `"tests": [{"tool": "bok", "expect": {}}, {"tool": "book", "session": {"role": "admin"}}, 7]`
	var findings diag.List
	file := Read(ledgerIn(testenv.Dir(t, map[string]string{FileName: diag.BOM + "{" + tests + "}"})), &findings)
	var got []string
	for _, test := range file.Tests {
		got = append(got, fmt.Sprint(test.Name, ": ", len(test.Faults)))
	}
	if want := []string{"bok: 2", "book: 1", "test 3: 1"}; !reflect.DeepEqual(got, want) || findings.Tally() != "" {
		t.Errorf("the tests' faults are %q, and the file has %s", got, findings.Tally())
	}

	findings = nil
	Read(ledgerIn(testenv.Dir(t, map[string]string{FileName: `{"default_scenario": "x", ` + tests + "}"})), &findings)
	if findings.Count(diag.Error) != 5 {
		t.Errorf("a file that cannot be used shows only %s", findings.Tally())
	}
}

func TestAnInputMayPassTheLimitsOfOtherFiles(t *testing.T) {
	deep := strings.Repeat(`{"]\"":[`, 5000) + strings.Repeat("]}", 5000)
	for _, input := range []string{deep, `"` + strings.Repeat("x", 20<<20) + `"`} {
		file, findings := read(testenv.Dir(t, map[string]string{FileName: `{"tests": [{"tool": "book", "input": ` + input + `, "name": "last"}]}`}))
		if len(findings) > 0 || file.Tests[0].Name != "last" || document.Compact(file.Tests[0].Steps[0].Payload) != input {
			t.Errorf("%.20s is not read as it was written: %s", input, findings.Tally())
		}
	}
	for _, rest := range []string{`"expected": ` + deep + "}]}", `"input": ` + deep[:len(deep)-9]} {
		if _, findings := read(testenv.Dir(t, map[string]string{FileName: `{"tests": [{"tool": "book", ` + rest})); !findings.HasErrors() {
			t.Errorf("%.20s is accepted", rest)
		}
	}
}
