package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"neuralis/internal/diag"
)

const (
	// maxBacklog is how many bytes of requests may wait for their answers before no more input is read.
	maxBacklog = 2 * maxMessage
	// requestOverhead is about what a waiting request's goroutine takes.
	requestOverhead = 8 << 10
)

// ServeStreams serves one client, a message to a line, until its input ends and has been answered, or until ctx ends.
func (s *Server) ServeStreams(ctx context.Context, in io.Reader, out io.Writer) error {
	output := &lockedWriter{writer: out}
	lines := &lineFilter{input: bufio.NewReader(in), refuse: func(line int, reason *jsonrpc.Error) {
		s.options.Warn(fmt.Sprintf("line %d of the input is refused: %s", line, reason.Message))
		// The id is null, as JSON-RPC asks when it cannot be read.
		fmt.Fprintf(output, `{"jsonrpc":"2.0","id":null,"error":%s}`+"\n", encode(reason))
	}}
	defer context.AfterFunc(ctx, s.end)()
	err := s.viewFor(nil).Run(ctx, &drainingConnection{
		lines: lines, output: output, changed: make(chan struct{}, 1),
		unanswered: map[jsonrpc.ID]int{}, cancelled: map[jsonrpc.ID]bool{},
	})
	if err == nil || ctx.Err() != nil || errors.Is(err, io.EOF) {
		return nil
	}
	return fmt.Errorf("the connection to the MCP client failed: %w", err)
}

// A lockedWriter keeps a refusal from landing within one of the SDK's messages.
type lockedWriter struct {
	mutex  sync.Mutex
	writer io.Writer
}

func (w *lockedWriter) Write(line []byte) (int, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.writer.Write(line)
}

func (*lockedWriter) Close() error { return nil }

// A drainingConnection holds back the end of the input while requests are unanswered. The SDK would
// drop them, and so all those of a client that writes its requests and closes the pipe.
type drainingConnection struct {
	sdk.Connection
	lines   *lineFilter
	output  *lockedWriter
	changed chan struct{}

	mutex      sync.Mutex
	unanswered map[jsonrpc.ID]int  // the memory that each takes, in bytes
	backlog    int                 // their sum
	cancelled  map[jsonrpc.ID]bool // while they were unanswered
}

// Connect makes the connection its own sdk.Transport.
func (c *drainingConnection) Connect(ctx context.Context) (_ sdk.Connection, err error) {
	const noLimit = -1 // the filter has its own
	c.Connection, err = (&sdk.IOTransport{Reader: io.NopCloser(c.lines), Writer: c.output, MaxLineLength: noLimit}).Connect(ctx)
	return c, err
}

func (c *drainingConnection) Read(ctx context.Context) (jsonrpc.Message, error) {
	c.awaitBacklog(ctx, maxBacklog)
	message, err := c.Connection.Read(ctx)
	if err != nil {
		c.awaitBacklog(ctx, 0)
	}
	switch request, _ := message.(*jsonrpc.Request); {
	case request == nil || request.Method == "subscriptions/listen": // that one is never answered
	case request.IsCall():
		c.change(func() { c.setUnanswered(request.ID, requestOverhead+len(request.Params)) })
	case request.Method == "notifications/cancelled":
		var params sdk.CancelledParams
		_ = json.Unmarshal(request.Params, &params) // the SDK judges it
		if id, err := jsonrpc.MakeID(params.RequestID); err == nil {
			c.change(func() {
				if c.unanswered[id] > 0 {
					c.setUnanswered(id, 0)
					c.cancelled[id] = true
				}
			})
		}
	}
	return message, err
}

// Write leaves out the response to a cancelled request, which clients report as an error.
// The SDK answers a batch only when it has every response, so a client that sends batches gets them all.
func (c *drainingConnection) Write(ctx context.Context, message jsonrpc.Message) error {
	if response, ok := message.(*jsonrpc.Response); ok {
		defer c.change(func() { c.setUnanswered(response.ID, 0) })
		if c.takeCancelled(response.ID) && !c.lines.sawBatch.Load() {
			return nil
		}
	}
	return c.Connection.Write(ctx, message)
}

func (c *drainingConnection) takeCancelled(id jsonrpc.ID) bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	defer delete(c.cancelled, id)
	return c.cancelled[id]
}

func (c *drainingConnection) Close() error {
	c.change(func() { clear(c.unanswered); c.backlog = 0 })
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

// setUnanswered takes 0 for a request that needs no answer any more. It needs the mutex.
func (c *drainingConnection) setUnanswered(id jsonrpc.ID, size int) {
	c.backlog += size - c.unanswered[id]
	if c.unanswered[id] = size; size == 0 {
		delete(c.unanswered, id)
	}
}

// awaitBacklog waits until the unanswered requests take at most limit bytes, or ctx ends.
func (c *drainingConnection) awaitBacklog(ctx context.Context, limit int) {
	for ctx.Err() == nil {
		c.mutex.Lock()
		backlog := c.backlog
		c.mutex.Unlock()
		if backlog <= limit {
			return
		}
		select {
		case <-c.changed:
		case <-ctx.Done():
		}
	}
}

// A lineFilter reads a client's input, and passes on only the lines that are JSON-RPC. The SDK ends the session at any other.
type lineFilter struct {
	input    *bufio.Reader
	refuse   func(line int, reason *jsonrpc.Error)
	sawBatch atomic.Bool

	number  int    // of the last line read, from 1
	pending []byte // the rest of the line that is being passed on
	err     error
}

func (f *lineFilter) Read(buffer []byte) (int, error) {
	for len(f.pending) == 0 {
		if f.err != nil {
			return 0, f.err
		}
		line := f.readLine()
		if len(line) == 0 {
			continue
		}
		if reason := f.check(line); reason != nil {
			f.refuse(f.number, reason)
			continue
		}
		f.pending = slices.Concat(line, []byte("\n"))
	}
	n := copy(buffer, f.pending)
	f.pending = f.pending[n:]
	return n, nil
}

// readLine returns the next line, trimmed. Of one that is too long it keeps only enough to tell so.
func (f *lineFilter) readLine() []byte {
	var line, piece []byte
	for f.err = bufio.ErrBufferFull; errors.Is(f.err, bufio.ErrBufferFull); {
		if piece, f.err = f.input.ReadSlice('\n'); len(line) <= maxMessage {
			line = append(line, piece...)
		}
	}
	f.number++
	if len(line) > maxMessage {
		return line
	}
	return bytes.TrimSpace(bytes.TrimPrefix(line, []byte(diag.BOM)))
}

// check returns the error that answers a line, or nil for a message or a batch of messages.
func (f *lineFilter) check(line []byte) *jsonrpc.Error {
	invalid := func(format string, args ...any) *jsonrpc.Error {
		return &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: fmt.Sprintf(format, args...)}
	}
	if len(line) > maxMessage {
		return invalid("it is larger than %s", diag.Size(maxMessage))
	}
	if !json.Valid(line) {
		return &jsonrpc.Error{Code: jsonrpc.CodeParseError, Message: "it is not JSON; send one JSON-RPC message on each line"}
	}
	var messages []json.RawMessage
	isBatch := json.Unmarshal(line, &messages) == nil && len(messages) > 0
	if !isBatch {
		messages = []json.RawMessage{line}
	}
	ids := map[jsonrpc.ID]bool{}
	for _, text := range messages {
		message, err := jsonrpc.DecodeMessage(text)
		if err != nil {
			return invalid(`it is not a JSON-RPC message, such as {"jsonrpc":"2.0","id":1,"method":"ping"}`)
		}
		if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
			if ids[request.ID] {
				return invalid("two of its requests have the same id")
			}
			ids[request.ID] = true
		}
	}
	if isBatch {
		f.sawBatch.Store(true)
	}
	return nil
}
