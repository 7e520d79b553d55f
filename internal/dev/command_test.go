package dev_test

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"neuralis/internal/cli"
	"neuralis/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// patience only turns a hang into a report. It is long, since a busy machine may be compiling the engine.
const patience = 5 * time.Minute

type files = map[string]string

// A command is `neuralis`, running in the background until the test ends.
type command struct {
	t    *testing.T
	stop func() int
	url  string

	// wrote gets a value when there is new output.
	wrote chan struct{}

	mutex  sync.Mutex
	output bytes.Buffer
	read   int
}

func start(t *testing.T, args ...string) *command {
	c := &command{t: t, wrote: make(chan struct{}, 1)}
	ctx, cancel := context.WithCancel(t.Context())
	status := make(chan int, 1)
	go func() { status <- cli.Run(ctx, append([]string{"neuralis"}, args...), nil, c, c) }()
	c.stop = sync.OnceValue(func() int {
		cancel()
		return <-status
	})
	t.Cleanup(func() { c.stop() })
	return c
}

func startDev(t *testing.T, dir string, flags ...string) *command {
	c := start(t, append([]string{"dev", dir, "--port", "0"}, flags...)...)
	c.await("Serving on ")
	c.url = strings.TrimSpace(c.await("\n"))
	return c
}

func (c *command) Write(data []byte) (int, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	select {
	case c.wrote <- struct{}{}:
	default:
	}
	return c.output.Write(data)
}

func (c *command) printed() string {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.output.String()
}

// await reads the output up to the next occurrence of text, and gives what it has read.
func (c *command) await(text string) string {
	c.t.Helper()
	c.eventually("prints "+text, func() bool { return strings.Contains(c.printed()[c.read:], text) })
	before, _, _ := strings.Cut(c.printed()[c.read:], text)
	c.read += len(before) + len(text)
	return before + text
}

// eventually checks a condition now, and again whenever the command prints.
func (c *command) eventually(what string, holds func() bool) {
	c.t.Helper()
	for giveUp := time.After(patience); !holds(); {
		select {
		case <-c.wrote:
		case <-giveUp:
			c.t.Fatalf("it never %s; it printed:\n%s", what, c.printed())
		}
	}
}

// send makes a request such as "POST /tools/a", with headers as names and values in turn. It gives "STATUS BODY".
func (c *command) send(line, body string, headers ...string) (string, http.Header) {
	method, path, _ := strings.Cut(line, " ")
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.url+path, strings.NewReader(body))
	if err != nil {
		return err.Error(), nil
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host, request.Close = request.Header.Get("Host"), true
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return err.Error(), nil
	}
	defer func() { _ = response.Body.Close() }()
	text, _ := io.ReadAll(response.Body)
	return response.Status[:4] + string(text), response.Header
}

// expect checks the status that want starts with, and that the body holds the rest of want.
func (c *command) expect(want, line, body string, headers ...string) http.Header {
	c.t.Helper()
	got, header := c.send(line, body, headers...)
	if status, part, _ := strings.Cut(want, " "); !strings.HasPrefix(got, status) || !strings.Contains(got, part) {
		c.t.Errorf("%s %q\ngives %.300s\nwant  %s", line, headers, got, want)
	}
	return header
}

func run(t *testing.T, args ...string) {
	t.Helper()
	var output bytes.Buffer
	if status := cli.Run(t.Context(), append([]string{"neuralis"}, args...), nil, &output, &output); status != 0 {
		t.Fatalf("%v ends with %d:\n%s", args, status, &output)
	}
}
