package openapi

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/sandbox/guard"
)

// address fills in the request's server and path.
func (d *Document) address(op *Operation, server string, request *Request) (err error) {
	if !strings.HasPrefix(op.Path, "/") {
		d.invalid(op.item, `start it with "/"`, "the path %s does not start with a slash", diag.Quote(op.Path))
	}
	if request.Server, err = CheckServer(cmp.Or(server, d.server(op))); err != nil {
		return err
	}
	// Some documents tell operations of one path apart by a fragment.
	path, _, _ := strings.Cut(op.Path, "#")
	if route, _, _ := strings.Cut(path, "?"); slices.ContainsFunc(strings.Split(route, "/"), isDotSegment) {
		return errors.New(`its path has a "." or ".." segment, so the request would go to another path`)
	}
	marks := append(placeholder().FindAllString(path, -1), "")
	for i, literal := range placeholder().Split(path, -1) {
		request.Path += escapeLiteral(literal) + marks[i]
	}
	if _, query, _ := strings.Cut(request.Path, "?"); strings.Contains(query, "{") {
		return fmt.Errorf("its path %s has a parameter after the question mark", diag.Quote(op.Path))
	}
	request.Retry = op.Effect() == "read"
	return nil
}

// escapeLiteral escapes what a path cannot hold, and leaves the escapes that it has.
func escapeLiteral(text string) string {
	var escaped strings.Builder
	_, malformed := url.PathUnescape(text)
	for _, b := range []byte(text) {
		if b <= ' ' || b > '~' || strings.IndexByte("\"<>\\^`{|}", b) >= 0 || b == '%' && malformed != nil {
			fmt.Fprintf(&escaped, "%%%02X", b)
		} else {
			escaped.WriteByte(b)
		}
	}
	return escaped.String()
}

// server returns the operation's first server, over HTTPS if the document lists that too, with its variables at their defaults.
func (d *Document) server(op *Operation) string {
	if d.isSwagger {
		scheme := "https"
		if schemes := cmp.Or(op.value.Get("schemes"), d.root.Get("schemes")).Strings(); len(schemes) > 0 && !slices.Contains(schemes, scheme) {
			scheme = schemes[0]
		}
		if d.root.Get("host").Str() == "" {
			return ""
		}
		return scheme + "://" + d.root.Get("host").Str() + "/" + strings.TrimPrefix(d.root.Get("basePath").Str(), "/")
	}
	var addresses []string
	for _, owner := range []*document.Value{op.value, op.item, d.root} {
		for _, server := range d.expect(owner.Get("servers"), document.Array, `"servers"`).Items() {
			addresses = append(addresses, placeholder().ReplaceAllStringFunc(server.Get("url").Str(), func(mark string) string {
				if value := server.Get("variables", mark[1:len(mark)-1], "default"); value != nil {
					return value.Text
				}
				return mark
			}))
		}
		if len(addresses) == 0 {
			continue
		}
		if secure := "https" + strings.TrimPrefix(addresses[0], "http"); slices.Contains(addresses, secure) || strings.HasPrefix(addresses[0], "//") {
			return "https://" + strings.SplitN(addresses[0], "//", 2)[1]
		}
		return addresses[0]
	}
	return ""
}

// CheckServer returns a server's address as the client wants it, or says why no request can go there.
func CheckServer(server string) (string, error) {
	address, err := url.Parse(server)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" || strings.ContainsAny(server, "{}?#") {
		return "", ErrNoServer
	}
	if refusal := guard.Screen("GET", address); refusal != nil {
		return "", fmt.Errorf("a host sends no request to %s; name another server with --server URL", diag.Quote(address.Redacted()))
	}
	address.Host = strings.TrimSuffix(strings.ToLower(address.Host), map[string]string{"http": ":80", "https": ":443"}[address.Scheme])
	return strings.TrimRight(address.String(), "/"), nil
}

func isDotSegment(segment string) bool {
	segment = strings.ReplaceAll(strings.ToLower(segment), "%2e", ".")
	return segment == "." || segment == ".."
}
