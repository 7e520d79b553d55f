// Package abi is what a host and a built module agree on: the wire format, and the stamp that names it.
//
// The format is internal. It is this project's own, because the Neuralis host's is not public.
// guest/pdk/wire.ts is the guest's half, and docs/abi.md describes both.
package abi

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
)

// WireVersion changes with every change to this file that a built module would notice.
const WireVersion = 1

// The exports of a module. Each takes a call as JSON, and gives JSON or fails.
const (
	HandleTool  = "handleTool"  // takes a ToolCall; gives an object with a "content" array
	HandleRoute = "handleRoute" // takes a RouteCall; gives a Response
)

// Interface is the text of plugin-interface.d.ts.
const Interface = `// Written by neuralis build. It is the same for every package.
declare module "main" {
  export function handleTool(): I32;
  export function handleRoute(): I32;
}

declare module "extism:host" {
  interface user {
    data_read(request: PTR): PTR;
    data_write(request: PTR): PTR;
    data_list(request: PTR): PTR;
    call_route(request: PTR): PTR;
    get_context(request: PTR): PTR;
    get_config(request: PTR): PTR;
    write_log(request: PTR): PTR;
    emit_event(request: PTR): PTR;
  }
}
`

// A Session is what the guest may know of its caller.
type Session struct {
	UserID    string `json:"userId"`
	ProjectID string `json:"projectId"`
	AgentID   string `json:"agentId"`
}

// A ToolCall is the input of HandleTool.
type ToolCall struct {
	Tool    string          `json:"tool"`
	Args    json.RawMessage `json:"args,omitempty"`
	Session Session         `json:"session"`
}

// A RouteCall is the input of HandleRoute. The host has matched the path and passed the feature gate.
type RouteCall struct {
	File    string            `json:"file"` // as in routes.json
	Method  string            `json:"method"`
	Path    []string          `json:"path"`
	Query   map[string]string `json:"query"` // path parameters included
	Body    json.RawMessage   `json:"body,omitempty"`
	Session Session           `json:"session"`
}

// A Response is a route's answer.
type Response struct {
	Status  int               `json:"status"`
	Body    json.RawMessage   `json:"body,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
}

// A RouteRequest is one ctx.callRoute. It names no caller: that is the host's to know.
type RouteRequest struct {
	PackageID string          `json:"packageId"`
	Method    string          `json:"method"`
	Path      string          `json:"path"` // may carry ?a=b
	Body      json.RawMessage `json:"body"`
}

// A Context is ctx.context.
type Context struct {
	PackageID string `json:"packageId"`
	Trust     string `json:"trust"`
}

// An Entry is one name in a folder of the data directory.
type Entry struct {
	Name        string `json:"name"`
	IsDirectory bool   `json:"isDirectory"`
}

// A Code is a failure as the guest sees it.
type Code string

func (c Code) Error() string { return string(c) }

// The failures of ctx.data.
const (
	InvalidPath  Code = "invalid_path"
	Escape       Code = "escape"
	NotFound     Code = "not_found"
	NotFile      Code = "not_file"
	NotDirectory Code = "not_directory"
	TooLarge     Code = "too_large"
	IOError      Code = "io_error"
)

// The failures of ctx.callRoute.
const (
	CrossPackageDenied    Code = "cross_package_denied"
	RouteNotBridgeable    Code = "route_not_bridgeable"
	RouteResponseTooLarge Code = "route_response_too_large"
)

// InvalidRequest answers a request that is not of the wire format.
const InvalidRequest Code = "invalid_request"

// A Host serves the guest. Each method gets the context of the running call.
// An error that is not a Code reaches the guest as IOError, so that its text, which may name a path, does not.
type Host interface {
	ReadData(ctx context.Context, path string) ([]byte, error)
	WriteData(ctx context.Context, path string, content []byte) error
	ListData(ctx context.Context, path string) ([]Entry, error)
	CallRoute(ctx context.Context, request RouteRequest) (Response, error)
	Context(ctx context.Context) Context
	// Log takes the level debug, info, warn or error, and data that may be nil.
	Log(ctx context.Context, level, message string, data json.RawMessage)
}

// A Function is one host function: bytes in, bytes out.
type Function struct {
	Name   string
	Handle func(ctx context.Context, request []byte) []byte
}

// Functions gives the eight host functions of Interface, served by host.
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

// Encode writes a call as one line of JSON, with its line feed. It leaves <, > and & unescaped, so that HTML keeps its size.
func Encode(value any) ([]byte, error) {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return line.Bytes(), err
}
