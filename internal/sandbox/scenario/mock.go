package scenario

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"neuralis/internal/document"
	"neuralis/internal/document/jsontree"
	"neuralis/internal/sandbox/expect"
)

// A Mock is a prepared answer.
type Mock struct {
	Method string
	When   *document.Value // what the request's body must match; nil for any
	Status int
	Body   *document.Value // may be nil
}

// accepts matches the body as JSON, or else as text.
func (m Mock) accepts(method string, body []byte) bool {
	return m.Method == method &&
		(m.When == nil || expect.Matches(m.When, jsontree.Parse("", body)) || m.When.Is(document.String) && m.When.Text == string(body))
}

// A RouteMock answers ctx.callRoute and ctx.fs.
type RouteMock struct {
	Mock
	Package, Path string
	Error         string // a failure of the bridge, given in place of Status and Body
}

// An HTTPMock answers Http.request and fetch.
type HTTPMock struct {
	Mock
	URL *url.URL
}

// Text is the answer's body: a string as it is, and any other value as JSON.
func (m HTTPMock) Text() string {
	if m.Body == nil || m.Body.Is(document.String) {
		return m.Body.Str()
	}
	return jsontree.Compact(m.Body)
}

// FindRoute gives the first mock that matches a call to another package.
func (s *Scenario) FindRoute(packageID, method, path string, body []byte) (RouteMock, bool) {
	return first(s.Routes, func(mock RouteMock) bool {
		return mock.Package == packageID && normalPath(mock.Path) == normalPath(path) && mock.accepts(method, body)
	})
}

// FindHTTP gives the first mock that matches a request.
func (s *Scenario) FindHTTP(method string, address *url.URL, body []byte) (HTTPMock, bool) {
	return first(s.HTTP, func(mock HTTPMock) bool {
		return normalURL(mock.URL) == normalURL(address) && mock.accepts(method, body)
	})
}

func first[T any](items []T, matches func(T) bool) (found T, ok bool) {
	if i := slices.IndexFunc(items, matches); i >= 0 {
		return items[i], true
	}
	return found, false
}

// The normal forms let a mock be spelt otherwise than the request: escapes, the
// order of query keys, a default port and the case of the host make no difference.

func normalPath(target string) string {
	path, query, _ := strings.Cut(target, "?")
	if decoded, err := url.PathUnescape(path); err == nil {
		path = decoded
	}
	return strings.Trim(path, "/") + "?" + normalQuery(query)
}

func normalURL(address *url.URL) string {
	port := cmp.Or(address.Port(), map[string]string{"http": "80", "https": "443"}[address.Scheme])
	return address.Scheme + "://" + strings.ToLower(address.Hostname()) + ":" + port + cmp.Or(address.Path, "/") + "?" + normalQuery(address.RawQuery)
}

func normalQuery(query string) string {
	values, err := url.ParseQuery(query)
	if err != nil {
		return query
	}
	return values.Encode()
}
