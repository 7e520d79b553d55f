package guard

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// A Refusal is a request that was not answered. The guest gets its status and a
// generic body; the reason is for the log alone, so that a guest cannot probe a network.
type Refusal struct {
	Status int
	Reason string
}

func (r *Refusal) Error() string { return r.Reason }

// Response is what the guest gets.
func (r *Refusal) Response() Response {
	return Response{Status: r.Status, Body: []byte(http.StatusText(r.Status))}
}

func refuse(status int, format string, args ...any) *Refusal {
	return &Refusal{status, fmt.Sprintf(format, args...)}
}

var (
	methods = []string{"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}
	ports   = []int{80, 443, 8080, 8443}
)

// IsWebAddress reports whether a URL is http or https and has a host.
func IsWebAddress(address *url.URL) bool {
	return (address.Scheme == "http" || address.Scheme == "https") && address.Hostname() != ""
}

// Screen applies the rules that need no network. It gives nil for a request that passes them.
func Screen(method string, address *url.URL) *Refusal {
	port, _ := strconv.Atoi(address.Port())
	switch {
	case !slices.Contains(methods, method):
		return refuse(http.StatusMethodNotAllowed, "the method must be one of %s", strings.Join(methods, ", "))
	case !IsWebAddress(address):
		return refuse(http.StatusForbidden, "only http and https addresses can be reached")
	case address.User != nil && strings.Trim(address.User.String(), ":") != "":
		return refuse(http.StatusForbidden, "a URL may not hold credentials; send them in a header")
	case address.Port() != "" && !slices.Contains(ports, port):
		return refuse(http.StatusForbidden, "port %s cannot be reached; only 80, 443, 8080 and 8443 can", address.Port())
	default:
		return screenHost(address.Hostname())
	}
}

func screenHost(host string) *Refusal {
	if address, isLiteral := literalAddress(host); isLocalName(host) || isLiteral && !isPublic(address) {
		return refuse(http.StatusForbidden, "%s is not a public address", host)
	}
	return nil
}

// transportHeaders frame a message or choose its coding, which is the transport's job.
var transportHeaders = []string{
	"Accept-Encoding", "Connection", "Content-Length", "Expect", "Host", "Keep-Alive",
	"Proxy-Authorization", "Proxy-Connection", "Te", "Trailer", "Transfer-Encoding", "Upgrade",
}

// outgoingHeaders lays those of the guest's headers that may be sent over the defaults.
func outgoingHeaders(given http.Header) http.Header {
	headers := http.Header{"User-Agent": {"neuralis"}, "Accept": {"*/*"}, "Accept-Language": {"en"}}
	for name, values := range given {
		name = http.CanonicalHeaderKey(name)
		value := strings.Join(values, ", ")
		if name != "" && !strings.ContainsFunc(name, breaksName) && !strings.ContainsFunc(value, breaksValue) && !slices.Contains(transportHeaders, name) {
			headers.Set(name, value)
		}
	}
	return headers
}

func breaksName(r rune) bool {
	return r <= ' ' || r > '~' || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, r)
}

func breaksValue(r rune) bool { return r < ' ' && r != '\t' || r == 0x7f }

// escapeQuery does what a JavaScript URL does and Go's does not: a raw space would break the request line.
func escapeQuery(query string) string {
	var escaped strings.Builder
	for _, b := range []byte(query) {
		if b <= ' ' || b > '~' || strings.IndexByte(`"'<>`, b) >= 0 {
			fmt.Fprintf(&escaped, "%%%02X", b)
		} else {
			escaped.WriteByte(b)
		}
	}
	return escaped.String()
}
