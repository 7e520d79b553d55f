package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// ServeStreams serves one client, a message to a line, until its input ends and has been answered, or until ctx ends.
func (s *Server) ServeStreams(ctx context.Context, in io.Reader, out io.Writer) error {
	transport := &sdk.IOTransport{Reader: io.NopCloser(in), Writer: unclosed{out}, MaxLineLength: maxMessage}
	defer context.AfterFunc(ctx, s.end)()
	err := s.viewFor(nil).Run(ctx, drainingTransport{transport})
	if err == nil || ctx.Err() != nil || errors.Is(err, io.EOF) {
		return nil
	}
	return fmt.Errorf("the connection to the MCP client failed: %w; it must send one JSON-RPC message on each line", err)
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }

type drainingTransport struct{ sdk.Transport }

func (t drainingTransport) Connect(ctx context.Context) (sdk.Connection, error) {
	connection, err := t.Transport.Connect(ctx)
	return &drainingConnection{Connection: connection, unanswered: map[jsonrpc.ID]bool{}, changed: make(chan struct{}, 1)}, err
}

// A drainingConnection holds back the end of the input while requests are unanswered. The SDK would
// drop them, and so all those of a client that writes its requests and closes the pipe.
type drainingConnection struct {
	sdk.Connection
	changed chan struct{}

	mutex      sync.Mutex
	unanswered map[jsonrpc.ID]bool
}

func (c *drainingConnection) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := c.Connection.Read(ctx)
	for err != nil && ctx.Err() == nil && c.isBusy() {
		select {
		case <-c.changed:
		case <-ctx.Done():
		}
	}
	switch request, _ := message.(*jsonrpc.Request); {
	case request == nil || request.Method == "subscriptions/listen": // that one is never answered
	case request.IsCall():
		c.change(func() { c.unanswered[request.ID] = true })
	case request.Method == "notifications/cancelled":
		var params sdk.CancelledParams
		_ = json.Unmarshal(request.Params, &params) // the SDK judges it
		if id, err := jsonrpc.MakeID(params.RequestID); err == nil {
			c.change(func() { delete(c.unanswered, id) })
		}
	}
	return message, err
}

func (c *drainingConnection) Write(ctx context.Context, message jsonrpc.Message) error {
	if response, ok := message.(*jsonrpc.Response); ok {
		defer c.change(func() { delete(c.unanswered, response.ID) })
	}
	return c.Connection.Write(ctx, message)
}

func (c *drainingConnection) Close() error {
	c.change(func() { clear(c.unanswered) })
	return c.Connection.Close()
}

func (c *drainingConnection) change(apply func()) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	apply()
	select {
	case c.changed <- struct{}{}:
	default:
	}
}

func (c *drainingConnection) isBusy() bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return len(c.unanswered) > 0
}
