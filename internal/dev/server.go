// Package dev keeps a package built, and serves its routes, its tools and a preview of its widgets on loopback.
package dev

import (
	"context"
	"encoding/json"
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
	"neuralis/internal/dev/preview"
	"neuralis/internal/diag"
	"neuralis/internal/live"
	"neuralis/internal/mcp"
	"neuralis/internal/secret"
)

// DefaultPort is tried when no port is asked for.
const DefaultPort = 4310

const (
	headerPatience   = 10 * time.Second
	shutdownPatience = time.Second
)

// Options are what a server is started with.
type Options struct {
	Runner live.Runner
	UI     ui.Options
	MCP    mcp.Options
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

	sandbox *live.Sandbox
	mcp     *mcp.Server
	preview *preview.Preview
	bench   *workbench

	mutex    sync.Mutex
	snapshot *snapshot
}

// Listen takes a port of the loopback address, or any free one for 0. Connections wait until Serve.
func Listen(ctx context.Context, port int, options Options) (*Server, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		err = failure.Err
	}
	if err != nil {
		return nil, fmt.Errorf("cannot listen on port %d: %w; choose another with --port, or any free one with --port 0", port, err)
	}
	options.Runner.LongLived = true                      // the last good module outlives its source
	options.Runner.Settings.Secrets = new(secret.Masker) // one for all builds and scenarios
	var s *Server
	options.MCP.Answered = func(tool string, arguments, result json.RawMessage) {
		s.preview.Answered(preview.Answer{Tool: tool, Input: string(arguments), Result: result})
	}
	protocol := mcp.NewServer(options.MCP)
	options.Runner.Settings.Log = protocol.Tee(options.Runner.Settings.Log)
	s = &Server{options: options, mcp: protocol, listener: listener, snapshot: newSnapshot()}
	s.sandbox, s.bench = live.NewSandbox(live.NewQueue()), newWorkbench(options.Runner)
	s.lifetime, s.end = context.WithCancel(context.WithoutCancel(ctx))
	s.preview = preview.New(s.lifetime, preview.Options{UI: options.UI, Log: options.Log, Style: options.Style, ScenarioCaller: s.scenarioCaller})
	s.http = &http.Server{
		Handler:           refuseOtherUsers(refuseForeign(s.handler())),
		ConnContext:       withPeer,
		ReadHeaderTimeout: headerPatience,
		ConnState:         closeUnusedAfter(s.lifetime),
		ErrorLog:          log.New(options.Log, "", 0),
	}
	return s, nil
}

// closeUnusedAfter returns a ConnState hook that closes connections that have sent no request, once ctx ends.
// Browsers and fetch open spare ones, and Shutdown would wait for them.
func closeUnusedAfter(ctx context.Context) func(net.Conn, http.ConnState) {
	var mutex sync.Mutex
	stops := map[net.Conn]func() bool{}
	return func(conn net.Conn, state http.ConnState) {
		mutex.Lock()
		defer mutex.Unlock()
		if state == http.StateNew {
			stops[conn] = context.AfterFunc(ctx, func() { _ = conn.Close() })
		} else if stop := stops[conn]; stop != nil {
			stop()
			delete(stops, conn)
		}
	}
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
	s.mcp.Close()
	ctx, cancel := context.WithTimeout(context.Background(), shutdownPatience)
	defer cancel()
	if s.http.Shutdown(ctx) != nil {
		_ = s.http.Close() // a client has stalled
	}
	_ = s.listener.Close() // closed already, unless Serve never ran
	s.sandbox.Close()
}
