// Package guard sends a trusted package's HTTP requests to public addresses, and refuses the rest as the host does.
package guard

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"maps"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"time"

	"neuralis/internal/diag"
)

// The host's limits on one request, its redirects included.
const (
	MaxBody        = 5 << 20
	maxRedirects   = 3
	defaultTimeout = 30 * time.Second
)

// A Request is what a guest asks for.
type Request struct {
	Method string
	URL    *url.URL
	Header http.Header
	Body   []byte
	// StopsAtRedirect makes a redirect the answer. A host has no such option.
	StopsAtRedirect bool
}

// A Response is all that a guest sees of an answer: the host hides the headers.
type Response struct {
	Status int
	Body   []byte
}

// A Guard fetches. The zero Guard uses the real network, and never a proxy,
// which would resolve names out of its sight.
type Guard struct {
	Resolve func(ctx context.Context, network, host string) ([]netip.Addr, error)
	Dial    func(ctx context.Context, network, address string) (net.Conn, error)
	TLS     *tls.Config
	Timeout time.Duration
}

// Fetch sends a request and follows its redirects. It gives an answer or a refusal.
func (g Guard) Fetch(ctx context.Context, request Request) (Response, *Refusal) {
	timeout := cmp.Or(g.Timeout, defaultTimeout)
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	response, err := g.follow(ctx, request)
	refusal, isRefusal := errors.AsType[*Refusal](err)
	switch {
	case err == nil:
		return response, nil
	case ctx.Err() != nil:
		return Response{}, refuse(http.StatusGatewayTimeout, "no whole answer came in time; the limit is %s", timeout)
	case isRefusal:
		return Response{}, refusal
	default:
		return Response{}, refuse(http.StatusBadGateway, "the request failed: %v", err)
	}
}

func (g Guard) follow(ctx context.Context, request Request) (Response, error) {
	transport := &http.Transport{DialContext: g.dialPublic, TLSClientConfig: g.TLS, DisableKeepAlives: true}
	request.Header = outgoingHeaders(request.Header)
	for range maxRedirects + 1 {
		if refusal := Screen(request.Method, request.URL); refusal != nil {
			return Response{}, refusal
		}
		response, location, err := send(ctx, transport, request)
		if err != nil || location == nil || request.StopsAtRedirect {
			return response, err
		}
		request = redirected(request, response.Status, location)
	}
	return Response{}, refuse(http.StatusBadGateway, "it was redirected more than %d times", maxRedirects)
}

// send makes one exchange. The location is nil unless the answer is a redirect.
func send(ctx context.Context, transport *http.Transport, request Request) (response Response, location *url.URL, err error) {
	outgoing, err := http.NewRequestWithContext(ctx, request.Method, request.URL.String(), bytes.NewReader(request.Body))
	if err != nil {
		return Response{}, nil, err
	}
	outgoing.Header = request.Header
	outgoing.URL.RawQuery = escapeQuery(outgoing.URL.RawQuery)
	incoming, err := transport.RoundTrip(outgoing)
	if err != nil {
		return Response{}, nil, err
	}
	defer func() { _ = incoming.Body.Close() }()
	response.Status = incoming.StatusCode
	if IsRedirect(response.Status) && incoming.Header.Get("Location") != "" {
		location, err = incoming.Location()
		return response, location, err
	}
	if response.Body, err = io.ReadAll(io.LimitReader(incoming.Body, MaxBody+1)); err != nil {
		return Response{}, nil, err
	}
	if refusal := ScreenAnswer(response); refusal != nil {
		return Response{}, nil, refusal
	}
	return response, nil, nil
}

// IsRedirect reports whether a status is one that fetch follows.
func IsRedirect(status int) bool { return slices.Contains([]int{301, 302, 303, 307, 308}, status) }

// ScreenAnswer refuses an answer that is too large. It gives nil for any other.
func ScreenAnswer(response Response) *Refusal {
	if len(response.Body) > MaxBody {
		return refuse(http.StatusRequestEntityTooLarge, "the answer is larger than %s", diag.Size(MaxBody))
	}
	return nil
}

// redirected gives the next request, by the rules of the Fetch Standard.
func redirected(request Request, status int, location *url.URL) Request {
	request.Header = request.Header.Clone()
	if status == http.StatusSeeOther && request.Method != http.MethodHead || status <= http.StatusFound && request.Method == http.MethodPost {
		request.Method, request.Body = http.MethodGet, nil
		request.Header.Del("Content-Type")
	}
	if location.Scheme != request.URL.Scheme || location.Host != request.URL.Host {
		// The standard drops only Authorization and Cookie, but an API's key may be in a header of any name.
		maps.DeleteFunc(request.Header, func(name string, _ []string) bool {
			return !slices.Contains([]string{"Accept", "Accept-Language", "Content-Type", "Range", "User-Agent"}, name)
		})
	}
	request.URL = location
	return request
}

// dialPublic connects to the very address that it judged, so a name cannot change in between.
func (g Guard) dialPublic(ctx context.Context, network, hostAndPort string) (net.Conn, error) {
	host, port, err := net.SplitHostPort(hostAndPort)
	if err != nil {
		return nil, err
	}
	addresses, refusal := g.publicAddresses(ctx, host)
	if refusal != nil {
		return nil, refusal
	}
	dial := g.Dial
	if dial == nil {
		dial = new(net.Dialer).DialContext
	}
	var connection net.Conn
	for _, address := range addresses {
		if connection, err = dial(ctx, network, net.JoinHostPort(address.Unmap().String(), port)); err == nil {
			break
		}
	}
	return connection, err
}

// publicAddresses gives at least one address, or a refusal.
func (g Guard) publicAddresses(ctx context.Context, host string) ([]netip.Addr, *Refusal) {
	// Screened again: the transport has since mapped the host to ASCII, and "①②⑦.0.0.1" is now an address.
	if refusal := screenHost(host); refusal != nil {
		return nil, refusal
	}
	if address, isLiteral := literalAddress(host); isLiteral {
		return []netip.Addr{address}, nil
	}
	resolve := g.Resolve
	if resolve == nil {
		resolve = net.DefaultResolver.LookupNetIP
	}
	addresses, err := resolve(ctx, "ip", host)
	if err != nil {
		return nil, refuse(http.StatusForbidden, "the name %s cannot be resolved", host)
	}
	if addresses = slices.DeleteFunc(addresses, func(address netip.Addr) bool { return !isPublic(address) }); len(addresses) == 0 {
		return nil, refuse(http.StatusForbidden, "%s has no public address", host)
	}
	return addresses, nil
}
