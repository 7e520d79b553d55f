// Package abi is what a host and a built module agree on: the wire format, and the stamp that names it.
//
// The format is internal. It is this project's own, because the Neuralis host's is not public.
// It runs in Extism's go-sdk and js-sdk. guest/pdk/wire.ts is the guest's half.
//
// An export reports a failure through Extism's error_set, because js-sdk ignores the return code. The text is the
// error and then its stack, in positions of dist/index.js. See also Failure.
//
// The guest frees each request and reply by the end of the export's call, because js-sdk's worker never resets
// its arena. It treats the null address, which a full arena gives, as an error.
package abi

import (
	"bytes"
	"encoding/json"
)

// WireVersion changes with every change to this file or to host.go that a built module would notice.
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
    sleep(request: PTR): PTR;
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

// Encode writes a call as one line of JSON, with its line feed. It leaves <, > and & unescaped, so that HTML keeps its size.
func Encode(value any) ([]byte, error) {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return line.Bytes(), err
}

// Failure reads the failure in an export's output. A module that extism-js compiled has no other way to report a rejection.
func Failure(export string, output []byte) (message string, failed bool) {
	if len(output) == 0 {
		return "Error: " + export + " returned a promise that never settled", true
	}
	if text, found := bytes.CutPrefix(output, []byte("!")); found {
		return string(text), true
	}
	return "", false
}
