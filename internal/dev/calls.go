package dev

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"neuralis/internal/build/abi"
	"neuralis/internal/dev/preview"
	"neuralis/internal/diag"
	"neuralis/internal/mcp"
	"neuralis/internal/sandbox"
	"neuralis/internal/secret"
)

// A call answers a request, whose body has been read, from a sandbox.
type call func(ctx context.Context, host *sandbox.Host, r *http.Request, body []byte) answer

func (s *Server) serveCall(w http.ResponseWriter, r *http.Request, call call) {
	started := time.Now()
	answer := s.answerCall(w, r, call)
	style := s.options.Style
	status := style.Good(fmt.Sprint(answer.status))
	if answer.status >= http.StatusBadRequest {
		status = style.Severity(diag.Error, fmt.Sprint(answer.status))
	}
	const longestTarget = 200
	var secrets secret.Masker
	secrets.LearnSent(r.URL.RequestURI())
	request := diag.Printable(diag.Shorten(r.Method+" "+secrets.Mask(r.URL.RequestURI()), longestTarget))
	detail := strings.TrimSpace(fmt.Sprint(time.Since(started).Round(time.Millisecond/10), " ", diag.Printable(answer.remark)))
	fmt.Fprintln(s.options.Log, status, request, style.Faint(detail))
	answer.write(w)
}

func (s *Server) answerCall(w http.ResponseWriter, r *http.Request, call call) answer {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, sandbox.MaxPayload))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return refusal(http.StatusRequestEntityTooLarge, "the body is too large: the limit is %s", diag.Size(sandbox.MaxPayload))
	} else if err != nil {
		return refusal(http.StatusBadRequest, "the body cannot be read: %v", err)
	}
	const statusClientGone = 499 // as nginx logs it
	result := refusal(statusClientGone, "dropped: the caller left before its turn")
	_ = s.sandbox.Use(r.Context(), func(host *sandbox.Host, replaced <-chan struct{}) {
		if host == nil {
			result = s.current().whyNoSandbox()
			return
		}
		ctx, cancel := s.callContext(r.Context(), replaced)
		defer cancel()
		result = call(ctx, host, r, bytes.TrimSpace(bytes.TrimPrefix(body, []byte(diag.BOM))))
	})
	return result
}

// callContext outlives a caller that hangs up, since stopping a call ends the instance that all share.
// Once that instance has been replaced too, the call only holds up the others.
func (s *Server) callContext(request context.Context, replaced <-chan struct{}) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(s.lifetime)
	go func() {
		defer cancel()
		for _, event := range []<-chan struct{}{request.Done(), replaced} {
			select {
			case <-event:
			case <-ctx.Done():
			}
		}
	}()
	return ctx, cancel
}

func (s *snapshot) whyNoSandbox() answer {
	if fault := s.firstError(); fault != "" {
		return refusal(http.StatusServiceUnavailable, "no module has been built yet: %s", fault)
	}
	return refusal(http.StatusNotFound, `only a package whose runtime.type is "wasm" has tools and routes that run here`)
}

func (s *Server) callTool(ctx context.Context, host *sandbox.Host, r *http.Request, body []byte) answer {
	name := strings.TrimPrefix(r.URL.Path, toolsPrefix)
	if _, err := sandbox.FindTool(host.Package(), name); err != nil {
		return refusal(http.StatusNotFound, "%v", err)
	}
	if r.Method != http.MethodPost {
		refused := refusal(http.StatusMethodNotAllowed, "call a tool with POST, and its arguments as a JSON body")
		refused.headers = map[string]string{"Allow": http.MethodPost}
		return refused
	}
	result := host.CallTool(ctx, name, body, mcp.CallerOf(r.Header))
	s.preview.Answered(preview.Answer{Tool: name, Input: string(body), Result: result.JSON})
	called := answer{status: http.StatusOK, body: result.JSON}
	if result.IsError {
		called.remark = "isError"
	}
	return called
}

// serveRoute sends a widget's call to the scenario that the preview shows, and any other to the server's own instance.
func (s *Server) serveRoute(w http.ResponseWriter, r *http.Request) {
	widget, unknown := s.preview.WidgetCall(w, r)
	s.serveCall(w, r, func(ctx context.Context, own *sandbox.Host, r *http.Request, body []byte) answer {
		if unknown != nil {
			return refusal(http.StatusForbidden, "%v", unknown)
		}
		if widget == nil {
			return callRoute(ctx, own, r, body, mcp.CallerOf(r.Header))
		}
		host, err := s.bench.Host(ctx, own, widget.Scenario)
		if err != nil {
			return refusal(http.StatusUnprocessableEntity, "%v", err)
		}
		return callRoute(ctx, host, r, body, widget.Caller)
	})
}

func callRoute(ctx context.Context, host *sandbox.Host, r *http.Request, body []byte, caller sandbox.Session) answer {
	id := host.Package().ID
	path, ok := pathWithin(id, r.URL.EscapedPath())
	if !ok {
		return refusal(http.StatusNotFound, "no package is there; this one's routes are under %s%s/", routesPrefix, id)
	}
	remark := ""
	if len(body) > 0 && !json.Valid(body) {
		body, remark = nil, "the body is not JSON, so req.body is undefined, as on the host"
	}
	answer := answerOf(host.CallRoute(ctx, sandbox.Request{Method: r.Method, Target: path + "?" + r.URL.RawQuery, Body: body}, caller).Response)
	answer.remark = strings.TrimSpace(answer.remark + " " + remark)
	return answer
}

// pathWithin gives what follows a package's id, still escaped. The slash of a scoped id may be escaped or not.
func pathWithin(id, escapedPath string) (string, bool) {
	segments := strings.Split(strings.TrimPrefix(escapedPath, routesPrefix), "/")
	for length := 1; length <= min(2, len(segments)); length++ {
		if name, err := url.PathUnescape(strings.Join(segments[:length], "/")); err == nil && name == id {
			return strings.Join(segments[length:], "/"), true
		}
	}
	return "", false
}

// answerOf sends a route's response as the host does: as JSON and without its headers,
// unless one of them is a lower-case "content-type" of another kind.
func answerOf(response abi.Response) answer {
	sent := answer{status: response.Status, body: response.Body}
	if kind := response.Headers["content-type"]; kind != "" && kind != "application/json" {
		sent.headers = response.Headers
		if text := ""; json.Unmarshal(response.Body, &text) == nil {
			sent.body = []byte(text)
		}
	} else if allowed := response.Headers["allow"]; response.Status == http.StatusMethodNotAllowed && allowed != "" {
		sent.headers = map[string]string{"Allow": allowed}
	}
	return sent
}
