// Package dev keeps a package built, and serves its routes, its tools and a preview of its widgets on loopback.
package dev

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"strconv"
	"sync"
	"time"

	"neuralis/internal/build/ui"
	"neuralis/internal/diag"
	"neuralis/internal/sandbox"
	"neuralis/internal/sandbox/local"
)

// DefaultPort is tried when no port is asked for.
const DefaultPort = 4310

const (
	headerPatience   = 10 * time.Second
	shutdownPatience = time.Second
)

// Options are what a server is started with.
type Options struct {
	Runner local.Runner
	UI     ui.Options
	Log    io.Writer // gets a line for each call of a tool or route, from many goroutines
	Style  diag.Style
}

// A Server answers from the last good build. Rebuild must not be called twice at once; all else is safe for concurrent use.
type Server struct {
	options  Options
	listener net.Listener
	http     *http.Server
	// lifetime bounds calls, in place of their request: a caller that hangs up must not end the instance that all share.
	lifetime context.Context
	end      context.CancelFunc

	mutex    sync.Mutex
	sandbox  *sharedHost // nil until a module has been built
	snapshot *snapshot
	retiring sync.WaitGroup
}

// A sharedHost is a sandbox with the calls that have been promised it.
type sharedHost struct {
	*sandbox.Host
	calls sync.WaitGroup
}

// Listen takes a port of the loopback address, or any free one for 0. Connections wait until Serve.
func Listen(port int, options Options) (*Server, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		err = failure.Err
	}
	if err != nil {
		return nil, fmt.Errorf("cannot listen on port %d: %w; choose another with --port, or any free one with --port 0", port, err)
	}
	options.Runner.LongLived = true // the last good module outlives its source
	s := &Server{options: options, listener: listener, snapshot: newSnapshot()}
	s.lifetime, s.end = context.WithCancel(context.Background())
	s.http = &http.Server{Handler: refuseForeign(s.handler()), ReadHeaderTimeout: headerPatience, ErrorLog: log.New(options.Log, "", 0)}
	return s, nil
}

// URL is the server's address, without a slash at the end.
func (s *Server) URL() string {
	return "http://" + s.listener.Addr().String()
}

// Serve answers requests in the background, until Close.
func (s *Server) Serve() {
	go func() {
		if err := s.http.Serve(s.listener); s.lifetime.Err() == nil {
			fmt.Fprintln(s.options.Log, s.options.Style.Severity(diag.Error, "error:"), "the server has stopped:", err)
		}
	}()
}

// Close cancels the calls in progress, lets their answers out, and ends the sandbox.
func (s *Server) Close() {
	s.end()
	ctx, cancel := context.WithTimeout(context.Background(), shutdownPatience)
	defer cancel()
	if s.http.Shutdown(ctx) != nil {
		_ = s.http.Close() // a client has stalled
	}
	_ = s.listener.Close() // closed already, unless Serve never ran
	s.replaceSandbox(nil)
	s.retiring.Wait()
}

// borrowSandbox gives the current sandbox, or nil. It stays open until its calls are marked done.
func (s *Server) borrowSandbox() *sharedHost {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.sandbox != nil {
		s.sandbox.calls.Add(1)
	}
	return s.sandbox
}

// replaceSandbox sends new calls to host, which may be nil. Those that have begun finish on the old one.
func (s *Server) replaceSandbox(host *sandbox.Host) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if old := s.sandbox; old != nil {
		s.retiring.Go(func() {
			old.calls.Wait()
			old.Close()
		})
	}
	s.sandbox = nil
	if host != nil {
		s.sandbox = &sharedHost{Host: host}
	}
}
