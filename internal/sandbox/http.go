package sandbox

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/kernel"
	"neuralis/internal/sandbox/guard"
)

// go-sdk sends a guest's requests through http.DefaultClient, and offers no other place to catch them.
func init() { http.DefaultClient.Transport = guestTransport{} }

// levelNoRedirect is the level of write_log with which guest/pdk/local.ts announces a request that must not be redirected.
const levelNoRedirect = "no-redirect"

type guestTransport struct{}

// RoundTrip gives a guest no headers, so the client has no redirect to follow past the guard.
// Its error ends the guest's instance.
func (guestTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	current := callOf(request.Context())
	if current == nil {
		return http.DefaultTransport.RoundTrip(request)
	}
	var body []byte
	if request.Body != nil && request.Method != http.MethodGet && request.Method != http.MethodHead { // the host's SDK sends none with those
		body, _ = io.ReadAll(request.Body) // it is in memory
	}
	request.URL.RawPath = unsafeInPath.ReplaceAllStringFunc(request.URL.RawPath, url.PathEscape)
	redirect := current.redirect
	current.redirect = ""
	outgoing := guard.Request{Method: request.Method, URL: request.URL, Header: request.Header, Body: body, StopsAtRedirect: redirect != ""}
	record := current.begin(FunctionHTTP, request.URL.Redacted())
	record.Method, record.Headers, record.Body = request.Method, lowerCased(request.Header), string(body)
	current.learnFrom(record)
	if request.URL.User != nil { // the record's address has lost the password
		current.host.Secrets().LearnSent(request.URL.String())
	}
	if current.ended = current.checkAllowList(outgoing); current.ended != nil {
		current.end(record, "", errNotAllowed)
		return nil, current.ended
	}
	outgoing.URL = request.URL.ResolveReference(request.URL) // removes dot segments, as a JavaScript URL does
	record.Target = outgoing.URL.Redacted()
	response, refusal := current.fetch(request.Context(), outgoing, record)
	if err := request.Context().Err(); err != nil {
		current.end(record, "", err)
		return nil, err
	}
	if redirect != "" && guard.IsRedirect(response.Status) {
		current.ended = fmt.Errorf("fetch was given redirect: %q, and %s answers with a redirect (%d). A host would follow it whatever the option says; ask for the final address",
			redirect, diag.Quote(current.host.Secrets().Mask(request.URL.Redacted())), response.Status)
		current.end(record, "", current.ended)
		return nil, current.ended
	}
	if refusal != nil {
		current.warn("%s %s gets a %d: %s", request.Method, request.URL.Redacted(), refusal.Status, refusal.Reason)
		response = refusal.Response()
	}
	record.Status = response.Status
	current.end(record, string(response.Body), nil)
	return &http.Response{StatusCode: response.Status, Body: io.NopCloser(bytes.NewReader(response.Body)), Request: request}, nil
}

// unsafeInPath finds the characters for which net/url would encode a whole path anew, and so turn its %2F into a slash.
var unsafeInPath = regexp.MustCompile(`[^-\w.~!$&'()*+,;=:@/%\[\]]`)

var errNotAllowed = errors.New("refused by the allow-list")

func lowerCased(headers http.Header) map[string]string {
	lower := map[string]string{}
	for name, values := range headers {
		lower[strings.ToLower(name)] = strings.Join(values, ", ")
	}
	return lower
}

const closesPackage = "the host closes a package that tries, until an administrator reloads it"

// checkAllowList is the host's first gate, whose refusal no guest can catch.
func (c *call) checkAllowList(request guard.Request) error {
	address := diag.Quote(c.host.Secrets().Mask(request.URL.Redacted()))
	switch {
	case c.trust == kernel.Untrusted:
		return untrustedRequest("it asked for " + address)
	case !guard.IsWebAddress(request.URL):
		return fmt.Errorf("%s cannot be requested, since it is not an http or https address with a host, and %s", address, closesPackage)
	default:
		return nil
	}
}

func untrustedRequest(detail string) error {
	return fmt.Errorf("an untrusted package may not make HTTP requests (%s), and %s. Run it with --trust trusted, or check ctx.context.trust first", detail, closesPackage)
}

// unreadRequest recognises the trap by which go-sdk refuses a URL or a method, before any transport sees it.
func unreadRequest(trap error) (fault string, ok bool) {
	for _, mark := range []string{"trapped: invalid url: parse ", "trapped: net/http: "} {
		if _, fault, ok = strings.Cut(trap.Error(), mark); ok {
			break
		}
	}
	return fault, ok
}

// fetch holds a mocked request to the guard's rules too, so that a mock hides no refusal of the real host.
func (c *call) fetch(ctx context.Context, request guard.Request, record *HostCall) (guard.Response, *guard.Refusal) {
	chosen := c.host.settings.Scenario
	if chosen == nil {
		return c.host.settings.Guard.Fetch(ctx, request)
	}
	if refusal := guard.Screen(request.Method, request.URL); refusal != nil {
		return guard.Response{}, refusal
	}
	mock, ok := c.host.mocked(record)
	if !ok {
		record.Unanswered = true
		return guard.Response{}, &guard.Refusal{Status: http.StatusBadGateway, Reason: fmt.Sprintf(
			"no mock answers it%s. Add this to \"http\" in %s:\n"+`{"method": %q, "url": %s, "status": 200, "body": ""}`,
			c.withBody(request.Body), placeForMocks(chosen), request.Method, c.mockAddress(request.URL.String()))}
	}
	response := guard.Response{Status: mock.Status, Body: []byte(mock.Text())}
	return response, guard.ScreenAnswer(response)
}
