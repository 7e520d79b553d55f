package sandbox

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"neuralis/internal/build/abi"
	"neuralis/internal/diag"
	"neuralis/internal/document"
	"neuralis/internal/kernel/routes"
)

// A Request is a call to a route.
type Request struct {
	Method string
	Target string          // the path within the package and any query, escaped as in a URL: "notes/a%20b?tag=x"
	Body   json.RawMessage // may be empty
}

// A RouteResult is what a route returned, or the host's answer in its place.
type RouteResult struct {
	abi.Response
	// Refused means that no route matched, or that a gate kept the call from the handler.
	Refused bool
	// Crash is set if the handler was called and gave no valid response: it threw, say, or ran out of time.
	Crash error
}

// CallRoute calls a route of the main package. Every failure is a status, with a body of {"error": text}.
func (h *Host) CallRoute(ctx context.Context, request Request, session Session) RouteResult {
	h.registerSent(request)
	h.Secrets().LearnSent(request.Target)
	h.Secrets().LearnSent(string(request.Body))
	return h.main().serve(ctx, request, session.Or(h.session), h.enter)
}

// RouteName returns the method and the pattern of the main package's route for a request, or "" if it has none.
func (h *Host) RouteName(request Request) string {
	method := strings.ToUpper(request.Method)
	path, _ := parseTarget(request.Target)
	if match, _ := h.main().Routes.Match(method, path); match != nil {
		return method + " " + match.Route.Pattern
	}
	return ""
}

// RouteJSON gives an answer as `run route` prints it and a test sees it: with a body, even if that is null.
func RouteJSON(result RouteResult) json.RawMessage {
	response := result.Response
	if len(response.Body) == 0 {
		response.Body = json.RawMessage("null")
	}
	text, _ := abi.Encode(response) // the body has been read as JSON already
	return text
}

// serve matches a request and gates it, and only then enters the sandbox.
func (g *guest) serve(ctx context.Context, request Request, session Session, enter func(context.Context, entry) ([]byte, error)) RouteResult {
	method := strings.ToUpper(request.Method)
	path, query := parseTarget(request.Target)
	match, allowed := g.Routes.Match(method, path)
	if match == nil {
		return g.unmatched(method, path, allowed)
	}
	if feature := match.Route.Feature; feature != "" && !session.Has(feature) {
		return refusal(http.StatusForbidden, "the route needs the feature %s, which the caller lacks", diag.Quote(feature))
	}
	// A refusal here would let a test prove a gate that the host may not have.
	if access := g.Package.AccessFeature; access != "" && !session.Has(access) {
		g.warn("the caller lacks the package's accessFeature, %s, which may not close a route on the host; rely on the route's own feature", diag.Quote(access))
	}
	if method == http.MethodGet || method == http.MethodDelete {
		if hasBody(request.Body) {
			g.warn("the body is dropped: the host reads none for %s", method)
		}
		request.Body = nil
	}
	if err := checkSize("the body", request.Body); err != nil {
		return refusal(http.StatusRequestEntityTooLarge, "%v", err)
	}
	if err := checkJSON("the body", request.Body); err != nil && len(request.Body) > 0 {
		return refusal(http.StatusBadRequest, "%v", err)
	}

	maps.Copy(query, match.Params)
	input := abi.RouteCall{File: match.Route.File, Method: method, Path: path, Query: query, Body: request.Body, Session: wireSession(session)}
	output, err := enter(ctx, entry{"the route " + diag.Quote(method+" "+match.Route.Pattern), abi.HandleRoute, input, session})
	var response abi.Response
	if err == nil {
		err = json.Unmarshal(output, &response)
	}
	if err != nil {
		return RouteResult{Response: refusal(http.StatusInternalServerError, "%v", err).Response, Crash: err}
	}
	return RouteResult{Response: response}
}

func (g *guest) unmatched(method string, path, allowed []string) RouteResult {
	shown := strings.Join(path, "/")
	if len(allowed) > 0 {
		response := refusal(http.StatusMethodNotAllowed, "%s has no handler for %s; use %s", diag.Quote(shown), method, diag.OneOf(allowed))
		response.Headers = map[string]string{"allow": strings.Join(allowed, ", ")}
		return response
	}
	var patterns []string
	for _, route := range g.Routes {
		patterns = append(patterns, route.Pattern)
	}
	hint := "it has none"
	if len(patterns) > 0 {
		hint = "use " + diag.OneOf(slices.Compact(patterns))
	}
	return refusal(http.StatusNotFound, "no route of %s matches %s; %s", g.Package.ID, diag.Quote(shown), hint)
}

func refusal(status int, format string, args ...any) RouteResult {
	body := `{"error":` + document.QuoteJSON(fmt.Sprintf(format, args...)) + `}`
	return RouteResult{Response: abi.Response{Status: status, Body: json.RawMessage(body)}, Refused: true}
}

// parseTarget reads a path and a query as a JavaScript URL does, which is more forgiving
// than net/url: a stray % or ; is text, and dot segments are resolved. Of a repeated key, the last wins.
func parseTarget(target string) (path []string, query map[string]string) {
	target, _, _ = strings.Cut(target, "#")
	rawPath, rawQuery, _ := strings.Cut(target, "?")
	path, query = []string{}, map[string]string{}
	for _, segment := range routes.Segments(rawPath) {
		switch segment = unescape(segment); segment {
		case ".":
		case "..":
			path = path[:max(len(path)-1, 0)]
		default:
			path = append(path, segment)
		}
	}
	for pair := range strings.SplitSeq(strings.ReplaceAll(rawQuery, "+", " "), "&") {
		if key, value, _ := strings.Cut(pair, "="); pair != "" {
			query[unescape(key)] = unescape(value)
		}
	}
	return path, query
}

func unescape(text string) string {
	var decoded []byte
	for i := 0; i < len(text); i++ {
		if text[i] == '%' && i+2 < len(text) {
			if b, err := hex.DecodeString(text[i+1 : i+3]); err == nil {
				decoded, i = append(decoded, b...), i+2
				continue
			}
		}
		decoded = append(decoded, text[i])
	}
	return string(decoded)
}
