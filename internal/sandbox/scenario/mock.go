package scenario

import (
	"fmt"
	"slices"

	"neuralis/internal/document"
)

// A Mock holds the prepared answers to the requests that it matches.
type Mock struct {
	Value     *document.Value
	Responses []Response // at least one
	// HiddenBy is an earlier mock that matches all that this one does, or nil.
	HiddenBy *Mock
	// Rival is an earlier mock that matches this one as it is written, or nil. A request can still pass it by
	// spelling the address otherwise, or by having a matcher's key in its body.
	Rival *Mock
	// Origin is the file and line of a mock that a test added. It is "" for one of testing.json.
	Origin string

	endpoint
	address *document.Value // a string or a matcher
	normal  string          // a string address in its normal form
	when    *document.Value // nil for any body
	headers *document.Value // an object with lower-case keys
}

// An endpoint is the part of a request that a mock cannot give as a matcher.
type endpoint struct {
	isRoute           bool
	packageID, method string
}

// A Response is one answer of a mock.
type Response struct {
	Status int
	Body   *document.Value // may be nil
	Error  string          // a failure of the bridge, given in place of Status and Body
}

// Response returns the answer to a request that follows so many others. The last one repeats.
func (m *Mock) Response(earlier int) Response {
	return m.Responses[min(earlier, len(m.Responses)-1)]
}

// Where returns the mock's file and line, as in testing.json:20.
func (m *Mock) Where() string {
	if m.Origin != "" {
		return m.Origin
	}
	at, _ := m.Value.Place.Range()
	return fmt.Sprintf("%s:%d", FileName, at.Line)
}

// Text is an HTTP answer's body: a string as it is, and any other value as JSON.
func (r Response) Text() string {
	if r.Body == nil || r.Body.Is(document.String) {
		return r.Body.Str()
	}
	return document.Compact(r.Body)
}

// Find returns the first mock that matches a request, or nil.
func (s *Scenario) Find(request Request) *Mock {
	address, headers, body := document.NewString(request.Address), request.headers(nil), request.parseBody()
	at, normal := endpoint{request.IsRoute, request.Package, request.Method}, normalAddress(request.IsRoute, request.Address)
	return s.first(at, normal, s.index.candidates(address, normal, body.parsed), func(mock *Mock) bool {
		return (mock.address.Is(document.String) || Matches(mock.address, address)) &&
			Matches(mock.headers, headers) &&
			(mock.when == nil || Matches(mock.when, body.view(mock.when)))
	})
}

// first returns the earliest mock of an endpoint that fits, or nil. It skips those whose address is a different string.
func (s *Scenario) first(at endpoint, normal string, candidates []int, fits func(*Mock) bool) *Mock {
	added := len(s.Mocks) - s.index.count // by a test, before the file's own
	mocks := slices.Clone(s.Mocks[:added])
	for _, position := range candidates {
		mocks = append(mocks, s.Mocks[added+position])
	}
	for _, mock := range mocks {
		if (mock.normal == normal || !mock.address.Is(document.String)) && mock.endpoint == at && fits(mock) {
			return mock
		}
	}
	return nil
}

// add appends a mock, and notes whether an earlier one hides it.
func (s *Scenario) add(mock *Mock) {
	if mock.address.Is(document.String) {
		mock.normal = normalAddress(mock.isRoute, mock.address.Text)
	}
	candidates := s.index.candidates(mock.address, mock.normal, mock.when)
	if mock.Rival = s.first(mock.endpoint, mock.normal, candidates, mock.losesTo); mock.Rival != nil {
		mock.HiddenBy = s.first(mock.endpoint, mock.normal, candidates, mock.alwaysLosesTo)
	}
	s.index.add(mock.neededClues())
	s.Mocks = append(s.Mocks, mock)
}

// losesTo takes a mock with the same address, unless that is a matcher.
func (m *Mock) losesTo(earlier *Mock) bool {
	return (earlier.address.Is(document.String) || covers(earlier.address, m.address)) &&
		covers(earlier.headers, m.headers) &&
		(earlier.when == nil || covers(earlier.when, m.when))
}

func (m *Mock) alwaysLosesTo(earlier *Mock) bool {
	// A plain address answers to every spelling, and a matcher sees only the one that was sent.
	spellingMatters := m.address.Is(document.String) && IsMatcher(earlier.address) && !matchesAnything(earlier.address)
	return !spellingMatters && m.losesTo(earlier) && (earlier.when == nil || alwaysCovers(earlier.when, m.when))
}
