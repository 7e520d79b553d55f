package guard

import (
	"compress/gzip"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// A standIn is the whole network of a test: its resolver answers from a table, and its
// dialer notes the address asked for and connects to the test's own server instead.
type standIn struct {
	Guard
	mutex   sync.Mutex
	dialled []string
}

func newStandIn(t *testing.T, server *httptest.Server) *standIn {
	t.Cleanup(server.Close)
	names := map[string][]string{
		"example.com":   {"93.184.216.34"},
		"other.example": {"93.184.216.35"},
		"mixed.example": {"10.0.0.1", "::1", "93.184.216.36", "93.184.216.37"},
		"inner.example": {"192.168.1.1", "::ffff:10.0.0.1"},
	}
	network := &standIn{}
	network.Resolve = func(_ context.Context, _, host string) (addresses []netip.Addr, err error) {
		for _, text := range names[host] {
			addresses = append(addresses, netip.MustParseAddr(text))
		}
		if addresses == nil {
			err = errors.New("no such host")
		}
		return addresses, err
	}
	network.Dial = func(ctx context.Context, _, address string) (net.Conn, error) {
		network.mutex.Lock()
		defer network.mutex.Unlock()
		network.dialled = append(network.dialled, address)
		return new(net.Dialer).DialContext(ctx, "tcp", server.Listener.Addr().String())
	}
	return network
}

func serve(t *testing.T) *standIn {
	return newStandIn(t, httptest.NewServer(http.HandlerFunc(answer)))
}

func answer(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	number, _ := strconv.Atoi(query.Get("n"))
	switch r.URL.Path {
	case "/redirect":
		http.Redirect(w, r, query.Get("to"), number)
	case "/hops":
		if number > 0 {
			http.Redirect(w, r, fmt.Sprintf("/hops?n=%d", number-1), http.StatusFound)
		}
	case "/zipped":
		w.Header().Set("Content-Encoding", "gzip")
		zipped := gzip.NewWriter(w)
		_, _ = zipped.Write(make([]byte, number))
		_ = zipped.Close()
	case "/hang":
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	case "/drop":
		panic(http.ErrAbortHandler)
	case "/headers":
		fmt.Fprintln(w, "Host:", r.Host)
		_ = r.Header.Write(w)
	default:
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, "%s %s %s %s", r.Method, r.RequestURI, body, r.Header.Get("Authorization"))
	}
}

func (s *standIn) fetch(t *testing.T, method, address string, header http.Header, body string) (int, string) {
	t.Helper()
	parsed, err := url.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	response, refusal := s.Fetch(t.Context(), Request{Method: method, URL: parsed, Header: header, Body: []byte(body)})
	if refusal != nil {
		response = refusal.Response()
	}
	return response.Status, string(response.Body)
}

func TestRefusedTargetsAreNeverDialled(t *testing.T) {
	network := serve(t)
	for host := range strings.FieldsSeq(`
		localhost LOCALHOST. api.localhost 127.0.0.1 127.0.0.1. 127.1 0177.0.0.1 2130706433 0x7f000001 0X7F.0.0.1 017700000001
		①②⑦.0.0.1 127。0。0。1 0 0x 0.0.0.0 10.1.2.3 172.16.0.1 172.31.255.255 192.168.0.1 169.254.169.254 100.64.0.1 198.18.0.1
		192.0.0.192 224.0.0.1 255.255.255.255 1.2.3.4.5 256.1.1.1 8.8.8.09 99999999999
		[::1] [::] [fe80::1] [fe80::1%25eth0] [fd00:ec2::254] [ff02::1] [::ffff:127.0.0.1] [::ffff:7f00:1] [::10.0.0.1]
		[64:ff9b::a9fe:a9fe] [64:ff9b:1::1] [2002:7f00:1::] [2001::1] [2001:db8::1]
		inner.example missing.example example.com:9000 example.com:22 example.com:0 user:pass@example.com user@example.com`) {
		if status, body := network.fetch(t, "GET", "http://"+host+"/", nil, ""); status != 403 || body != "Forbidden" {
			t.Errorf("%s answers %d %q", host, status, body)
		}
	}
	if status, _ := network.fetch(t, "TRACE", "http://example.com/", nil, ""); status != 405 {
		t.Errorf("TRACE answers %d", status)
	}
	if len(network.dialled) > 0 {
		t.Errorf("dialled %v", network.dialled)
	}
}

func TestTheJudgedAddressIsTheOneDialled(t *testing.T) {
	t.Setenv("HTTP_PROXY", "http://other.example:8080")
	for host, want := range map[string]string{
		"example.com":            "93.184.216.34:80",
		"mixed.example:8443":     "93.184.216.36:8443",
		"1572395042:8080":        "93.184.216.34:8080",
		"172.32.0.1":             "172.32.0.1:80",
		"[::ffff:93.184.216.34]": "93.184.216.34:80",
		"[64:ff9b::5db8:d822]":   "[64:ff9b::5db8:d822]:80",
		"[2606:2800::1]":         "[2606:2800::1]:80",
	} {
		network := serve(t)
		if status, _ := network.fetch(t, "GET", "http://"+host, nil, ""); status != 200 || !slices.Equal(network.dialled, []string{want}) {
			t.Errorf("%s answers %d after dialling %v, want %s", host, status, network.dialled, want)
		}
	}
}

func TestAnAddressThatFailsGivesWayToTheNextPublicOne(t *testing.T) {
	network := serve(t)
	dial := network.Dial
	var tried []string
	network.Dial = func(ctx context.Context, kind, address string) (net.Conn, error) {
		if tried = append(tried, address); len(tried) == 1 {
			return nil, errors.New("no route to host")
		}
		return dial(ctx, kind, address)
	}
	if status, _ := network.fetch(t, "GET", "http://mixed.example", nil, ""); status != 200 || !slices.Equal(tried, []string{"93.184.216.36:80", "93.184.216.37:80"}) {
		t.Errorf("it answers %d after dialling %v", status, tried)
	}
}

func TestStatuses(t *testing.T) {
	network := serve(t)
	for path, want := range map[string]int{
		"/hops?n=3": 200,
		"/hops?n=4": 502,
		"/drop":     502,
		"/redirect?n=302&to=http://inner.example/":    403,
		"/redirect?n=307&to=http://0x7f.1/":           403,
		"/redirect?n=301&to=http://example.com:9000/": 403,
		"/redirect?n=302&to=http://a:b@example.com/":  403,
		"/redirect?n=302&to=file:///notes.txt":        403,
		fmt.Sprintf("/zipped?n=%d", MaxBody):          200,
		fmt.Sprintf("/zipped?n=%d", MaxBody+1):        413,
	} {
		if status, _ := network.fetch(t, "GET", "http://example.com"+path, nil, ""); status != want {
			t.Errorf("%s answers %d, want %d", path, status, want)
		}
	}
	if others := slices.Compact(network.dialled); len(others) != 1 {
		t.Errorf("dialled %v", others)
	}
	network.Timeout = 50 * time.Millisecond
	if status, _ := network.fetch(t, "GET", "http://example.com/hang", nil, ""); status != 504 {
		t.Errorf("a body that never ends answers %d", status)
	}
}

func TestWhatArrives(t *testing.T) {
	network := serve(t)
	for path, want := range map[string]string{
		"/echo?q=a b&é":                              "POST /echo?q=a%20b&%C3%A9 text key",
		"/redirect?n=307&to=/to":                     "POST /to text key",
		"/redirect?n=302&to=/to":                     "GET /to  key",
		"/redirect?n=303&to=/to":                     "GET /to  key",
		"/redirect?n=308&to=http://other.example/to": "POST /to text ",
	} {
		if _, got := network.fetch(t, "POST", "http://example.com"+path, http.Header{"Authorization": {"key"}}, "text"); got != want {
			t.Errorf("%s: the server saw %q, want %q", path, got, want)
		}
	}
}

func TestARedirectCarriesNoKeyToAnotherServer(t *testing.T) {
	for to, keeps := range map[string]bool{"/headers": true, "http://other.example/headers": false} {
		_, got := serve(t).fetch(t, "GET", "http://example.com/redirect?n=302&to="+to, http.Header{"X-Shop": {"key"}, "Accept": {"text/csv"}}, "")
		if strings.Contains(got, "X-Shop: key") != keeps || !strings.Contains(got, "Accept: text/csv") {
			t.Errorf("%s saw:\n%s", to, got)
		}
	}
}

func TestHeaders(t *testing.T) {
	_, got := serve(t).fetch(t, "GET", "http://example.com/headers", http.Header{
		"ACCEPT": {"text/csv"}, "x-key": {"1"}, "host": {"inner.example"}, "content-length": {"9"},
		"transfer-encoding": {"chunked"}, "bad name": {"1"}, "x-split": {"1\r\nX-Added: 1"},
	}, "")
	want := "Host: example.com\nAccept: text/csv\nAccept-Encoding: gzip\nAccept-Language: en\nConnection: close\nUser-Agent: neuralis\nX-Key: 1\n"
	if got = strings.ReplaceAll(got, "\r", ""); got != want {
		t.Errorf("the server saw\n%s", got)
	}
}

func TestCertificatesAreCheckedAgainstTheName(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(answer))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	network := newStandIn(t, server)
	network.TLS = &tls.Config{RootCAs: x509.NewCertPool()}
	network.TLS.RootCAs.AddCert(server.Certificate())
	for host, want := range map[string]int{"example.com": 200, "other.example": 502} {
		if status, _ := network.fetch(t, "GET", "https://"+host, nil, ""); status != want {
			t.Errorf("%s answers %d, want %d", host, status, want)
		}
	}
}
