package mcp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"neuralis/internal/diag"
)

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
