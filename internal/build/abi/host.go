package abi

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"time"
)

// A Host serves the guest. Each method gets the context of the running call.
// An error that is not a Code reaches the guest as IOError, so that its text, which may name a path, does not.
type Host interface {
	ReadData(ctx context.Context, path string) ([]byte, error)
	WriteData(ctx context.Context, path string, content []byte) error
	ListData(ctx context.Context, path string) ([]Entry, error)
	CallRoute(ctx context.Context, request RouteRequest) (Response, error)
	Context(ctx context.Context) Context
	// Log takes the level debug, info, warn or error, and data that may be nil.
	// Other levels are messages to the sandbox, which another host may ignore. After timers-pending, the sandbox calls
	// HandleTool with null on a copy of the instance, to see what the timers would have done. no-redirect applies to
	// the next request, timer-awaited has the stack of the timer that the call sleeps for, and causes has the errors behind a failure.
	Log(ctx context.Context, level, message string, data json.RawMessage)
	// Sleep is for a module from extism-js, which has no way of its own. It may return early.
	Sleep(ctx context.Context, length time.Duration)
}

// A Function is one host function: bytes in, bytes out.
type Function struct {
	Name   string
	Handle func(ctx context.Context, request []byte) []byte
}

// Functions gives the host functions of Interface, served by host.
func Functions(host Host) []Function {
	type location struct{ Path string }
	type logLine struct {
		Level, Message string
		Data           json.RawMessage
	}
	return []Function{
		function("data_read", func(ctx context.Context, request location, _ []byte) (reply, error) {
			content, err := host.ReadData(ctx, request.Path)
			return reply{text: content}, err
		}),
		function("data_write", func(ctx context.Context, request location, content []byte) (reply, error) {
			return reply{}, host.WriteData(ctx, request.Path, content)
		}),
		function("data_list", func(ctx context.Context, request location, _ []byte) (reply, error) {
			entries, err := host.ListData(ctx, request.Path)
			return reply{Entries: append([]Entry{}, entries...)}, err
		}),
		function("call_route", func(ctx context.Context, request RouteRequest, _ []byte) (reply, error) {
			response, err := host.CallRoute(ctx, request)
			return reply{Status: response.Status, Body: response.Body}, err
		}),
		function("get_context", func(ctx context.Context, _ struct{}, _ []byte) (reply, error) {
			return reply{Context: host.Context(ctx)}, nil
		}),
		function("get_config", func(context.Context, struct{}, []byte) (reply, error) {
			return reply{Config: map[string]any{}}, nil
		}),
		function("write_log", func(ctx context.Context, line logLine, _ []byte) (reply, error) {
			host.Log(ctx, line.Level, line.Message, line.Data)
			return reply{}, nil
		}),
		function("emit_event", func(context.Context, struct{}, []byte) (reply, error) {
			return reply{}, nil
		}),
		function("sleep", func(ctx context.Context, request struct{ Milliseconds int32 }, _ []byte) (reply, error) {
			host.Sleep(ctx, time.Duration(request.Milliseconds)*time.Millisecond)
			return reply{}, nil
		}),
	}
}

type reply struct {
	OK      bool            `json:"ok"`
	Error   Code            `json:"error,omitempty"`
	Entries []Entry         `json:"entries,omitzero"`
	Status  int             `json:"status,omitempty"`
	Body    json.RawMessage `json:"body,omitempty"`
	Context Context         `json:"context,omitzero"`
	Config  map[string]any  `json:"config,omitzero"`
	text    []byte
}

// function frames a request and its reply: one line of JSON, then any text. A file's content
// travels as that text, because JSON's escapes could make a file that fits the arena six times as long.
func function[Request any](name string, serve func(context.Context, Request, []byte) (reply, error)) Function {
	return Function{name, func(ctx context.Context, message []byte) []byte {
		head, text, _ := bytes.Cut(message, []byte("\n"))
		var request Request
		if json.Unmarshal(head, &request) != nil {
			return failure(InvalidRequest)
		}
		answer, err := serve(ctx, request, text)
		if err != nil {
			return failure(err)
		}
		answer.OK = true
		if head, err = Encode(answer); err != nil {
			return failure(RouteNotBridgeable) // only a route's body can be other than JSON
		}
		return append(head, answer.text...)
	}}
}

func failure(err error) []byte {
	code, ok := errors.AsType[Code](err)
	if !ok {
		code = IOError
	}
	return []byte(`{"ok":false,"error":"` + code + "\"}\n")
}
