package scenario

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/diag/example"
	"neuralis/internal/document"
	"neuralis/internal/sandbox/guard"
)

// ReadMock reads the JSON of one mock outside testing.json. What would be a warning there is an error too.
func ReadMock(text []byte, isRoute bool) (*Mock, error) {
	list := "http"
	if isRoute {
		list = "routes"
	}
	var findings diag.List
	var s Scenario
	r := reader{findings: &findings, must: document.Shape{Rule: ruleTestingInvalid, Findings: &findings}}
	r.mocks(&s, document.ParseValue("", []byte(`{"`+list+`": [`+string(text)+`]}`)))
	if len(findings) > 0 {
		return nil, errors.New(strings.TrimSuffix(findings[0].Message+"; "+findings[0].Hint, "; "))
	} else if len(s.Mocks) != 1 {
		return nil, errors.New("the mock cannot be read; give one object of plain JSON")
	}
	return s.Mocks[0], nil
}

func (r reader) mocks(s *Scenario, value *document.Value) {
	for _, item := range r.must.Member(value, "routes", document.Array).Items() {
		if r.object(item, "a route mock", "package", "method", "path", "when", "status", "body", "error", "responses") {
			mock := r.mock(item, "status", "body", "error")
			r.must.Need(item, "package", `"@neuralis/brain-core"`)
			mock.isRoute, mock.packageID = true, r.must.Member(item, "package", document.String).Str()
			mock.address = r.textOrMatcher(r.must.Need(item, "path", `"search"`))
			r.addMock(s, mock)
		}
	}
	for _, item := range r.must.Member(value, "http", document.Array).Items() {
		if r.object(item, "an http mock", "method", "url", "when", "when_headers", "status", "body", "responses") {
			mock := r.mock(item, "status", "body")
			mock.address = r.webAddress(r.textOrMatcher(r.must.Need(item, "url", `"https://api.example.com/rates"`)))
			for _, header := range r.must.Member(item, "when_headers", document.Object).Members() {
				if r.textOrMatcher(header) != nil {
					document.SetMember(mock.headers, strings.ToLower(header.Key), document.Clone(header))
				}
			}
			r.addMock(s, mock)
		}
	}
}

func (r reader) addMock(s *Scenario, mock *Mock) {
	if mock.address == nil {
		return
	}
	if s.add(mock); mock.HiddenBy != nil {
		at, _ := mock.HiddenBy.Value.Place.Range()
		r.findings.Add(ruleTestingHiddenMock.At(mock.Value.Opening(), "this mock never answers: the one on line %d matches every request that it does", at.Line).
			WithHint(`for answers in turn, give one mock "responses": [{"status": 503}, {"status": 200}]; otherwise put the narrower mock first`))
	}
}

// mock reads what both kinds have. The keys are those of one answer.
func (r reader) mock(value *document.Value, answerKeys ...string) *Mock {
	method := cmp.Or(strings.ToUpper(r.must.Member(value, "method", document.String).Str()), http.MethodGet)
	mock := &Mock{Value: value, endpoint: endpoint{method: method}, when: r.expectation(value.Get("when")), headers: document.NewObject()}
	if responses := r.must.Member(value, "responses", document.Array); responses != nil {
		for _, key := range answerKeys {
			if beside := value.Get(key); beside != nil {
				r.must.Fault(beside.KeyPlace, `move it into an item of "responses"`, `the mock has %q beside "responses"`, key)
			}
		}
		if len(responses.Items()) == 0 {
			r.must.Fault(responses.Place, `add one, such as {"status": 200}`, `"responses" has no answer`)
		}
		for _, item := range responses.Items() {
			if r.object(item, "a response", answerKeys...) {
				mock.Responses = append(mock.Responses, r.response(item, answerKeys))
			}
		}
	}
	if len(mock.Responses) == 0 {
		mock.Responses = []Response{r.response(value, answerKeys)}
	}
	return mock
}

func (r reader) response(value *document.Value, keys []string) Response {
	response := Response{Status: http.StatusOK, Body: value.Get("body")}
	if slices.Contains(keys, "error") {
		response.Error = r.must.Member(value, "error", document.String).Str()
	}
	if status := r.must.Member(value, "status", document.Number); status != nil {
		number, _ := status.Float()
		if response.Status = int(number); number < 200 || number > 599 || number != float64(response.Status) {
			r.must.Fault(status.Place, "use a whole number from 200 to 599", "%s is not the status of an answer", status.Describe())
		}
	}
	return response
}

// webAddress returns nil for a string that is not one.
func (r reader) webAddress(value *document.Value) *document.Value {
	if address, err := url.Parse(value.Str()); value.Is(document.String) && (err != nil || !guard.IsWebAddress(address)) {
		r.must.Fault(value.Place, `write it whole, such as "https://api.example.com/rates", or use {"$contains": TEXT}`, "%s is not a web address", value.Describe())
		return nil
	}
	return value
}

// textOrMatcher returns nil for any other value.
func (r reader) textOrMatcher(value *document.Value) *document.Value {
	if value == nil || value.Is(document.String) || IsMatcher(value) {
		return r.expectation(value)
	}
	r.must.Fault(value.Place, `a matcher is {"$contains": TEXT}, {"$matches": REGEX} or {"$any": true}`,
		"%s must be a string or a matcher, and is %s", document.Label(value), value.Describe())
	return nil
}

// expectation returns the value, and reports the matchers in it that can match no text.
func (r reader) expectation(value *document.Value) *document.Value {
	for matcher := range document.All(value) {
		pattern := matcher.Get(matches)
		if pattern == nil || !IsMatcher(matcher) {
			continue
		}
		if _, err := compile(pattern.Text); err != nil {
			r.findings.Add(ruleTestingBadPattern.At(pattern.Place, "%s is not a regular expression, so no text matches it", pattern.Describe()).
				WithHint(`%s; for plain text, use "$contains"`, strings.TrimPrefix(err.Error(), "error parsing regexp: ")))
		}
	}
	return value
}

var (
	ruleTestingHiddenMock = diag.Define(diag.Rule{
		ID: "testing/hidden-mock", Basis: diag.Advice, Validate: diag.Warning, Check: diag.Warning,
		Summary:     "A mock can never answer, because an earlier one matches the same requests",
		Explanation: "The first mock that matches answers every time. For one answer and then another, use \"responses\".",
		Failing:     example.TestingFile(`"member": {"http": [{"url": "https://example.com/a", "status": 503}, {"url": "https://example.com/a"}]}`, `"route": "GET ping"`),
		Passing:     example.TestingFile(`"member": {"http": [{"url": "https://example.com/a", "responses": [{"status": 503}, {}]}]}`, `"route": "GET ping"`),
	})
	ruleTestingBadPattern = diag.Define(diag.Rule{
		ID: "testing/bad-pattern", Basis: diag.Advice, Validate: diag.Warning, Check: diag.Warning,
		Summary:     "The value of \"$matches\" is not a regular expression",
		Explanation: "It is written as in JavaScript, without slashes or flags. In JSON, each backslash is doubled.",
		Failing:     example.TestingFile("", `"route": "GET ping", "expected": {"body": {"$matches": "(pong"}}`),
		Passing:     example.TestingFile("", `"route": "GET ping", "expected": {"body": {"$matches": "^pong"}}`),
	})
)
