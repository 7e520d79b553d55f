package scenario

import (
	"cmp"
	"net/url"
	"regexp"
	"strings"

	"golang.org/x/net/idna"
)

// reserved are the characters that mean something else in a path when they are escaped (RFC 3986, section 2.2), and % itself.
const reserved = ":/?#[]@!$&'()*+,;=%"

var (
	percentEscape = regexp.MustCompile(`%[[:xdigit:]]{2}`)
	// hostNames maps a name as a JavaScript URL does.
	hostNames = idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false))
)

// normalAddress lets a mock be spelt otherwise than the request: escapes that change no meaning,
// the order of query keys, a default port, and the case and script of the host make no difference.
func normalAddress(isRoute bool, text string) string {
	if isRoute {
		path, query, _ := strings.Cut(text, "?")
		return normalPath(strings.Trim(path, "/")) + "?" + normalQuery(query)
	}
	address, err := url.Parse(text)
	if err != nil {
		return text
	}
	host, err := hostNames.ToASCII(address.Hostname())
	if err != nil {
		host = strings.ToLower(address.Hostname())
	}
	port := cmp.Or(address.Port(), map[string]string{"http": "80", "https": "443"}[address.Scheme])
	path := cmp.Or(address.RawPath, address.EscapedPath(), "/") // EscapedPath alone decodes %2F in a path that also has a space
	return address.Scheme + "://" + host + ":" + port + normalPath(path) + "?" + normalQuery(address.RawQuery)
}

func normalPath(path string) string {
	return percentEscape.ReplaceAllStringFunc(path, func(escape string) string {
		decoded, _ := url.PathUnescape(escape) // the pattern admits only valid ones
		if strings.Contains(reserved, decoded) {
			return strings.ToUpper(escape)
		}
		return decoded
	})
}

// normalQuery decodes keys and values as a server does, after it has split them.
func normalQuery(query string) string {
	values, err := url.ParseQuery(query)
	if err != nil {
		return query
	}
	return values.Encode()
}
