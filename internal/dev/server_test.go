package dev

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"testing"
	"time"

	"neuralis/internal/testenv"
)

func TestOnlyUnusedConnectionsCloseWhenTheServerEnds(t *testing.T) {
	server, err := Listen(t.Context(), 0, Options{Log: io.Discard})
	testenv.Must(t, err)
	defer server.Close()
	server.http.ReadHeaderTimeout = 0 // it would close the connection too
	server.http.Handler = http.NotFoundHandler()
	server.Serve()

	dial := func() net.Conn {
		conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", server.listener.Addr().String())
		testenv.Must(t, err)
		t.Cleanup(func() { _ = conn.Close() })
		testenv.Must(t, conn.SetDeadline(time.Now().Add(time.Minute))) // turns a hang into a report
		return conn
	}
	unused, used := dial(), dial()
	answers := bufio.NewReader(used)
	request := func() {
		_, err := fmt.Fprint(used, "GET / HTTP/1.1\r\nHost: localhost\r\n\r\n")
		testenv.Must(t, err)
		response, err := http.ReadResponse(answers, nil)
		testenv.Must(t, err)
		testenv.Must(t, response.Body.Close())
	}

	request()
	server.end()
	if _, err := unused.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
		t.Errorf("reading the unused connection gives %v, not EOF", err)
	}
	request()
}
